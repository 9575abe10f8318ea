package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"
)

// A fault is a way to kill something and to bring it back.
type fault struct {
	victim string
	kill   func() error
	revive func() error
	// Only the server's own death excuses a broken connection.
	dropsConnections bool
}

// endure makes a fault again and again, each time with requests in flight and a training job under way.
func (i *instructor) endure(f fault) (row, error) {
	var t tally
	var slowest time.Duration
	kills := sized(i.bench, 20)
	for n := range kills {
		took, err := i.round(f, &t, fmt.Sprint("week ", n))
		if err != nil {
			return row{}, fmt.Errorf("kill %d: %w", n+1, err)
		}
		slowest = max(slowest, took)
	}
	done, err := i.finishTraining()
	unexcused := t.count(lost)
	if !f.dropsConnections {
		unexcused += t.count(dropped)
	}
	return row{
		fmt.Sprintf("`kill -9` of %s during training, %d times", f.victim, kills),
		"every request answered or clearly failed; no accepted training job or stored row lost",
		fmt.Sprintf("%s; all settled within %.1f s of a kill; %d of %d training jobs done; %d of %d rows lost",
			&t, slowest.Seconds(), done, len(i.jobs), len(i.missing), len(i.rows)),
		unexcused == 0 && done == len(i.jobs) && len(i.missing) == 0,
	}, err
}

// round gives the time from the kill until its requests had all ended, and a new one had clang's word.
func (i *instructor) round(f fault, t *tally, assignment string) (time.Duration, error) {
	ask := func(r request) fate {
		r.Assignment = assignment
		return t.record(func() fate { return post(i.ctx, i.server.address(), r) })
	}
	askAny := func() fate { return ask(request{Code: i.deck.deal()}) }
	i.keepPair(assignment, ask)
	// Time for counts to be stored, and for training to get further.
	sleep(i.ctx, time.Second+rand.N(time.Second))
	if err := i.keepTraining(); err != nil {
		return 0, err
	}

	var asking sync.WaitGroup
	defer asking.Wait()
	ctx, stopAsking := context.WithCancel(i.ctx)
	defer stopAsking()
	asking.Go(func() { stream(ctx, 5, func(int) { askAny() }) })
	for range 12 {
		asking.Go(func() { askAny() })
	}
	sleep(i.ctx, 10*time.Millisecond+rand.N(50*time.Millisecond))
	killed := time.Now()
	if err := f.kill(); err != nil {
		return 0, err
	}
	if err := f.revive(); err != nil {
		return 0, err
	}
	if err := i.until("clang answered again", patience, func() bool { return askAny() == full }); err != nil {
		return 0, err
	}
	stopAsking()
	asking.Wait()
	_, err := i.audit()
	return time.Since(killed), err
}

// keepPair sends a program and then its student's own fix, from the end of the deck, which no scenario reaches.
func (i *instructor) keepPair(client string, ask func(request) fate) {
	for i.paired++; ; i.paired++ {
		if p := i.deck.programs[len(i.deck.programs)-i.paired]; p.Fixed != "" {
			ask(request{Code: p.Code, Client: client, Told: true})
			ask(request{Code: p.Fixed, Client: client, Told: true})
			return
		}
	}
}

// finishTraining waits until no job is under way, and counts those that are done.
func (i *instructor) finishTraining() (done int, err error) {
	var s state
	if gaveUp := i.until("training ended", 5*time.Minute, func() bool {
		s, err = i.audit()
		return err != nil || !s.training()
	}); gaveUp != nil {
		return 0, gaveUp
	}
	for _, j := range s.Jobs {
		if j.State != "done" {
			fmt.Fprintf(os.Stderr, "job %s is %s: %s\n", j.ID, j.State, j.Error)
		} else if slices.Contains(i.jobs, j.ID) {
			done++
		}
	}
	return done, err
}
