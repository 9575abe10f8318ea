package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
)

// deliveries is how many workers may die on one job.
const deliveries = 3

// Work does the jobs of a lane, up to slots at once, and pulls the next only when it has room. When ctx ends, it
// finishes the jobs in hand and returns nil. A handler's own context ends when nobody wants its answer any more.
func (c *Cluster) Work(ctx context.Context, lane string, slots int, handle func(ctx context.Context, job []byte) []byte) error {
	if err := checkName(lane); err != nil {
		return err
	}
	if slots < 1 {
		return fmt.Errorf("a worker needs at least one slot, not %d", slots)
	}
	presence, err := c.attend(subjects + "workers." + lane)
	if err != nil {
		return err
	}
	group, pulling := errgroup.WithContext(ctx)
	context.AfterFunc(pulling, func() { unsubscribe(presence) })
	for range slots {
		group.Go(func() error {
			return c.persist(pulling, func(ctx context.Context) error { return c.fillSlot(ctx, lane, handle) })
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// fillSlot does one job after another, for as long as one connection lasts.
func (c *Cluster) fillSlot(ctx context.Context, lane string, handle func(context.Context, []byte) []byte) error {
	link, _ := c.currentLink() // unlike ctx, it outlasts the start of a drain
	consumer, err := c.join(ctx, laneQueue(lane))
	for err == nil {
		var msg jetstream.Msg
		if msg, err = c.pull(ctx, consumer); msg != nil {
			c.serve(link, msg, handle)
		}
	}
	return err
}

// serve drops a job if the connection does: either its asker queues it again, or NATS delivers it again.
func (c *Cluster) serve(link context.Context, msg jetstream.Msg, handle func(context.Context, []byte) []byte) {
	asker := msg.Headers().Get(askerHeader)
	ctx, cancel := context.WithCancel(link)
	defer cancel()
	checkWanted := func(ctx context.Context) {
		if wanted, err := c.call(ctx, asker); !wanted && err == nil {
			cancel()
		}
	}
	defer c.hold(link, msg, checkWanted)()
	if checkWanted(ctx); ctx.Err() == nil {
		answer, err := c.answer(ctx, msg, asker, handle)
		if err != nil {
			answer = nats.NewMsg(asker)
			reason, named := errors.AsType[failure](err)
			if !named {
				reason = ErrUnavailable
			}
			answer.Header.Set(failureHeader, string(reason))
		}
		if ctx.Err() == nil {
			if err := errors.Join(err, c.conn.PublishMsg(answer)); err != nil {
				c.log.Warn("a job failed", "subject", msg.Subject(), "error", err)
			}
		}
	}
	if link.Err() == nil {
		_ = msg.Ack() // if it is lost, the job comes again, and is then no longer wanted
	}
}

func (c *Cluster) answer(ctx context.Context, msg jetstream.Msg, asker string, handle func(context.Context, []byte) []byte) (*nats.Msg, error) {
	if overdelivered(msg, deliveries) {
		return nil, ErrGaveUp
	}
	job, err := c.unpack(ctx, msg.Headers(), msg.Data())
	if err != nil {
		return nil, err
	}
	return c.pack(ctx, asker, handle(ctx, job))
}
