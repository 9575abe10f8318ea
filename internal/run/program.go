package run

import "context"

// Options set up one run. A limit left at zero takes its default.
type Options struct {
	// Variant is the value of the program's Variant.
	Variant int
	// Fuel is in steps, as Outcome.Fuel. Output and Memory are in bytes.
	Fuel           int64
	Output, Memory int
	// Garbage fills variables that have no value yet with a large number. Otherwise they start as 0.
	Garbage bool
}

// Program is ready to run. It is safe for concurrent use.
type Program struct {
	// Lines are the executable lines, in order. They need BuildOptions.Coverage.
	Lines  []int
	module Module
}

// Run runs the program once, in a fresh instance. A crash is an outcome, not an error.
func (p *Program) Run(ctx context.Context, stdin string, options Options) (Outcome, error) {
	_, err := p.module.Run(ctx, []byte(stdin))
	return Outcome{}, err
}

// Test runs the program on a test.
func (p *Program) Test(ctx context.Context, test Test, compare Compare, options Options) (Result, error) {
	outcome, err := p.Run(ctx, test.Stdin, options)
	difference := compare.FirstDifference(outcome.Stdout, test.Stdout)
	return Result{outcome, difference == nil && outcome.Crash == nil, difference}, err
}

// Close frees the program's code. No run may be going on.
func (p *Program) Close() error {
	return p.module.Close()
}
