package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"testing"
	"time"
)

const (
	// With steady, a busy machine causes no redelivery. Tests of what happens after missed heartbeats use brisk.
	steady = 500 * time.Millisecond
	brisk  = 50 * time.Millisecond
)

func connect(t *testing.T, url string, beat time.Duration) *Cluster {
	t.Helper()
	c, err := Connect(t.Context(), Options{URL: url, beat: beat})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// work starts a worker of the lane "fix", and waits until it is there. The channel has what Work gave.
func work(ctx context.Context, t *testing.T, c *Cluster, slots int, handle func(context.Context, []byte) []byte) <-chan outcome {
	t.Helper()
	before := c.conn.NumSubscriptions()
	done := background(func() ([]byte, error) { return nil, c.Work(ctx, "fix", slots, handle) })
	eventually(t, "the worker is there", func() bool {
		there, _ := c.HasWorker(ctx, "fix")
		return there && c.conn.NumSubscriptions() > before || c.conn.IsClosed()
	})
	return done
}

func echo(_ context.Context, job []byte) []byte { return job }

type outcome struct {
	data []byte
	err  error
}

func background(f func() ([]byte, error)) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		data, err := f()
		done <- outcome{data, err}
	}()
	return done
}

func do(ctx context.Context, c *Cluster, job string) <-chan outcome {
	return background(func() ([]byte, error) { return c.Do(ctx, "fix", []byte(job)) })
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func expect(t *testing.T, from <-chan outcome, data string, err error) {
	t.Helper()
	if got := receive(t, from); string(got.data) != data || !errors.Is(got.err, err) {
		t.Fatalf("got %.40q, %v; want %.40q, %v", got.data, got.err, data, err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

// stored gives the number of messages in a stream, which is 0 if it does not exist.
func stored(t *testing.T, c *Cluster, name string) uint64 {
	stream, err := c.js.Stream(t.Context(), name)
	if err != nil {
		return 0
	}
	return stream.CachedInfo().State.Msgs
}

func awaitQueued(t *testing.T, c *Cluster, want uint64) {
	t.Helper()
	eventually(t, "the lane holds the jobs expected", func() bool { return stored(t, c, laneQueue("fix").Name) == want })
}

func noise(size int) string {
	data := make([]byte, size)
	rand.Read(data)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
