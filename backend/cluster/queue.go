package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// createQueue leaves a stream that is already there as it is, so that an operator may change its limits.
func (c *Cluster) createQueue(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	config.Retention, config.Discard = jetstream.WorkQueuePolicy, jetstream.DiscardNew
	stream, err := c.js.CreateStream(ctx, config)
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return c.js.Stream(ctx, config.Name)
	}
	return stream, orFull(err)
}

// join gives the one consumer that all the workers of a queue share.
func (c *Cluster) join(ctx context.Context, queue jetstream.StreamConfig) (jetstream.Consumer, error) {
	stream, err := c.createQueue(ctx, queue)
	if err != nil {
		return nil, err
	}
	// Deliveries are bounded by the workers and not by MaxDeliver, with which NATS would drop a job and tell nobody.
	return stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable:       "workers",
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       6 * c.beat,
		MaxAckPending: maxWaiting,
		MaxWaiting:    maxWaiting, // idle slots
	})
}

// pull waits a while for one message, and gives nil if none came.
func (c *Cluster) pull(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	waiting, cancel := context.WithTimeout(ctx, 10*c.beat)
	defer cancel()
	batch, err := consumer.Fetch(1, jetstream.FetchContext(waiting))
	if err != nil {
		return nil, err
	}
	if msg := <-batch.Messages(); msg != nil {
		return msg, nil
	}
	if waiting.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, batch.Error()
}

// hold keeps msg from being delivered again, and calls check at each beat, until the returned function is called.
func (c *Cluster) hold(ctx context.Context, msg jetstream.Msg, check func(context.Context)) (release func()) {
	ctx, cancel := context.WithCancel(ctx)
	// Apart, so that a slow check costs no heartbeat. One that is lost is made up for by the next.
	for _, task := range []func(context.Context){func(context.Context) { _ = msg.InProgress() }, check} {
		go func() {
			for sleep(ctx, c.beat) {
				task(ctx)
			}
		}()
	}
	return cancel
}

// overdelivered reports whether msg has been to more workers than limit, this one included.
func overdelivered(msg jetstream.Msg, limit uint64) bool {
	meta, err := msg.Metadata()
	return err != nil || meta.NumDelivered > limit
}

// attend answers calls on subject until the subscription ends.
func (c *Cluster) attend(subject string) (*nats.Subscription, error) {
	return c.conn.Subscribe(subject, func(call *nats.Msg) { _ = call.Respond(nil) }) // the caller times out
}

// call reports whether anyone attends subject. NATS itself says at once if nobody does.
func (c *Cluster) call(ctx context.Context, subject string) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_, err := c.conn.RequestWithContext(ctx, subject, nil)
	if errors.Is(err, nats.ErrNoResponders) {
		return false, nil
	}
	return err == nil, err
}
