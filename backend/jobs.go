package backend

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"cmend/backend/api"
	"cmend/internal/engine"
)

// tier is the best engine that the server has at one moment.
type tier struct {
	engine   engine.Engine
	checker  string
	compiler string // "starting", "ready", "failed", "off" or "forbidden"
}

// jobs runs the engine for every route, within the server's limits.
type jobs struct {
	tier                 atomic.Pointer[tier]
	config               Config
	sandbox              *lazySandbox
	fixes, runs, locates *pool
	metrics              *metrics
}

func newJobs(config Config, limits limits, metrics *metrics) *jobs {
	j := &jobs{
		config:  config,
		fixes:   newPool(limits.fix, config.Log),
		runs:    newPool(limits.run, config.Log),
		locates: newPool(limits.locate, config.Log),
		sandbox: newLazySandbox(config, limits.starting),
		metrics: metrics,
	}
	quick := tier{engine: engine.Engine{Proposer: config.Proposer, Second: config.Second, Alone: config.Alone}, checker: "quick", compiler: "starting"}
	if config.ForbidCode {
		quick.compiler = "forbidden"
	} else if config.StartCompiler == nil {
		quick.compiler = "off"
	}
	j.tier.Store(&quick)
	return j
}

// byName names each job as its route and its type of message do.
func (j *jobs) byName() map[string]api.Job {
	return map[string]api.Job{"fix": j.fix, "run": j.run, "locate": j.locate}
}

// startCompiler moves the server from the quick tier to the full one.
func (j *jobs) startCompiler(ctx context.Context) {
	began := time.Now()
	next := *j.tier.Load()
	compiler, err := j.config.StartCompiler(ctx)
	switch {
	case ctx.Err() != nil:
		return
	case err != nil:
		next.compiler = "failed"
		j.config.Log.Error("the compiler did not start, so the quick tier answers", "error", err)
	default:
		next.engine.Compiler, next.checker, next.compiler = compiler, compiler.Name(), "ready"
		j.config.Log.Info("the compiler is ready", "checker", next.checker, "after", time.Since(began).Round(time.Millisecond))
	}
	j.tier.Store(&next)
}

func (j *jobs) state() (checker, compiler string) {
	tier := j.tier.Load()
	return tier.checker, tier.compiler
}

func (j *jobs) fix(ctx context.Context, request api.Request) (any, error) {
	program, err := request.Program(engine.Request{Dialect: j.config.Dialect})
	if err != nil {
		return nil, err
	}
	began, tier := time.Now(), j.tier.Load()
	var answer engine.Answer
	failure, err := j.fixes.do(ctx, func(ctx context.Context) (err error) {
		answer, err = tier.engine.Fix(ctx, program)
		return err
	})
	outcome, took := cmp.Or(failure, string(answer.Status)), time.Since(began)
	j.metrics.repairs.WithLabelValues(tier.checker, outcome).Inc()
	j.metrics.repairSeconds.WithLabelValues(tier.checker).Observe(took.Seconds())
	j.config.Log.Info("repair", "checker", tier.checker, "outcome", outcome, "bytes", len(program.Code), "took", took.Round(time.Millisecond))
	return answer, err
}
