package main

import (
	"image"
	"image/color"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
)

// scan reads the QR code in printed text, with a decoder that shares nothing with our encoder.
func scan(t *testing.T, printed string) string {
	t.Helper()
	const scale = 4
	lines := regexp.MustCompile(`[ ▀▄█]{20,}`).FindAllString(printed, -1)
	picture := image.NewGray(image.Rect(0, 0, scale*len([]rune(lines[0])), scale*2*len(lines)))
	for y := range picture.Rect.Dy() {
		line, dark := []rune(lines[y/scale/2]), []string{"▀█", "▄█"}[y/scale%2]
		for x := range picture.Rect.Dx() {
			if !strings.ContainsRune(dark, line[x/scale]) {
				picture.SetGray(x, y, color.Gray{Y: 255})
			}
		}
	}
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	if err != nil {
		t.Fatal(err)
	}
	result, err := qrcode.NewQRCodeReader().Decode(bitmap, nil)
	if err != nil {
		t.Fatalf("%v in\n%s", err, printed)
	}
	return result.GetText()
}

func TestTheRoomIsToldAnAddressThatItCanOpen(t *testing.T) {
	on := func(name, address string) adapter { return adapter{name, netip.MustParseAddr(address)} }
	laptop := []adapter{on("lo", "127.0.0.1"), on("docker0", "172.17.0.1"), on("wlan0", "fe80::1"), on("wlan0", "192.168.1.20")}
	for _, c := range []struct {
		asked, bound string
		adapters     []adapter
		url, says    string
	}{
		{":8080", "[::]:8080", laptop, "http://192.168.1.20:8080", "try http://172.17.0.1:8080\n"},
		{"0.0.0.0:0", "0.0.0.0:4567", laptop, "http://192.168.1.20:4567", "firewall"},
		{"desk.local:80", "10.0.0.5:80", laptop, "http://desk.local:80", "Anyone on this network"},
		{":8080", "[::]:8080", laptop[:1], "http://127.0.0.1:8080", "on no network"},
		{"127.0.0.1:0", "127.0.0.1:4567", laptop, "http://127.0.0.1:4567", "Only this computer"},
	} {
		var out strings.Builder
		if err := announce(&out, c.asked, netip.MustParseAddrPort(c.bound), func() ([]adapter, error) { return c.adapters, nil }); err != nil {
			t.Fatal(err)
		}
		printed := out.String()
		if !strings.HasPrefix(printed, "cmend is serving its page at "+c.url+"\n") || !strings.Contains(printed, c.says) || scan(t, printed) != c.url {
			t.Errorf("--addr %s printed\n%s\nwant %s, its QR code, and %q", c.asked, printed, c.url, c.says)
		}
	}
}
