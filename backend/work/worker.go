package work

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"cmend/backend/class"
	"cmend/backend/cluster"
)

// JobTime is the most that a job may take.
const JobTime = time.Minute

// Join does a cluster's jobs, from when the compiler is ready until ctx ends. It then finishes those in hand.
func (l *Local) Join(ctx context.Context, c *cluster.Cluster) error {
	children, stop := context.WithCancel(context.WithoutCancel(ctx)) // they outlast the drain
	var running errgroup.Group
	running.Go(func() error {
		l.Run(children)
		return nil
	})
	running.Go(func() error {
		defer stop()
		if !l.await(ctx) {
			return nil
		}
		return l.pull(ctx, c)
	})
	return running.Wait()
}

type worker struct {
	*Local
	cluster *cluster.Cluster
	models  *lru.Cache[string, *class.Model]
}

func (l *Local) pull(ctx context.Context, c *cluster.Cluster) error {
	models, _ := lru.New[string, *class.Model](4) // fails only for a size below one
	w, name := worker{l, c, models}, rand.Text()
	l.options.Log.Info("taking jobs", "workers", l.options.Workers)
	lanes, ctx := errgroup.WithContext(ctx)
	for _, lane := range Lanes {
		me := seat{name, lane, l.Slots(lane)}
		lanes.Go(func() error {
			return c.Work(ctx, string(lane), me.Slots, func(ctx context.Context, message []byte) []byte {
				began := time.Now()
				result, err := w.handle(ctx, message)
				if err != nil {
					result = Failure(err)
				}
				result.Log(l.options.Log, lane, "took", time.Since(began).Round(time.Millisecond))
				return encode(receipt{result, errors.Is(err, cluster.ErrNoModel), me})
			})
		})
	}
	return lanes.Wait()
}

func (w worker) handle(ctx context.Context, message []byte) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, JobTime, ErrTimeout)
	defer cancel()
	job, err := decode[Job](message)
	if err == nil && job.Model != nil {
		job.Model, err = w.model(ctx, job.Model.ID)
	}
	if err != nil {
		return Result{}, err
	}
	return w.Do(ctx, job), nil
}

func (w worker) model(ctx context.Context, id string) (*class.Model, error) {
	if model, ok := w.models.Get(id); ok {
		return model, nil
	}
	weights, err := w.cluster.Model(ctx, id)
	if err != nil {
		return nil, err
	}
	model := &class.Model{ID: id, Weights: weights}
	w.models.Add(id, model)
	return model, nil
}
