package run

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cmend/internal/run/ir"
	"cmend/internal/run/lower"
)

// The limits of a run. Sizes are in bytes.
const (
	DefaultFuel   = 200_000_000
	DefaultOutput = 1 << 20
	// MaxMemory is also the default. It is for the global variables and the heap together.
	MaxMemory = 256 << 20
	MaxOutput = 16 << 20
	MaxInput  = 16 << 20
	// Stack is as on Linux.
	Stack = 8 << 20
)

// ErrInput is what Run says of a standard input past MaxInput.
var ErrInput = fmt.Errorf("the input is larger than %d MiB, the most that a program can be given", MaxInput>>20)

// garbage is a large int in each half, a large long and double, and no valid pointer.
const garbage = 0x5e3c_7a19_4d6b_2f87

// Options set up one run. A limit left at zero takes its default.
type Options struct {
	// Variant is the value of the program's Variant.
	Variant int
	// Fuel is in steps, as Outcome.Fuel. Output and Memory are in bytes.
	Fuel           int64
	Output, Memory int
	// Garbage fills variables that have no value yet with a large number. Otherwise they start as 0.
	Garbage bool
	// Interactive stops a run that reads past its input, as Waiting. A run with more input goes the same way up to there.
	Interactive bool
}

// Program is ready to run. It is safe for concurrent use.
type Program struct {
	// Lines are the executable lines, in order. They need BuildOptions.Coverage.
	Lines []int
	text
	coverage bool
	lowered  *lower.Program
	module   Module
	// replaced is a function of the program's that is one of gccBuiltins, or nil.
	replaced *ir.Function
}

// settings is the start of a run's input, as in libc/runtime.h.
type settings struct {
	Variant, Fuel, Output, Memory, Stack, Garbage int64
	// Lenient, if 1, lets the program go a little outside its arrays, as Linux would.
	Lenient     int64
	Interactive int64
}

func (p *Program) settings(options Options) settings {
	s := settings{
		Variant: int64(options.Variant), Fuel: cmp.Or(max(options.Fuel, 0), DefaultFuel),
		Output: int64(min(cmp.Or(max(options.Output, 0), DefaultOutput), MaxOutput)),
		Memory: int64(min(cmp.Or(max(options.Memory, 0), MaxMemory), MaxMemory)) - p.lowered.DataSize,
		// Clearing the whole stack would cost more than most runs, so the first try has a small one.
		Stack: min(p.lowered.FrameSizes+64<<10, Stack),
	}
	if options.Garbage {
		s.Garbage = garbage
	}
	if options.Interactive {
		s.Interactive = 1
	}
	return s
}

// Run runs the program once, in a fresh instance. A crash is an outcome, not an error.
func (p *Program) Run(ctx context.Context, stdin string, options Options) (Outcome, error) {
	outcome, _, err := p.run(ctx, stdin, p.settings(options))
	return outcome, err
}

// run also says whether a lenient run could get further.
func (p *Program) run(ctx context.Context, stdin string, s settings) (_ Outcome, strayed bool, _ error) {
	if len(stdin) > MaxInput {
		return Outcome{}, false, ErrInput
	}
	if s.Memory < 0 {
		return p.outcome(report{ending: ending{Reason: tooMuchData}}, s), false, nil
	}
	input, _ := binary.Append(nil, binary.LittleEndian, s) // fails only for a type of no fixed size
	bytes, err := p.module.Run(ctx, append(input, stdin...))
	r := readReport(bytes)
	if errors.Is(err, ErrTime) {
		r.Reason = noTime
	} else if err != nil {
		return Outcome{}, false, err
	}
	if (r.Reason == overflow || r.Reason == badLength) && s.Stack < Stack {
		s.Stack = Stack
		return p.run(ctx, stdin, s)
	}
	outcome := p.outcome(r, s)
	return outcome, r.Reason == badIndex || r.Reason == stray && r.Values[3]>>28 >= namedTag, nil
}

// Test runs the program on a test. On Linux a program that goes just outside an array usually carries on, and may
// well pass. If it would, it passes here too, with a note in place of the crash.
func (p *Program) Test(ctx context.Context, test Test, compare Compare, options Options) (Result, error) {
	options.Output = cmp.Or(options.Output, max(DefaultOutput, 2*len(test.Stdout)))
	s := p.settings(options)
	strict, strayed, err := p.run(ctx, test.Stdin, s)
	if err != nil {
		return Result{}, err
	}
	result := judge(strict, test, compare)
	// What is printed stays printed, so a wrong line is beyond help.
	if !strayed || result.Difference != nil && strings.Contains(strict.Stdout[result.Difference.Offset:], "\n") {
		return result, nil
	}
	s.Lenient = 1
	lenient, _, err := p.run(ctx, test.Stdin, s)
	if second := judge(lenient, test, compare); second.Passed {
		sentence := strict.Crash.Sentence + " The output was right all the same, but that is luck."
		second.Notes = slices.Insert(second.Notes, 0, Note{Tolerated, strict.Crash.Line, sentence})
		return second, err
	}
	return result, err
}

func judge(outcome Outcome, test Test, compare Compare) Result {
	difference := compare.FirstDifference(outcome.Stdout, test.Stdout)
	return Result{outcome, difference == nil && outcome.Crash == nil, difference}
}

// Close frees the program's code. No run may be going on.
func (p *Program) Close() error {
	return p.module.Close()
}
