package main

import (
	"strings"
	"testing"
	"time"

	"cmend/training/corpus"
)

func TestDeckNeverRepeats(t *testing.T) {
	d := deck{programs: []corpus.Program{{Code: "a"}, {Code: "b"}, {Code: "c"}}}
	seen := map[string]bool{}
	for n := range 20 {
		if n%5 == 0 {
			d.rewind()
		}
		code := d.deal()
		if seen[code] || n%5 == 0 && !strings.HasPrefix(code, "a") {
			t.Errorf("deal %d is %q", n, code)
		}
		seen[code] = true
	}
}

func TestFates(t *testing.T) {
	for _, c := range []struct{ got, want fate }{
		{fateOf(200, "clang", "", false), full},
		{fateOf(200, "quick", "", false), quick},
		{fateOf(200, "", "", false), lost},
		{fateOf(503, "", "Busy.", true), retry},
		{fateOf(429, "", "Busy.", false), failed},
		{fateOf(500, "", "", false), lost},
	} {
		if c.got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestTally(t *testing.T) {
	var all tally
	start := time.Now()
	for n := range 100 {
		all.ending[full] = append(all.ending[full], ending{start.Add(time.Duration(n) * time.Second / 2), time.Duration(100-n) * time.Second})
	}
	all.record(func() fate { return retry })
	if p95, rate := all.p95(full), all.rate(start, 10*time.Second); p95 != 95000 || rate != 2 {
		t.Errorf("p95 is %v, and the rate %v", p95, rate)
	}
	if got, want := all.String(), "of 101 requests, 100 answered, 1 told to retry, 0 met silence"; got != want {
		t.Errorf("got %q", got)
	}
}
