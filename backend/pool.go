package backend

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"cmend/backend/api"
	"cmend/internal/engine/runner"
)

var (
	errBusy    = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is busy; try again in a moment."}
	errTimeout = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server ran out of time on this program."}
	errPanic   = errors.New("the engine panicked")
)

// pool does one sort of work, so much at a time. Each sort has its own, so that none can starve another.
type pool struct {
	admitted *semaphore.Weighted // running or waiting
	running  *semaphore.Weighted
	timeout  time.Duration
	log      *slog.Logger
}

type poolLimits struct {
	running int           // jobs at work at once
	waiting int           // jobs that wait for their turn
	timeout time.Duration // for one job, its wait included
}

func newPool(limits poolLimits, log *slog.Logger) *pool {
	running := int64(limits.running)
	return &pool{semaphore.NewWeighted(running + int64(limits.waiting)), semaphore.NewWeighted(running), limits.timeout, log}
}

// do runs work in its turn. failure is one word for the metrics, and empty unless there is an error.
func (p *pool) do(ctx context.Context, work func(context.Context) error) (failure string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, errTimeout)
	defer cancel()
	switch err := p.inTurn(ctx, work); {
	case err == nil:
		return "", nil
	case errors.Is(err, runner.ErrTests):
		return "refused", api.BadRequest(err)
	case runner.Refused(err):
		return "refused", err
	case errors.Is(err, errBusy):
		return "busy", err
	case errors.Is(err, errStarting), errors.Is(err, api.ErrNoSandbox):
		return "unavailable", err
	case errors.Is(context.Cause(ctx), errTimeout):
		return "timeout", errTimeout
	case ctx.Err() != nil:
		return "cancelled", err
	default:
		p.log.Error("a job failed", "error", headline(err))
		return "failed", err
	}
}

func (p *pool) inTurn(ctx context.Context, work func(context.Context) error) (err error) {
	if !p.admitted.TryAcquire(1) {
		return errBusy
	}
	defer p.admitted.Release(1)
	if err := p.running.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.running.Release(1)
	// A websocket's jobs run outside net/http's own recovery. The panic's value may quote the program.
	defer func() {
		if recover() != nil {
			p.log.Error("panic", "stack", string(debug.Stack()))
			err = errPanic
		}
	}()
	return work(ctx)
}

// headline is the innermost error up to its first colon. What follows one may be a compiler's output,
// which quotes the program.
func headline(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text, _, _ := strings.Cut(err.Error(), ":")
	return text
}
