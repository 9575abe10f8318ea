package main

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/fatih/color"
	"rsc.io/qr"
)

// adapter is one address of this computer.
type adapter struct {
	name    string
	address netip.Addr
}

func adapters() ([]adapter, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing this computer's networks: %w; give its address with --addr HOST:PORT", err)
	}
	var all []adapter
	for _, each := range interfaces {
		addresses, err := each.Addrs()
		if err != nil || each.Flags&net.FlagRunning == 0 {
			continue
		}
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				all = append(all, adapter{each.Name, prefix.Addr()})
			}
		}
	}
	return all, nil
}

// virtual matches the networks of containers, virtual machines and VPNs, which the room is seldom on.
var virtual = regexp.MustCompile(`(?i)^(docker|br-|veth|virbr|lx[cd]br|vmnet|vmware|vbox|virtualbox|u?tun|tap|wg|tailscale|zt)`)

// roomHosts lists the addresses that a student could type, the likeliest first.
func roomHosts(all []adapter) []string {
	all = slices.DeleteFunc(slices.Clone(all), func(a adapter) bool { return !a.address.Is4() || a.address.IsLoopback() })
	doubt := func(a adapter) int {
		switch {
		case virtual.MatchString(a.name):
			return 3
		case a.address.IsLinkLocalUnicast(): // all there is on a switch with no router
			return 2
		case !a.address.IsPrivate():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b adapter) int { return cmp.Compare(doubt(a), doubt(b)) })
	var hosts []string
	for _, a := range all {
		hosts = append(hosts, a.address.String())
	}
	return hosts
}

// announce tells the room where the page is. asked is --addr, and bound is where the server listens.
func announce(w io.Writer, asked string, bound netip.AddrPort, list func() ([]adapter, error)) error {
	host, _, _ := net.SplitHostPort(asked) // net.Listen has accepted it
	hosts, warning := []string{host}, ""
	switch {
	case bound.Addr().IsLoopback():
		warning = "Only this computer can open that address. Leave out --addr, so that the room can."
	case bound.Addr().IsUnspecified():
		all, err := list()
		if err != nil {
			return err
		}
		if hosts = roomHosts(all); len(hosts) == 0 {
			hosts, warning = []string{"127.0.0.1"}, "This computer is on no network. Join the room's, or start a hotspot, and run this again."
		}
	}
	var urls []string
	for _, host := range hosts {
		urls = append(urls, "http://"+net.JoinHostPort(host, fmt.Sprint(bound.Port())))
	}
	code, err := qr.Encode(urls[0], qr.M)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "cmend is serving its page at %s\n\n%s\n", urls[0], drawQR(code))
	if len(urls) > 1 {
		fmt.Fprintf(w, "If that does not open, try %s\n", strings.Join(urls[1:], " or "))
	}
	fmt.Fprintln(w, cmp.Or(warning, "Anyone on this network can open it. If nobody can, let cmend through this computer's firewall."))
	return nil
}

// drawQR puts two rows of modules in each line of text, which makes them square.
func drawQR(code *qr.Code) string {
	const margin = 4                                   // the quiet zone that a scanner needs
	paper := color.New(color.FgBlack, color.BgHiWhite) // in a dark terminal too
	var picture strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		var line []rune
		for x := -margin; x < code.Size+margin; x++ {
			line = append(line, halves[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		fmt.Fprintln(&picture, paper.Sprint(string(line)))
	}
	return picture.String()
}

// halves draws an upper and a lower module, each true if it is dark.
var halves = map[[2]bool]rune{{false, false}: ' ', {true, false}: '▀', {false, true}: '▄', {true, true}: '█'}
