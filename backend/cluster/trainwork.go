package cluster

import (
	"context"
	"errors"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// Far more than for other jobs, as a long one lives through restarts of workers and of NATS.
	trainingDeliveries = 50

	gpuSubject      = subjects + "gpus"
	trainerSubjects = subjects + "trainers." // attended by the worker that has the job
)

// A TrainingHandler does one training job. Its context ends when the job is to pause, or with the cause
// ErrForgotten when it will never be asked for again. Any other error that it gives fails the job for good.
type TrainingHandler = func(ctx context.Context, id string, job []byte, progress func([]byte)) ([]byte, error)

// WorkTraining does training jobs, one at a time. Without a GPU it takes none while a worker with one is connected.
// When ctx ends, it hands its job back to the queue and returns nil.
func (c *Cluster) WorkTraining(ctx context.Context, gpu bool, handle TrainingHandler) error {
	if gpu {
		presence, err := c.attend(gpuSubject)
		if err != nil {
			return err
		}
		defer unsubscribe(presence)
	}
	outranked := func(ctx context.Context) bool {
		if gpu {
			return false
		}
		there, _ := c.call(ctx, gpuSubject)
		return there
	}
	err := c.persist(ctx, func(linked context.Context) error {
		consumer, err := c.join(linked, trainingQueue)
		// After NATS restarts, the first pause lets the other workers reconnect before this one judges them gone.
		for err == nil && sleep(linked, 2*c.beat) {
			if outranked(linked) {
				continue
			}
			var ticket jetstream.Msg
			if ticket, err = c.pull(linked, consumer); ticket == nil {
				continue
			}
			if outranked(linked) {
				err = ticket.Nak()
			} else {
				err = c.takeTicket(ctx, ticket, handle) // not linked: training goes on while NATS is away
			}
		}
		return errors.Join(err, linked.Err())
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (c *Cluster) takeTicket(ctx context.Context, ticket jetstream.Msg, handle TrainingHandler) error {
	id := strings.TrimPrefix(ticket.Subject(), ticketSubjects)
	if taken, _ := c.call(ctx, trainerSubjects+id); taken {
		return nil // NATS missed that worker's heartbeats, which now keep the ticket again
	}
	presence, err := c.attend(trainerSubjects + id)
	if err != nil {
		return err
	}
	wanted, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	checkWanted := func(ctx context.Context) {
		if outcome, err := c.outcome(ctx, id); outcome != "" || errors.Is(err, ErrForgotten) {
			stop(ErrForgotten)
		}
	}
	release := c.hold(context.WithoutCancel(ctx), ticket, checkWanted)
	if checkWanted(wanted); wanted.Err() == nil {
		err = c.train(wanted, ticket, id, handle)
	}
	release()
	unsubscribe(presence)
	if err != nil && !errors.Is(context.Cause(wanted), ErrForgotten) {
		_ = ticket.Nak() // it only spares the wait for missed heartbeats
		return err
	}
	return ticket.Ack()
}

// train gives an error if the job should be tried again.
func (c *Cluster) train(ctx context.Context, ticket jetstream.Msg, id string, handle TrainingHandler) error {
	if overdelivered(ticket, trainingDeliveries) {
		return c.conclude(ctx, id, failureObject, []byte(ErrGaveUp))
	}
	var job []byte
	err := c.online(ctx, func(ctx context.Context) error {
		bucket, err := c.js.ObjectStore(ctx, trainingBucket(id))
		if err == nil {
			job, err = download(ctx, bucket, jobObject)
		}
		return err
	})
	if err != nil {
		return err
	}
	c.log.Info("training", "job", id, "bytes", len(job))
	result, err := handle(ctx, id, job, func(news []byte) { _ = c.conn.Publish(progressSubjects+id, news) })
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return c.conclude(ctx, id, failureObject, []byte(err.Error()))
	default:
		return c.conclude(ctx, id, resultObject, result)
	}
}

// conclude stores how a job ended. If NATS has no room for that, it tells whoever is attached.
func (c *Cluster) conclude(ctx context.Context, id, name string, data []byte) error {
	err := c.persist(ctx, func(ctx context.Context) error {
		bucket, err := c.js.ObjectStore(ctx, trainingBucket(id))
		if err != nil {
			return err
		}
		return upload(ctx, bucket, name, data)
	})
	if errors.Is(err, ErrFull) {
		return c.conn.PublishMsg(&nats.Msg{Subject: progressSubjects + id, Header: nats.Header{failureHeader: {string(ErrFull)}}})
	}
	return err
}
