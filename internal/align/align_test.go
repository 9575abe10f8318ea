package align

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"cmend/internal/source"
)

func TestHunks(t *testing.T) {
	for _, c := range []struct {
		actual, expected string
		trim             bool
		want             string
	}{
		{"sum: 5\n", "Sum: 15\n", false, `"sum">"Sum" "5">"15" `},
		{"1 2 3 \n", "1 2 3\n", false, `" ">"" `},
		{"1 2 3 \n\n", "1 2 3", true, ``},
		{"-1.50", "-1.5\n", false, `"-1.50">"-1.5" "">"\n" `},
		{"", "é ok", false, `"">"é ok" `},
	} {
		var got strings.Builder
		for _, h := range Hunks(Split(c.actual, c.trim), Split(c.expected, c.trim)) {
			fmt.Fprintf(&got, "%q>%q ", c.actual[h.Start:h.End], h.Want)
		}
		if got.String() != c.want {
			t.Errorf("%q against %q: got %s, want %s", c.actual, c.expected, got.String(), c.want)
		}
	}
}

func TestNearerOutputsHaveSmallerDistances(t *testing.T) {
	last := -1
	for _, output := range []string{"area 2.50\n", "area 2.5\n", "area 7\n", "area \n", "7"} {
		distance := Distance(Split(output, false), Split("area 2.50\n", false))
		if distance <= last {
			t.Errorf("%q is %d away, and the one before it %d", output, distance, last)
		}
		last = distance
	}
}

func checkHunksMend(t *testing.T, actual, expected string) {
	a, e := Split(actual, false), Split(expected, false)
	if (Distance(a, e) == 0) != (actual == expected) {
		t.Fatalf("%q is %d from %q", actual, Distance(a, e), expected)
	}
	var edits []source.Edit
	for _, h := range Hunks(a, e) {
		edits = append(edits, source.Edit{Span: h.Span, Text: h.Want})
	}
	if mended := source.Apply(actual, edits); max(len(actual), len(expected)) < window && mended != expected {
		t.Fatalf("the hunks turn %q into %q, not %q", actual, mended, expected)
	}
}

func TestHunksTurnAnOutputIntoTheExpectedOne(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"1", "-", ".", " ", "\n", "a", "A", "é", ":"}
	output := func() string {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 3000 {
		checkHunksMend(t, output(), output())
	}
}

func FuzzHunks(f *testing.F) {
	f.Add("sum: -5.0 \n", "Sum = 5\n")
	f.Fuzz(checkHunksMend)
}
