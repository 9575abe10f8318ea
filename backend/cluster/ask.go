package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// MaxJob is the most bytes that a job of Do, or its answer, may have.
const MaxJob = 8 << 20

const (
	maxWaiting = 4096            // jobs in one lane
	lifetime   = 2 * time.Minute // of a job, after which NATS drops it and Do gives up

	askerHeader   = "Cmend-Asker"   // the subject on which Do waits
	failureHeader = "Cmend-Failure" // in place of an answer
)

func uniqueName() string { return rand.Text() }

func laneQueue(lane string) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name:     streams + "JOBS_" + lane,
		Subjects: []string{subjects + "jobs." + lane},
		Storage:  jetstream.MemoryStorage,
		MaxMsgs:  maxWaiting,
		MaxBytes: 64 << 20,
		MaxAge:   lifetime,
	}
}

// HasWorker reports whether any worker serves the lane, busy or not. It costs one round trip.
func (c *Cluster) HasWorker(ctx context.Context, lane string) (bool, error) {
	if err := checkName(lane); err != nil {
		return false, err
	}
	there, err := c.call(ctx, subjects+"workers."+lane)
	return there, orUnavailable(err)
}

// Do queues a job in NATS's memory and waits for the answer. If NATS restarts meanwhile, it queues the job again.
// If ctx ends, Do gives its error, and the worker's context ends too. Other errors are ErrFull, ErrGaveUp,
// ErrTooLarge, and ErrUnavailable when NATS, or every worker of the lane, has been away for ten seconds.
func (c *Cluster) Do(ctx context.Context, lane string, job []byte) ([]byte, error) {
	if err := checkName(lane); err != nil {
		return nil, err
	}
	bounded, cancel := context.WithTimeout(ctx, lifetime)
	defer cancel()
	var answer []byte
	err := c.online(bounded, func(ctx context.Context) (err error) {
		answer, err = c.ask(ctx, lane, job)
		return err
	})
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return answer, orUnavailable(err)
}

// ask listens on a subject of its own for just as long as it wants an answer. So a job is answered once, and
// a worker can tell that it was cancelled, or that its server died.
func (c *Cluster) ask(ctx context.Context, lane string, job []byte) ([]byte, error) {
	inbox, err := c.conn.SubscribeSync(subjects + "askers." + uniqueName())
	if err != nil {
		return nil, err
	}
	defer unsubscribe(inbox)
	queue := laneQueue(lane)
	msg, err := c.pack(ctx, queue.Subjects[0], job)
	if err != nil {
		return nil, err
	}
	defer c.discard(msg.Header)
	msg.Header.Set(askerHeader, inbox.Subject)
	_, err = c.js.PublishMsg(ctx, msg, jetstream.WithRetryAttempts(0))
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		if _, err = c.createQueue(ctx, queue); err == nil {
			_, err = c.js.PublishMsg(ctx, msg)
		}
	}
	if err != nil {
		return nil, orFull(err)
	}
	return c.await(ctx, lane, inbox)
}

func (c *Cluster) await(ctx context.Context, lane string, inbox *nats.Subscription) ([]byte, error) {
	for {
		msg, err := next(ctx, inbox, c.patience())
		switch {
		case err != nil:
			return nil, err
		case msg == nil:
			if there, err := c.HasWorker(ctx, lane); !there && err == nil {
				return nil, fmt.Errorf("%w: no worker takes %s jobs", ErrUnavailable, lane)
			}
		case msg.Reply != "": // a worker asks whether the job is still wanted, and takes silence for yes
			_ = msg.Respond(nil)
		case msg.Header.Get(failureHeader) != "":
			return nil, failure(msg.Header.Get(failureHeader))
		default:
			defer c.discard(msg.Header)
			return c.unpack(ctx, msg.Header, msg.Data)
		}
	}
}

// next gives nil if no message comes within wait.
func next(ctx context.Context, inbox *nats.Subscription, wait time.Duration) (*nats.Msg, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	msg, err := inbox.NextMsgWithContext(waiting)
	if err != nil && waiting.Err() != nil {
		return nil, ctx.Err()
	}
	return msg, err
}

// unsubscribe fails only when the subscription has ended anyway.
func unsubscribe(s *nats.Subscription) { _ = s.Unsubscribe() }
