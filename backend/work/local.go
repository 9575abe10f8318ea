package work

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/api"
	"cmend/backend/procs"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
)

const (
	checkTime  = 30 * time.Second // for one batch of checks; the sandbox gives up after 20 s, unless it is stuck
	startTime  = 10 * time.Second // that a job waits for clang's start, before it is refused
	cancelTime = 3 * time.Second  // for a child to stop a cancelled job
	idleTime   = 5 * time.Minute  // before a spare child goes
)

// Options describe one machine's work.
type Options struct {
	// Engine has a Compiler only if that is an installed one, which then judges in place of clang.
	Engine engine.Engine
	// ChildArgs are the arguments that make this program call Child. Without them there is no clang and no sandbox.
	ChildArgs []string
	// Workers is how many fixes go on at once. By default it is one for each CPU, and 8 at most.
	Workers int
	Log     *slog.Logger
}

// Local does jobs on this machine. A fix is searched for in this process, where the networks can share a GPU, and
// only its checks go to a child. The other jobs go to a child whole.
type Local struct {
	options Options
	engines *engines
	// Programs have children of their own, so that none is in a fix's way. Either pool may be nil.
	checks, programs *procs.Pool
	lost             *prometheus.CounterVec
}

// NewLocal starts nothing.
func NewLocal(options Options) *Local {
	options.Workers = cmp.Or(options.Workers, min(runtime.GOMAXPROCS(0), 8))
	l := &Local{options: options, engines: &engines{base: options.Engine}}
	l.lost = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "cmend_child_restarts_total", Help: "Child processes that hung, crashed or outgrew their memory.",
	}, []string{"pool", "reason"})
	if options.ChildArgs == nil {
		return l
	}
	l.programs = l.newPool("programs", procs.Options{Max: l.Slots(Run) + l.Slots(Locate), Background: true})
	if options.Engine.Compiler == nil {
		l.checks = l.newPool("checks", procs.Options{Min: 1, Max: l.Slots(Fix)})
	}
	return l
}

func (l *Local) newPool(name string, o procs.Options) *procs.Pool {
	o.Args, o.Log = l.options.ChildArgs, l.options.Log.With("pool", name)
	o.Idle, o.Grace = idleTime, cancelTime
	o.Lost = func(why procs.Reason) { l.lost.WithLabelValues(name, string(why)).Inc() }
	for _, why := range []procs.Reason{procs.Crashed, procs.Hung, procs.Memory} {
		l.lost.WithLabelValues(name, string(why)) // a counter that starts at 1 shows no rise
	}
	return procs.New(o)
}

// Slots is how many jobs of a lane go on at once.
func (l *Local) Slots(lane Lane) int {
	if lane == Fix {
		return l.options.Workers
	}
	return max(l.options.Workers/2, 1)
}

// Collectors returns the metrics of the children.
func (l *Local) Collectors() []prometheus.Collector {
	all := []prometheus.Collector{l.lost}
	for name, pool := range map[string]*procs.Pool{"checks": l.checks, "programs": l.programs} {
		if pool != nil {
			all = append(all, prometheus.NewGaugeFunc(prometheus.GaugeOpts{
				Name: "cmend_children", Help: "Child processes that are ready or at work.", ConstLabels: prometheus.Labels{"pool": name},
			}, func() float64 { return float64(pool.Size()) }))
		}
	}
	return all
}

// Run keeps the children until ctx ends, and returns when they have gone.
func (l *Local) Run(ctx context.Context) {
	var pools sync.WaitGroup
	defer pools.Wait()
	if l.checks != nil {
		l.options.Log.Info("starting clang; the first start on a machine can take a minute")
		pools.Go(func() { l.checks.Run(ctx) })
	}
	// Until then a second child could find clang's machine code missing, and compile it too.
	if l.programs != nil && l.await(ctx) {
		l.programs.Run(ctx)
	}
}

// await returns true once the compiler is ready, or false if ctx ends first.
func (l *Local) await(ctx context.Context) bool {
	for l.checks != nil && l.checks.State() != nil {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// State returns the checker that judges a fix now, and how far the compiler is, as api.Health has them.
func (l *Local) State() (checker, compiler string) {
	if installed := l.options.Engine.Compiler; installed != nil {
		return installed.Name(), "ready"
	}
	if l.checks == nil {
		return "quick", "off"
	}
	switch err := l.checks.State(); {
	case errors.Is(err, procs.ErrStarting):
		return "quick", "starting"
	case err != nil:
		return "quick", "failed"
	}
	return pooledClang{}.Name(), "ready"
}

// Do does a job. The caller keeps to Slots.
func (l *Local) Do(ctx context.Context, job Job) Result {
	checker, compiler := l.State()
	result, err := l.do(ctx, job, compiler)
	if err != nil {
		result = Failure(err)
	}
	result.Checker = checker
	return result
}

func (l *Local) do(ctx context.Context, job Job, compiler string) (Result, error) {
	if job.Lane != Fix {
		if l.programs == nil || compiler == "failed" {
			return Result{}, api.ErrNoSandbox
		}
		patience, cancel := context.WithTimeoutCause(ctx, startTime, errStarting)
		defer cancel()
		if !l.await(patience) {
			return Result{}, context.Cause(patience)
		}
		return ask[Result](ctx, l.programs, errand{Job: &job})
	}
	with, err := l.engines.with(job.Model)
	if err != nil {
		return Result{}, err
	}
	if l.checks != nil && compiler == "ready" {
		with.Compiler = pooledClang{l.checks}
	}
	return compute(ctx, job, runner.Runner{Engine: with}), nil
}
