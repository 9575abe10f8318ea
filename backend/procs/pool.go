// Package procs does jobs in child processes, which are this same program, one job at a time in each. A child that
// hangs, crashes or outgrows its memory is replaced, and only its own job fails.
package procs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// Reason is why a child ended.
type Reason string

// The values of Reason.
const (
	Crashed Reason = "crashed"
	Hung    Reason = "hung"
	Memory  Reason = "out-of-memory"
	retired Reason = "retired"
)

// The errors of Do and State.
var (
	ErrLost     = errors.New("the job's process ended")
	ErrStart    = errors.New("no process could be started")
	ErrStarting = errors.New("no process has started yet")
)

// Options describe a pool.
type Options struct {
	// Args are the arguments that make this program call Serve.
	Args []string
	// Min children are kept. More are started, one at a time and up to Max, while jobs wait.
	Min, Max int
	// Idle is how long a child beyond Min is kept without a job.
	Idle time.Duration
	// Grace is how long a child has to stop a cancelled job, before it is killed.
	Grace time.Duration
	// Background lowers the children's share of the CPU.
	Background bool
	// Lost is told of each child that ends unasked.
	Lost func(Reason)
	Log  *slog.Logger
}

// Pool works while Run does.
type Pool struct {
	options Options

	mutex   sync.Mutex
	alive   map[*child]bool
	idle    []*child // the latest last, and used first, so that spare ones stay idle and go
	waiting int      // jobs
	started bool     // a child has been ready
	failed  bool     // the latest start did
	changed chan struct{}
}

// New starts nothing.
func New(options Options) *Pool {
	return &Pool{options: options, alive: map[*child]bool{}, changed: make(chan struct{})}
}

// State is nil if jobs can be done, and otherwise ErrStarting or ErrStart. It is nil while a child is being replaced.
func (p *Pool) State() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.state()
}

func (p *Pool) state() error {
	switch {
	case p.failed && len(p.alive) == 0:
		return ErrStart
	case !p.started:
		return ErrStarting
	}
	return nil
}

// Size counts the children that are ready or at work.
func (p *Pool) Size() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.alive)
}

// Do has a child do job. After ctx ends it still waits until the child has stopped, or has been killed.
func (p *Pool) Do(ctx context.Context, job []byte) ([]byte, error) {
	for tries := 0; ; tries++ {
		c, err := p.take(ctx)
		if err != nil {
			return nil, err
		}
		answer, taken, alive := c.call(ctx, job, p.options.Grace)
		if alive {
			p.rest(c)
		}
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case alive:
			return answer, nil
		case taken || tries == p.options.Max: // otherwise it died while idle, which is not this job's doing
			return nil, fmt.Errorf("%w: %s", ErrLost, c.reason())
		}
	}
}

func (p *Pool) take(ctx context.Context) (*child, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waiting++
	defer func() { p.waiting-- }()
	if len(p.idle) == 0 {
		p.announce()
	}
	if !p.await(ctx, func() bool { return len(p.idle) > 0 || errors.Is(p.state(), ErrStart) }) {
		return nil, context.Cause(ctx)
	}
	if len(p.idle) == 0 {
		return nil, ErrStart
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	c.expiry.Stop()
	return c, nil
}

// rest makes a child ready for the next job.
func (p *Pool) rest(c *child) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.alive[c] {
		return
	}
	p.idle = append(p.idle, c)
	c.expiry = time.AfterFunc(p.options.Idle, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if slices.Contains(p.idle, c) && len(p.alive) > p.options.Min {
			p.forget(c)
			c.kill(retired)
		}
	})
	p.announce()
}

// forget, announce and await are called with the mutex held.
func (p *Pool) forget(c *child) {
	delete(p.alive, c)
	p.idle = slices.DeleteFunc(p.idle, func(other *child) bool { return other == c })
	p.announce()
}

func (p *Pool) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// await is sync.Cond's loop, which also ends, with false, when ctx does.
func (p *Pool) await(ctx context.Context, met func() bool) bool {
	for ctx.Err() == nil && !met() {
		changed := p.changed
		p.mutex.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		p.mutex.Lock()
	}
	return ctx.Err() == nil
}
