package backend

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"cmend/backend/api"
	"cmend/internal/engine"
	"cmend/internal/source"
)

var (
	errBusy    = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is busy; try again in a moment."}
	errTimeout = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server ran out of time on this program."}
	errPanic   = errors.New("the engine panicked")
)

// tier is the best engine that the server has at one moment.
type tier struct {
	engine   engine.Engine
	checker  string
	compiler string // "starting", "ready", "failed", "off" or "forbidden"
}

// repairs runs the engine for every route, within the server's limits.
type repairs struct {
	tier     atomic.Pointer[tier]
	dialect  source.Dialect
	admitted *semaphore.Weighted // running or waiting
	running  *semaphore.Weighted
	timeout  time.Duration
	metrics  *metrics
	log      *slog.Logger
}

func newRepairs(config Config, limits limits, metrics *metrics) *repairs {
	r := &repairs{
		dialect:  config.Dialect,
		admitted: semaphore.NewWeighted(int64(limits.running + limits.waiting)),
		running:  semaphore.NewWeighted(int64(limits.running)),
		timeout:  limits.repair,
		metrics:  metrics,
		log:      config.Log,
	}
	quick := tier{engine: engine.Engine{Proposer: config.Proposer}, checker: "quick", compiler: "starting"}
	if config.ForbidCode {
		quick.compiler = "forbidden"
	} else if config.StartCompiler == nil {
		quick.compiler = "off"
	}
	r.tier.Store(&quick)
	return r
}

// startCompiler moves the server from the quick tier to the full one.
func (r *repairs) startCompiler(ctx context.Context, start func(context.Context) (engine.Compiler, error)) {
	began := time.Now()
	next := *r.tier.Load()
	compiler, err := start(ctx)
	switch {
	case ctx.Err() != nil:
		return
	case err != nil:
		next.compiler = "failed"
		r.log.Error("the compiler did not start, so the quick tier answers", "error", err)
	default:
		next.engine.Compiler, next.checker, next.compiler = compiler, compiler.Name(), "ready"
		r.log.Info("the compiler is ready", "checker", next.checker, "after", time.Since(began).Round(time.Millisecond))
	}
	r.tier.Store(&next)
}

func (r *repairs) state() (checker, compiler string) {
	tier := r.tier.Load()
	return tier.checker, tier.compiler
}

func (r *repairs) fix(ctx context.Context, request api.Request) (any, error) {
	program, err := request.Program(engine.Request{Dialect: r.dialect})
	if err != nil {
		return nil, err
	}
	began := time.Now()
	tier := r.tier.Load()
	ctx, cancel := context.WithTimeoutCause(ctx, r.timeout, errTimeout)
	defer cancel()

	answer, err := r.run(ctx, tier.engine, program)
	outcome := string(answer.Status)
	switch {
	case err == nil:
	case engine.Refused(err):
		outcome = "refused"
	case errors.Is(err, errBusy):
		outcome = "busy"
	case errors.Is(context.Cause(ctx), errTimeout):
		outcome, err = "timeout", errTimeout
	case ctx.Err() != nil:
		outcome = "cancelled"
	default:
		outcome = "failed"
		r.log.Error("a repair failed", "checker", tier.checker, "error", headline(err))
	}
	took := time.Since(began)
	r.metrics.repairs.WithLabelValues(tier.checker, outcome).Inc()
	r.metrics.repairSeconds.WithLabelValues(tier.checker).Observe(took.Seconds())
	r.log.Info("repair", "checker", tier.checker, "outcome", outcome, "bytes", len(program.Code), "took", took.Round(time.Millisecond))
	return answer, err
}

func (r *repairs) run(ctx context.Context, with engine.Engine, program engine.Request) (answer engine.Answer, err error) {
	if !r.admitted.TryAcquire(1) {
		return engine.Answer{}, errBusy
	}
	defer r.admitted.Release(1)
	if err := r.running.Acquire(ctx, 1); err != nil {
		return engine.Answer{}, err
	}
	defer r.running.Release(1)
	// A websocket's repairs run outside net/http's own recovery. The panic's value may quote the program.
	defer func() {
		if recover() != nil {
			r.log.Error("panic", "stack", string(debug.Stack()))
			err = errPanic
		}
	}()
	return with.Fix(ctx, program)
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
