package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

// throughput gives the same programs to the server and to clang's fix-its, in turns, on the same two cores.
func throughput(b *bench) (row, error) {
	cores, err := twoCores()
	if err != nil {
		return row{}, err
	}
	both := cores[0] + "," + cores[1]
	s, err := b.serve(both)
	if err != nil {
		return row{}, err
	}
	b.warm(s)
	b.deck.rewind()
	const rounds = 3
	each, repairs := sized(b, 500), 0
	var ours, theirs, theirCPU time.Duration
	spent := treeCPU(s.pid())
	for round := range rounds {
		start := time.Now()
		repairs += b.crowd(s, 8, times(each)).count(full)
		ours += time.Since(start)
		start = time.Now()
		cpu, err := b.fixIts(both, round*each, each)
		if err != nil {
			return row{}, fmt.Errorf("clang's fix-its: %w", err)
		}
		theirs, theirCPU = theirs+time.Since(start), theirCPU+cpu
	}
	programs := float64(rounds * each)
	rate, peer := float64(repairs)/ours.Seconds(), programs/theirs.Seconds()
	return row{
		"Full-tier repairs a second on two cores, against clang's fix-its", "at least two thirds",
		fmt.Sprintf("%.1f against %.1f, on %.0f programs: %.2f times; %.0f ms of CPU for each against %.0f ms",
			rate, peer, programs, rate/peer, 1000*(treeCPU(s.pid())-spent)/programs, 1000*theirCPU.Seconds()/programs),
		rate/peer >= 2.0/3,
	}, nil
}

// fixIts shares n programs of the deck between two processes of the peer, and gives the CPU time that they took.
func (b *bench) fixIts(cores string, first, n int) (time.Duration, error) {
	var inputs [2]bytes.Buffer
	for i, p := range b.deck.programs[first : first+n] {
		if err := json.NewEncoder(&inputs[i%2]).Encode(map[string]any{"id": p.ID, "code": p.Code}); err != nil {
			return 0, err
		}
	}
	var both errgroup.Group
	var cpu [2]time.Duration
	for i := range inputs {
		peer := exec.CommandContext(b.ctx, "taskset", "-c", cores, "python3", "-B", filepath.Join(b.folder, "score/clang_fixit.py"), "clang")
		peer.Stdin, peer.Stderr = &inputs[i], os.Stderr
		both.Go(func() error {
			err := peer.Run()
			if err == nil {
				cpu[i] = peer.ProcessState.UserTime() + peer.ProcessState.SystemTime()
			}
			return err
		})
	}
	err := both.Wait()
	return cpu[0] + cpu[1], err
}

// burst asks as soon as the server says that it is ready, with nothing to tell one client from another.
func burst(b *bench) (row, error) {
	s, err := b.serve(anyCore)
	if err != nil {
		return row{}, err
	}
	const requests, atOnce = 300, 100
	var t tally
	var all errgroup.Group
	all.SetLimit(atOnce)
	for range requests {
		all.Go(func() error {
			t.record(func() fate { return post(b.ctx, s.address(), request{Code: b.deck.deal()}) })
			return nil
		})
	}
	err = all.Wait()
	return row{
		"300 requests, 100 at a time, from one address", "99% answered, the rest told to retry",
		t.String(), t.count(full, quick)*100 >= 99*requests && t.count(full, quick, retry) == requests,
	}, err
}

// scale measures the same programs with one worker and then with two, each held to a core of its own.
// The server, NATS and the generator run wherever there is room.
func scale(b *bench) (row, error) {
	cores, err := twoCores()
	if err != nil {
		return row{}, err
	}
	nats, err := b.nats()
	if err != nil {
		return row{}, err
	}
	var s *server
	var rates [2]float64
	for i, core := range cores {
		if _, err = b.worker(core, nats); err == nil && s == nil {
			s, err = b.serve(anyCore, "--nats", nats.URL)
		}
		if err != nil {
			return row{}, err
		}
		b.warm(s)
		b.deck.rewind()
		rates[i] = b.sustained(s, 16, sized(b, 45*time.Second))
	}
	return row{
		"Two one-core workers against one", "1.6 times the throughput",
		fmt.Sprintf("%.1f against %.1f a second: %.2f times", rates[1], rates[0], rates[1]/rates[0]), rates[0] > 0 && rates[1] >= 1.6*rates[0],
	}, nil
}
