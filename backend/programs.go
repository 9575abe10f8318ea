package backend

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"cmend/backend/api"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
)

var errStarting = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server's sandbox is still starting; try again in a moment."}

func (j *jobs) run(ctx context.Context, request api.Request) (any, error) {
	program, err := request.Program(engine.Request{Dialect: j.config.Dialect})
	if err != nil {
		return nil, err
	}
	var answer runner.RunAnswer
	err = j.inSandbox(ctx, "run", j.runs, program, func(ctx context.Context, with runner.Runner) (_ runner.Status, err error) {
		answer, err = with.Run(ctx, runner.RunRequest{Request: program, Stdin: request.Stdin})
		return answer.Status, err
	})
	return answer, err
}

func (j *jobs) locate(ctx context.Context, request api.Request) (any, error) {
	program, err := request.Program(engine.Request{Dialect: j.config.Dialect})
	if err != nil {
		return nil, err
	}
	asked := runner.LocateRequest{Request: program, Compare: cmp.Or(run.Compare(request.Compare), j.config.Compare)}
	for _, test := range request.Tests {
		if test.Stdout == nil {
			return nil, &api.Error{Status: http.StatusBadRequest, Message: `Each test must be JSON like {"name": "small", "stdin": "1 2", "stdout": "3"}.`}
		}
		asked.Tests = append(asked.Tests, run.Test{Name: test.Name, Stdin: test.Stdin, Stdout: *test.Stdout})
	}
	if request.Tests == nil {
		asked.Tests = j.config.Tests
	}
	if err := asked.Check(); err != nil {
		return nil, api.BadRequest(err)
	}
	var answer runner.LocateAnswer
	err = j.inSandbox(ctx, "locate", j.locates, program, func(ctx context.Context, with runner.Runner) (_ runner.Status, err error) {
		answer, err = with.Locate(ctx, asked)
		return answer.Status, err
	})
	return answer, err
}

// inSandbox does a job's work in its turn, and records how it went.
func (j *jobs) inSandbox(ctx context.Context, job string, turns *pool, program engine.Request,
	work func(context.Context, runner.Runner) (runner.Status, error),
) error {
	began := time.Now()
	var status runner.Status
	failure, err := turns.do(ctx, func(ctx context.Context) error {
		builder, err := j.sandbox.await(ctx)
		if err == nil {
			status, err = work(ctx, runner.Runner{Engine: j.tier.Load().engine, Builder: builder})
		}
		return err
	})
	outcome, took := cmp.Or(failure, string(status)), time.Since(began)
	j.metrics.runs.WithLabelValues(job, outcome).Inc()
	j.metrics.runSeconds.WithLabelValues(job).Observe(took.Seconds())
	j.config.Log.Info(job, "outcome", outcome, "bytes", len(program.Code), "took", took.Round(time.Millisecond))
	return err
}

// lazySandbox starts when it is first needed, so that a server with --cc spends nothing on it until then.
type lazySandbox struct {
	start    func() // returns at once
	patience time.Duration
	started  chan struct{}
	builder  *run.Builder // nil if there is none to be had
}

func newLazySandbox(config Config, patience time.Duration) *lazySandbox {
	s := &lazySandbox{patience: patience, started: make(chan struct{})}
	s.start = sync.OnceFunc(func() {
		go func() {
			defer close(s.started)
			if config.StartSandbox == nil {
				return
			}
			var err error
			if s.builder, err = config.StartSandbox(); err != nil {
				config.Log.Error("the sandbox did not start, so no program can run", "error", err)
			}
		}()
	})
	return s
}

func (s *lazySandbox) await(ctx context.Context) (*run.Builder, error) {
	s.start()
	select {
	case <-s.started:
	case <-time.After(s.patience):
		return nil, errStarting
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.builder == nil {
		return nil, api.ErrNoSandbox
	}
	return s.builder, nil
}
