package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"cmend/backend/cluster/natstest"
)

func TestServersShareWorkers(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t).URL
	servers := []*Cluster{connect(t, url, steady), connect(t, url, steady)}
	started, proceed := make(chan int, 100), make(chan struct{})
	for worker := range 2 {
		work(t.Context(), t, connect(t, url, steady), 2, func(_ context.Context, job []byte) []byte {
			started <- worker
			<-proceed
			return job
		})
	}
	var answers []<-chan outcome
	for i := range 50 {
		answers = append(answers, do(t.Context(), servers[i%2], fmt.Sprint(i)))
	}
	awaitQueued(t, servers[0], 50)
	var inHand [2]int
	for range 4 {
		inHand[receive(t, started)]++
	}
	if inHand != [2]int{2, 2} || len(started) > 0 {
		t.Errorf("two workers of two slots took %v jobs, and then %d more", inHand, len(started))
	}
	close(proceed)
	for i, answer := range answers {
		expect(t, answer, fmt.Sprint(i), nil)
	}
	if awaitQueued(t, servers[0], 0); len(started) != 46 {
		t.Errorf("50 jobs were done %d times", 4+len(started))
	}
}

func TestSizesAndNothingOnDisk(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	c := connect(t, server.URL, steady)
	const marker = "int secret_of_a_student;"
	work(t.Context(), t, c, 1, func(_ context.Context, job []byte) []byte {
		if string(job) == "say too much" {
			return make([]byte, MaxJob+1)
		}
		err := filepath.WalkDir(server.Dir, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(marker)) {
				return fmt.Errorf("%s holds a student's program", path)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
		return job
	})
	for _, size := range []int{0, 100, 1<<20 - 4<<10, 1<<20 - 4<<10 + 1, 1 << 20, MaxJob} {
		job := (marker + noise(size))[:size]
		expect(t, do(t.Context(), c, job), job, nil)
	}
	expect(t, do(t.Context(), c, noise(MaxJob+1)), "", ErrTooLarge)
	expect(t, do(t.Context(), c, "say too much"), "", ErrTooLarge)
	eventually(t, "the parcels are deleted", func() bool {
		account, err := c.js.AccountInfo(t.Context())
		return err == nil && account.Memory < 10_000
	})
	if account, err := c.js.AccountInfo(t.Context()); err != nil || account.Store != 0 {
		t.Errorf("NATS has something on disk: %+v, %v", account, err)
	}
}

func TestCancelStopsWork(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t).URL
	c, doomed := connect(t, url, steady), connect(t, url, steady)
	started := make(chan string, 10)
	work(t.Context(), t, connect(t, url, steady), 1, func(ctx context.Context, job []byte) []byte {
		if started <- string(job); strings.HasPrefix(string(job), "endless") {
			<-ctx.Done()
		}
		return job
	})
	ctx, cancel := context.WithCancel(t.Context())
	running := do(ctx, c, "endless")
	receive(t, started)
	waiting := do(ctx, c, "waiting")
	awaitQueued(t, c, 2)
	cancel()
	expect(t, running, "", context.Canceled)
	expect(t, waiting, "", context.Canceled)

	orphan := do(t.Context(), doomed, "endless, from a server that dies")
	if job := receive(t, started); job == "waiting" {
		t.Error("a cancelled job was started")
	}
	doomed.Close()
	expect(t, orphan, "", ErrUnavailable)
	expect(t, do(t.Context(), c, "next"), "next", nil)
}

func TestDeadWorkers(t *testing.T) {
	t.Parallel()
	for _, want := range []struct {
		deaths int32
		answer string
		err    error
	}{{deliveries - 1, "job", nil}, {deliveries, "", ErrGaveUp}} {
		url := natstest.Start(t).URL
		var runs atomic.Int32
		for range deliveries + 1 {
			worker := connect(t, url, 2*brisk)
			work(t.Context(), t, worker, 1, func(_ context.Context, job []byte) []byte {
				if runs.Add(1) <= want.deaths {
					worker.Close()
				}
				return job
			})
		}
		expect(t, do(t.Context(), connect(t, url, steady), "job"), want.answer, want.err)
		if runs.Load() != deliveries {
			t.Errorf("with %d deaths, the job ran %d times", want.deaths, runs.Load())
		}
	}
}

func TestLongJobIsKeptAndDrained(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t).URL
	c, worker := connect(t, url, steady), connect(t, url, 2*brisk)
	ctx, drain := context.WithCancel(t.Context())
	started, proceed := make(chan struct{}, 2), make(chan struct{})
	stopped := work(ctx, t, worker, 2, func(ctx context.Context, _ []byte) []byte {
		started <- struct{}{}
		<-proceed
		return fmt.Append(nil, "context: ", ctx.Err())
	})
	answer := do(t.Context(), c, "long")
	receive(t, started)
	if sleep(ctx, 10*worker.beat); len(started) > 0 {
		t.Error("a job was delivered again while its worker lived")
	}
	drain()
	eventually(t, "the worker has left", func() bool {
		there, err := c.HasWorker(t.Context(), "fix")
		return !there && err == nil
	})
	close(proceed)
	expect(t, stopped, "", nil)
	worker.Close()
	expect(t, answer, "context: <nil>", nil)
}

func TestNATSRestarts(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	c := connect(t, server.URL, steady)
	var stuck atomic.Bool
	work(t.Context(), t, connect(t, server.URL, steady), 1, func(ctx context.Context, job []byte) []byte {
		if stuck.Load() {
			<-ctx.Done()
		}
		return job
	})
	for range 2 {
		stuck.Store(true)
		large := noise(2 << 20)
		first, second := do(t.Context(), c, "small"), do(t.Context(), c, large)
		awaitQueued(t, c, 2)
		server.Kill()
		stuck.Store(false)
		third := do(t.Context(), c, "meanwhile")
		must(t, server.Restart())
		expect(t, first, "small", nil)
		expect(t, second, large, nil)
		expect(t, third, "meanwhile", nil)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	c := connect(t, server.URL, brisk/2)
	queue := laneQueue("fix")
	queue.MaxMsgs = 1 // as an operator might
	_, err := c.createQueue(t.Context(), queue)
	must(t, err)
	expect(t, do(t.Context(), c, "no worker"), "", ErrUnavailable)
	expect(t, do(t.Context(), c, "no room"), "", ErrFull)
	if _, err := c.Do(t.Context(), "fix.>", nil); err == nil || !strings.Contains(err.Error(), "cannot be a name") {
		t.Errorf("a lane with a wildcard gave %v", err)
	}
	server.Kill()
	expect(t, do(t.Context(), c, "no NATS"), "", ErrUnavailable)
}
