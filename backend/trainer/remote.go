package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"cmend/backend/cluster"
)

// Remote hands each job to a worker of a cluster, which calls Local.Handle.
type Remote struct {
	Cluster *cluster.Cluster
}

// Train starts a job or attaches to it. When ctx ends, the worker goes on, and the result waits until Forget.
func (r Remote) Train(ctx context.Context, id string, job Job, progress func(Point)) (result Result, err error) {
	if err := job.Check(); err != nil {
		return result, err
	}
	job.Version = Version
	encoded, err := json.Marshal(job)
	if err != nil {
		return result, err
	}
	reached := 0
	answer, err := r.Cluster.Train(ctx, id, encoded, func(news []byte) {
		var curve []Point
		if json.Unmarshal(news, &curve) != nil {
			return
		}
		for _, p := range curve {
			if p.Step > reached {
				reached = p.Step
				progress(p)
			}
		}
	})
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(answer, &result); err != nil {
		return Result{}, fmt.Errorf("cannot read the worker's model; run the same cmend on every machine: %w", err)
	}
	return result, nil
}

// Forget stops a job, and deletes all that the cluster has of it.
func (r Remote) Forget(ctx context.Context, id string) error { return r.Cluster.Forget(ctx, id) }

// Handle does a job that Remote has sent. It reports the whole curve each time, as a server that is away misses reports.
func (l Local) Handle(ctx context.Context, id string, encoded []byte, progress func([]byte)) ([]byte, error) {
	var job Job
	if err := json.Unmarshal(encoded, &job); err != nil {
		return nil, fmt.Errorf("the worker cannot read the training job; run the same cmend on every machine: %w", err)
	}
	var curve []Point
	result, err := l.Train(ctx, id, job, func(p Point) {
		curve = append(curve, p)
		if news, err := json.Marshal(curve); err == nil {
			progress(news)
		}
	})
	if ctx.Err() == nil || errors.Is(context.Cause(ctx), cluster.ErrForgotten) { // Remote's Forget does not reach this disk
		_ = l.Forget(context.WithoutCancel(ctx), id)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
