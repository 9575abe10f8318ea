package main

import (
	"context"
	"errors"
	"fmt"

	"cmend/internal/engine"
)

// fatal ends a whole run, as it would be the same for every program.
type fatal struct{ error }

func isFatal(err error) bool {
	return errors.As(err, new(fatal))
}

// tier is the engine that the flags ask for. It puts off starting the compiler until a program needs it.
type tier struct {
	engine.Engine
	flags engineFlags
	stop  func()
}

func newTier(flags engineFlags) (*tier, error) {
	quick, err := flags.quickEngine()
	return &tier{Engine: quick, flags: flags, stop: func() {}}, err
}

// prepare makes the tier ready for request, unless the engine is going to refuse it.
func (t *tier) prepare(ctx context.Context, request engine.Request) error {
	if t.flags.Quick || t.Compiler != nil {
		return nil
	}
	if _, err := t.Passes(ctx, request); engine.Refused(err) {
		return err
	}
	compiler, stop, err := t.flags.startCompiler(ctx)
	if err != nil {
		return fatal{fmt.Errorf("cmend cannot start its compiler (--quick needs none): %w", err)}
	}
	t.Compiler, t.stop = compiler, stop
	return nil
}
