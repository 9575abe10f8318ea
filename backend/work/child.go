package work

import (
	"context"
	"errors"

	"cmend/backend/procs"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// childMemory is the bytes that a job may add to a child. It is above the sandbox's limits, which give better messages.
const childMemory = 1 << 30

// errand is what a child is sent: a whole job, or else programs to check.
type errand struct {
	Job      *Job
	Programs []string
	Dialect  source.Dialect
}

type verdicts struct {
	Diagnostics [][]source.Diagnostic
	Failure     string
}

// Child is the main function of Local's child processes. load returns the engine that repairs a program which is to
// run. If that has no compiler, it gets the sandbox's.
func Child(load func() (engine.Engine, error)) error {
	return procs.Serve(childMemory, func() (procs.Handler, error) {
		base, err := load()
		if err != nil {
			return nil, err
		}
		box, err := sandbox.Clang(context.Background(), sandbox.Options{Links: syntax.Links, Limits: sandbox.Limits{Parallel: 1}})
		if err != nil {
			return nil, err
		}
		if base.Compiler == nil {
			base.Compiler = box
		}
		return child{box, &engines{base: base}}.handle, nil
	})
}

type child struct {
	box     *sandbox.Checker
	engines *engines
}

func (c child) handle(ctx context.Context, message []byte) []byte {
	asked, err := decode[errand](message)
	if err != nil {
		panic(err) // the parent is this same program
	}
	if asked.Job == nil {
		found, err := c.box.Check(ctx, asked.Programs, asked.Dialect)
		if err != nil {
			return encode(verdicts{Failure: headline(err)})
		}
		return encode(verdicts{Diagnostics: found})
	}
	with, err := c.engines.with(asked.Job.Model)
	if err != nil {
		return encode(Failure(err))
	}
	return encode(compute(ctx, *asked.Job, runner.Runner{Engine: with, Builder: c.box.Builder}))
}

func ask[T any](ctx context.Context, pool *procs.Pool, asked errand) (answer T, err error) {
	message, err := pool.Do(ctx, encode(asked))
	if err != nil {
		return answer, err
	}
	return decode[T](message)
}

// pooledClang is an engine.Compiler whose checks happen in children.
type pooledClang struct{ pool *procs.Pool }

func (pooledClang) Name() string { return "clang" }

func (c pooledClang) Check(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, checkTime, ErrTimeout)
	defer cancel()
	found, err := ask[verdicts](ctx, c.pool, errand{Programs: programs, Dialect: dialect})
	if found.Failure != "" {
		err = errors.New(found.Failure)
	} else if errors.Is(err, procs.ErrStart) { // the quick tier answers the next try
		err = ErrBusy
	}
	return found.Diagnostics, err
}
