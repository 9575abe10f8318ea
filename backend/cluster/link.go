package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

func (c *Cluster) lost(_ *nats.Conn, err error) {
	if err != nil {
		c.log.Warn("lost NATS; reconnecting", "error", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop()
	c.lostAt = time.Now()
}

func (c *Cluster) regained(conn *nats.Conn) {
	c.log.Info("reconnected to NATS", "address", conn.ConnectedAddr())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link, c.drop = context.WithCancel(context.Background())
}

func (c *Cluster) currentLink() (link context.Context, lostAt time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link, c.lostAt
}

// patience is how long a job waits for NATS to come back, or for there to be any worker.
func (c *Cluster) patience() time.Duration { return 20 * c.beat }

// online runs attempt with a context that also ends if the connection drops, and in that case again once it is back.
// It gives ErrUnavailable when NATS has been away for longer than its patience.
func (c *Cluster) online(ctx context.Context, attempt func(context.Context) error) error {
	for {
		if link, lostAt := c.currentLink(); link.Err() == nil {
			linked, cancel := context.WithCancel(ctx)
			stop := context.AfterFunc(link, cancel)
			err := attempt(linked)
			stop()
			cancel()
			if err == nil || ctx.Err() == nil && link.Err() == nil && c.conn.IsConnected() {
				return err
			}
		} else if c.conn.IsClosed() || time.Since(lostAt) > c.patience() {
			return fmt.Errorf("%w: NATS is out of reach", ErrUnavailable)
		}
		if !sleep(ctx, c.beat/10) {
			return ctx.Err()
		}
	}
}

// persist is online without an end to its patience. It also tries again after any error that is not final.
func (c *Cluster) persist(ctx context.Context, attempt func(context.Context) error) error {
	for pause := c.beat / 10; ; pause = min(2*pause, 10*c.beat) {
		err := c.online(ctx, attempt)
		if _, final := errors.AsType[failure](err); err == nil || final && !errors.Is(err, ErrUnavailable) || c.conn.IsClosed() {
			return err
		}
		if errors.Is(err, ErrUnavailable) {
			pause = c.beat / 10 // waiting for the connection costs NATS nothing
		} else if ctx.Err() == nil {
			c.log.Warn("NATS failed a request; trying again", "error", err)
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}
