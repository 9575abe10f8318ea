package procs

import (
	"context"
	"sync"
	"time"
)

// startLimit allows for a first start that compiles clang on a slow machine.
const startLimit = 15 * time.Minute

// Run starts children as they are needed until ctx ends, and returns when all have gone. It starts one at a time, so
// that only one fills the cache of machine code, and only one has the memory of a start.
func (p *Pool) Run(ctx context.Context) {
	var children sync.WaitGroup
	defer children.Wait()
	pause := time.Second
	for p.awaitNeed(ctx) {
		began := time.Now()
		c, err := p.start(ctx)
		if err == nil {
			p.options.Log.Info("a process is ready", "pid", c.command.Process.Pid, "after", time.Since(began).Round(time.Millisecond))
			children.Go(func() { p.outlive(ctx, c) })
			pause = time.Second
		} else if ctx.Err() == nil {
			p.options.Log.Error("a process did not start", "error", err, "retry", pause)
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
			pause = min(2*pause, 5*time.Minute)
		}
	}
}

func (p *Pool) awaitNeed(ctx context.Context) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.await(ctx, func() bool {
		// With no child at all, jobs fail at once and so do not wait: only trying again can end that.
		wanted := p.waiting > len(p.idle) || p.failed && len(p.alive) == 0
		return len(p.alive) < p.options.Min || wanted && len(p.alive) < p.options.Max
	})
}

func (p *Pool) start(ctx context.Context) (*child, error) {
	limited, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	c, err := launch(p.options.Args)
	if err == nil {
		err = c.ready(limited)
	}
	p.mutex.Lock()
	if p.failed = err != nil; err == nil {
		p.alive[c], p.started = true, true
	}
	p.announce()
	p.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	if p.options.Background {
		lowerPriority(c.command.Process.Pid)
	}
	p.rest(c)
	return c, nil
}

// outlive returns when the child has gone, which it sees to when ctx ends.
func (p *Pool) outlive(ctx context.Context, c *child) {
	defer context.AfterFunc(ctx, func() { c.kill(retired) })()
	<-c.gone
	if why := c.reason(); why != retired {
		p.options.Log.Warn("a process was lost", "pid", c.command.Process.Pid, "reason", why, "ended", c.command.ProcessState.String())
		p.options.Lost(why)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.forget(c)
}
