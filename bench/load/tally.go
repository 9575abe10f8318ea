package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A tally records how requests ended, and when. Read it once they all have.
type tally struct {
	mutex  sync.Mutex
	ending [fates][]ending
}

type ending struct {
	at   time.Time
	took time.Duration
}

func (t *tally) record(ask func() fate) fate {
	start := time.Now()
	f := ask()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.ending[f] = append(t.ending[f], ending{time.Now(), time.Since(start)})
	return f
}

func (t *tally) count(of ...fate) (n int) {
	for _, f := range of {
		n += len(t.ending[f])
	}
	return n
}

func (t *tally) total() int { return t.count(full, quick, retry, failed, dropped, lost) }

// rate is the full-tier answers a second that came within a span of time.
func (t *tally) rate(start time.Time, span time.Duration) float64 {
	n := 0
	for _, e := range t.ending[full] {
		if !e.at.Before(start) && e.at.Before(start.Add(span)) {
			n++
		}
	}
	return float64(n) / span.Seconds()
}

// p95 is in milliseconds, by nearest rank, and 0 if there is none.
func (t *tally) p95(of ...fate) float64 {
	var times []time.Duration
	for _, f := range of {
		for _, e := range t.ending[f] {
			times = append(times, e.took)
		}
	}
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[(len(times)*95+99)/100-1].Seconds() * 1000
}

func (t *tally) String() string {
	parts := []string{fmt.Sprintf("of %d requests, %d answered", t.total(), t.count(full, quick))}
	if n := t.count(quick); n > 0 {
		parts[0] += fmt.Sprintf(" (%d without clang's word)", n)
	}
	for f, words := range [...]string{retry: "told to retry", failed: "failed with a message", dropped: "lost their connection"} {
		if n := t.count(fate(f)); n > 0 && words != "" {
			parts = append(parts, fmt.Sprintf("%d %s", n, words))
		}
	}
	return strings.Join(append(parts, fmt.Sprintf("%d met silence", t.count(lost))), ", ")
}
