package main

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// crowd has so many clients ask over HTTP, each again as soon as it has its reply, while more says so.
func (b *bench) crowd(s *server, clients int, more func() bool) *tally {
	var t tally
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			for b.ctx.Err() == nil && more() {
				r := request{Code: b.deck.deal(), Client: fmt.Sprint("client-", i)}
				t.record(func() fate { return post(b.ctx, s.address(), r) })
			}
		})
	}
	all.Wait()
	return &t
}

func times(n int) func() bool {
	var asked atomic.Int64
	return func() bool { return asked.Add(1) <= int64(n) }
}

// sustained gives the full-tier answers a second that a crowd gets.
func (b *bench) sustained(s *server, clients int, span time.Duration) float64 {
	start := time.Now()
	return b.crowd(s, clients, func() bool { return time.Since(start) < span }).rate(start, span)
}

// warm gives the server time under load to start all its processes.
func (b *bench) warm(s *server) { b.sustained(s, 16, 8*time.Second) }

// stream calls ask at a steady rate whatever the replies, until ctx ends, and then waits for them.
func stream(ctx context.Context, perSecond float64, ask func(n int)) {
	var all sync.WaitGroup
	for n, start := 0, time.Now(); sleep(ctx, 10*time.Millisecond); {
		for ; float64(n) < perSecond*time.Since(start).Seconds(); n++ {
			this := n
			all.Go(func() { ask(this) })
		}
	}
	all.Wait()
}

// hall opens a websocket for each of so many students.
func (b *bench) hall(s *server, students int) ([]*socket, error) {
	var all []*socket
	for i := range students {
		opened, err := dial(b.ctx, s.address(), fmt.Sprint("student-", i))
		if err != nil {
			return nil, fmt.Errorf("websocket %d: %w", i+1, err)
		}
		all = append(all, opened)
	}
	return all, nil
}
