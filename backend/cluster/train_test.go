package cluster

import (
	"context"
	"errors"
	"slices"
	"testing"

	"cmend/backend/cluster/natstest"
)

// A lesson is one call of a worker's handler, which the test ends.
type lesson struct {
	ctx      context.Context
	worker   string
	job      string
	progress func([]byte)
	end      chan outcome
}

func trainer(ctx context.Context, c *Cluster, name string, lessons chan<- lesson) <-chan outcome {
	return background(func() ([]byte, error) {
		return nil, c.WorkTraining(ctx, name == "gpu", func(ctx context.Context, _ string, job []byte, progress func([]byte)) ([]byte, error) {
			l := lesson{ctx, name, string(job), progress, make(chan outcome, 1)}
			lessons <- l
			select {
			case end := <-l.end:
				return end.data, end.err
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
	})
}

func train(ctx context.Context, c *Cluster, id, job string) <-chan outcome {
	return background(func() ([]byte, error) { return c.Train(ctx, id, []byte(job), func([]byte) {}) })
}

func TestTrainingLivesThroughEveryCrash(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	job, result := noise(20<<20), noise(3<<20)
	lessons := make(chan lesson, 10)

	// The server dies, and then NATS, before there is any worker.
	first := connect(t, server.URL, brisk)
	lost := train(t.Context(), first, "a", job)
	eventually(t, "the job is queued", func() bool { return stored(t, first, trainingQueue.Name) == 1 })
	first.Close()
	expect(t, lost, "", ErrUnavailable)
	must(t, server.Restart())

	// One worker dies, and the next is stopped.
	doomed := connect(t, server.URL, 2*brisk)
	ctx, die := context.WithCancel(t.Context())
	trainer(ctx, doomed, "doomed", lessons)
	receive(t, lessons)
	doomed.Close()
	die()
	ctx, stop := context.WithCancel(t.Context())
	stopped := trainer(ctx, connect(t, server.URL, 2*brisk), "stopped", lessons)
	paused := receive(t, lessons)
	stop()
	expect(t, stopped, "", nil)
	if errors.Is(context.Cause(paused.ctx), ErrForgotten) {
		t.Error("a pause looked like the end of the job")
	}

	// NATS dies under the last worker, which goes on, and finishes while it is away.
	trainer(t.Context(), connect(t, server.URL, 2*brisk), "last", lessons)
	last := receive(t, lessons)
	if last.job != job {
		t.Error("the job came changed")
	}
	second := connect(t, server.URL, brisk)
	attached := train(t.Context(), second, "a", job)
	server.Kill()
	last.end <- outcome{data: []byte(result)}
	must(t, server.Restart())
	expect(t, attached, result, nil)
	expect(t, train(t.Context(), second, "a", job), result, nil)
	if len(lessons) > 0 {
		t.Error("a finished job was trained again")
	}
}

func TestTrainingPrefersAGPU(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t).URL
	c, lessons := connect(t, url, brisk), make(chan lesson, 10)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	trainer(t.Context(), connect(t, url, brisk), "cpu", lessons)
	trainer(ctx, connect(t, url, brisk), "gpu", lessons)
	eventually(t, "the GPU is there", func() bool {
		there, _ := c.call(ctx, gpuSubject)
		return there
	})
	var news []string
	done := background(func() ([]byte, error) {
		return c.Train(t.Context(), "a", nil, func(data []byte) { news = append(news, string(data)) })
	})
	for _, want := range []string{"gpu", "cpu"} {
		l := receive(t, lessons)
		if l.worker != want {
			t.Fatalf("the job went to the %s, not the %s", l.worker, want)
		}
		l.progress([]byte(want))
		if stop(); want == "cpu" {
			l.end <- outcome{err: errors.New("the disk is full")}
		}
	}
	expect(t, done, "", failure("the disk is full"))
	if !slices.Equal(news, []string{"gpu", "cpu"}) {
		t.Errorf("the progress was %q", news)
	}
}

func TestForget(t *testing.T) {
	t.Parallel()
	c, lessons := connect(t, natstest.Start(t).URL, brisk), make(chan lesson, 10)
	trainer(t.Context(), c, "cpu", lessons)
	done := train(t.Context(), c, "a", noise(1<<20))
	l := receive(t, lessons)
	must(t, c.Forget(t.Context(), "a"))
	expect(t, done, "", ErrForgotten)
	if receive(t, l.ctx.Done()); !errors.Is(context.Cause(l.ctx), ErrForgotten) {
		t.Errorf("the worker stopped because %v", context.Cause(l.ctx))
	}
	must(t, c.Forget(t.Context(), "a"))
	eventually(t, "the disk is empty", func() bool {
		account, err := c.js.AccountInfo(t.Context())
		return err == nil && account.Store == 0
	})
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	small := func() *Cluster { return connect(t, natstest.Start(t, "jetstream { max_file_store: 2MB }").URL, brisk) }
	expect(t, train(t.Context(), small(), "large-job", noise(4<<20)), "", ErrFull)
	c, lessons := small(), make(chan lesson, 10)
	trainer(t.Context(), c, "cpu", lessons)
	done := train(t.Context(), c, "large-result", "job")
	receive(t, lessons).end <- outcome{data: []byte(noise(4 << 20))}
	expect(t, done, "", ErrFull)
}

func TestModelsOutliveNATS(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	c, weights := connect(t, server.URL, steady), noise(3<<20)
	model := func(id string) <-chan outcome {
		return background(func() ([]byte, error) { return c.Model(t.Context(), id) })
	}
	expect(t, model("a"), "", ErrNoModel)
	must(t, c.PutModel(t.Context(), "a", []byte(weights)))
	must(t, server.Restart())
	expect(t, model("a"), weights, nil)
	expect(t, model("b"), "", ErrNoModel)
}
