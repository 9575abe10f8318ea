// Package runner is the part of the engine that runs programs. It stands apart so that the quick tier, which a
// browser loads on its first visit, carries none of the sandbox.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"cmend/internal/engine"
	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/spectrum"
	"cmend/internal/suite"
)

// ShownOutput is how many bytes of each output a LocateAnswer holds, as it may have a thousand tests.
const ShownOutput = 16 << 10

const byteOrderMark = "\ufeff"

// ErrTests is wrapped by what is wrong with a request's tests or input.
var ErrTests = errors.New("the tests cannot be used")

// Refused says whether err blames the input, as opposed to cmend or the machine.
func Refused(err error) bool {
	return engine.Refused(err) || errors.Is(err, ErrTests)
}

// RunRequest is a program and its input.
type RunRequest struct {
	engine.Request
	Stdin string `json:"stdin"`
}

// LocateRequest is a program and its tests.
type LocateRequest struct {
	engine.Request
	Tests   []run.Test  `json:"tests"`
	Compare run.Compare `json:"compare"`
}

// Runner is a plain value, safe for concurrent use.
type Runner struct {
	// Engine repairs what does not compile.
	Engine  engine.Engine
	Builder *run.Builder
	// Ranker, if there is one, takes the place of the default ranking and its patch.
	Ranker spectrum.Ranker
}

// Run runs a program as it is written, once.
func (r Runner) Run(ctx context.Context, request RunRequest) (RunAnswer, error) {
	if len(request.Stdin) > suite.MaxFile {
		return RunAnswer{}, fmt.Errorf("%w: the input is larger than %d kB", ErrTests, suite.MaxFile>>10)
	}
	var answer RunAnswer
	verdict, err := r.attempt(ctx, request.Request, func(code string) error {
		program, err := r.Builder.Build(ctx, code, run.BuildOptions{Dialect: request.Dialect, Coverage: true})
		if err != nil {
			return err
		}
		defer program.Close()
		outcome, err := program.Run(ctx, request.Stdin, run.Options{})
		outcome = Withhold(outcome, request.Dialect.Help)
		answer.Outcome = &outcome
		return err
	})
	verdict.Status = cmp.Or(verdict.Status, Ran)
	answer.Verdict = verdict
	return answer, err
}

// Locate runs a program's tests and ranks its lines. If it does not compile, its repair runs in its place.
func (r Runner) Locate(ctx context.Context, request LocateRequest) (LocateAnswer, error) {
	if err := request.Check(); err != nil {
		return LocateAnswer{}, err
	}
	var result locate.Result
	search := func(code string) (err error) {
		result, err = locate.Locate(ctx, r.Builder, locate.Request{
			Code: code, Dialect: request.Dialect, Tests: request.Tests, Compare: request.Compare, Ranker: r.Ranker,
		})
		return err
	}
	verdict, err := r.attempt(ctx, request.Request, search)
	if fix := verdict.Fix; fix != nil && fix.Status == engine.Fixed {
		repaired := request.Request
		repaired.Code = fix.Code
		verdict, err = r.attempt(ctx, repaired, search)
		verdict.Fix = fix
	}
	if err != nil {
		return LocateAnswer{}, err
	}
	return withhold(newOrigin(request.Code, verdict.Fix).answer(verdict, result)), nil
}

// Check refuses tests that cannot be used, without running any.
func (r LocateRequest) Check() error {
	if len(r.Tests) == 0 {
		return fmt.Errorf("%w: %w", ErrTests, locate.ErrNoTests)
	}
	if len(r.Tests) > suite.MaxTests {
		return fmt.Errorf("%w: there are %d, and cmend runs %d at most", ErrTests, len(r.Tests), suite.MaxTests)
	}
	for i, test := range r.Tests {
		if max(len(test.Stdin), len(test.Stdout)) > suite.MaxFile {
			return fmt.Errorf("%w: the input or output of test %d is larger than %d kB", ErrTests, i+1, suite.MaxFile>>10)
		}
	}
	if err := r.Compare.Check(); err != nil {
		return fmt.Errorf("%w: %w", ErrTests, err)
	}
	return nil
}

// attempt hands work the code if it compiles, and leaves the status empty if work succeeds. The quick checker
// is enough to let work start, since building asks clang anyway.
func (r Runner) attempt(ctx context.Context, request engine.Request, work func(code string) error) (Verdict, error) {
	verdict := Verdict{Help: cmp.Or(request.Dialect.Help, source.HelpFix)}
	likely, err := engine.Engine{}.Passes(ctx, request)
	if err != nil {
		return verdict, err
	}
	code := strings.TrimPrefix(request.Code, byteOrderMark)
	if likely {
		if err = work(code); !isBuildError(err) {
			return verdict, err
		}
	}
	fix, trouble := r.Engine.Fix(ctx, request)
	if trouble != nil {
		return verdict, trouble
	}
	if fix.Status != engine.OK {
		verdict.Status, verdict.Fix = DoesNotCompile, &fix
		return verdict, nil
	}
	if !likely {
		err = work(code)
	}
	if isBuildError(err) {
		verdict.Status, verdict.Message, err = CannotRun, err.Error(), nil
	}
	return verdict, err
}

func isBuildError(err error) bool {
	var problem *run.BuildError
	return errors.As(err, &problem)
}
