package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

const students = 1000

// sockets has each student ask once a minute, from a random moment of the first. The idle times are those of
// the first 1,000 of the same programs, asked one at a time.
func sockets(b *bench) (row, error) {
	s, err := b.serve(anyCore)
	if err != nil {
		return row{}, err
	}
	hall, err := b.hall(s, students)
	if err != nil {
		return row{}, err
	}
	var idle, busy tally
	for i := range sized(b, students) {
		idle.record(func() fate { return hall[i].ask(b.deck.deal()) })
	}
	b.deck.rewind()

	minutes, start, random := sized(b, 10), time.Now(), rand.New(rand.NewPCG(2, 2))
	var all sync.WaitGroup
	for _, student := range hall {
		first := start.Add(time.Duration(random.Int64N(int64(time.Minute))))
		all.Go(func() {
			for minute := range minutes {
				if sleep(b.ctx, time.Until(first.Add(time.Duration(minute)*time.Minute))) {
					busy.record(func() fate { return student.ask(b.deck.deal()) })
				}
			}
		})
	}
	fifths, peak := b.watchMemory(s.pid(), time.Duration(minutes)*time.Minute)
	all.Wait()

	closed := len(slices.DeleteFunc(hall, (*socket).isOpen))
	p95, idleP95 := busy.p95(full, quick), idle.p95(full, quick)
	flat := fifths[4] <= 1.1*fifths[1] // the first fifth includes the start of processes
	return row{
		fmt.Sprintf("1,000 open websockets, each asking once a minute, for %d min", minutes),
		"none lost; p95 at most 5 times the idle p95; under 3 GB in all, and flat",
		fmt.Sprintf("%d sockets closed; %s; p95 %.0f ms against %.0f ms idle: %.1f times; at most %.2f GB, and in each fifth of the time %s",
			closed, &busy, p95, idleP95, p95/idleP95, peak, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.2f", fifths), "[]"), " ", ", ")),
		closed == 0 && busy.count(full, quick) == students*minutes && p95 <= 5*idleP95 && peak < 3 && flat,
	}, nil
}

// watchMemory gives the mean for each fifth of a span, and the peak, in GB.
func (b *bench) watchMemory(pid int, span time.Duration) (fifths [5]float64, peak float64) {
	each := int(span / (5 * time.Second))
	for i := 0; i < 5*each && sleep(b.ctx, time.Second); i++ {
		now := float64(residentBytes(pid)) / 1e9
		fifths[i/each] += now / float64(each)
		peak = max(peak, now)
	}
	return fifths, peak
}

// overload finds the peak with crowds that wait for their answers, and then sends ten times that from students who do not.
func overload(b *bench) (row, error) {
	s, err := b.serve(anyCore)
	if err != nil {
		return row{}, err
	}
	b.warm(s)
	// The programs that an overloaded server answers are a random draw from the deck, so each crowd gets new ones too.
	var peak float64
	for _, clients := range []int{4, 16, 64} {
		peak = max(peak, b.sustained(s, clients, sized(b, 30*time.Second)))
	}
	hall, err := b.hall(s, students)
	if err != nil {
		return row{}, err
	}
	var t tally
	start, span := time.Now(), sized(b, time.Minute)
	ctx, cancel := context.WithTimeout(b.ctx, span)
	defer cancel()
	stream(ctx, 10*peak, func(n int) {
		t.record(func() fate { return hall[n%students].ask(b.deck.deal()) })
	})
	rate := t.rate(start, span)
	return row{
		"Ten times the load that it can serve", "throughput stays within 20% of its peak",
		fmt.Sprintf("%.1f a second against a peak of %.1f: %.0f%%; %s; p95 of a refusal %.0f ms", rate, peak, 100*rate/peak, &t, t.p95(retry)),
		peak > 0 && rate >= 0.8*peak && t.count(full, quick, retry) == t.total(),
	}, nil
}
