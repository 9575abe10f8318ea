package locate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"cmend/internal/align"
	"cmend/internal/mutate"
	"cmend/internal/run"
)

// The bounds on the work for one request.
const (
	firstRound = 400        // mutants of the student's program
	laterRound = 200        // mutants of a program that is partly patched
	maxRuns    = 6000       // runs of mutants, in all rounds
	maxFuel    = 60_000_000 // steps of those runs
	maxTried   = 12         // tests that a mutant is run on
	screened   = 2          // failing tests on which it must show promise, to be run on the rest
	spareFuel  = 5000       // steps that a mutant may take beyond a few times the program's own
	maxBuilds  = 3          // tries at a module of mutants that clang takes
	crashCost  = 6          // what a crash adds to an output's distance
)

// lab runs programs, and keeps count.
type lab struct {
	builder *run.Builder
	runs    int
	fuel    int64
	// cut says that a program had more mutants than were made.
	cut bool
	// patience is the fuel of a clean build's run, or 0 for the default.
	patience int64
}

func (l *lab) spent() bool { return l.runs >= maxRuns || l.fuel >= maxFuel }

// Trial is what a mutant did.
type Trial struct {
	mutate.Mutant
	// Gained has a bit for each failing test that it passes, by its place among those tried. Lost counts the passing ones that it fails.
	Gained uint16
	Lost   int
	// Failing and Passing are how many tests of each sort were on trial. A mutant that showed no promise skipped most.
	Failing, Passing int
	// Closer is how much of the failing tests' distance from the expected output it takes away, from -1 to 1.
	Closer float64
	// Matters says that it changed some failing test's output.
	Matters bool
	// Strays says that it passed some test while going outside an array.
	Strays bool
}

// bench is a module of mutants, and the tests on trial.
type bench struct {
	*lab
	*Observation
	program *run.Program
	tests   []benchTest // the failing ones first
	failing int
	steps   int64 // the fuel of one run
}

type benchTest struct {
	index     int
	expected  align.Text
	output    string
	distance  int
	distances map[string]int // of the outputs seen so far
}

// experiment tries up to limit mutants of a program.
func (l *lab) experiment(ctx context.Context, o *Observation, limit int) (trials []Trial, err error) {
	mutants := mutate.Generate(o.tree(), o.failures(), o.weights(), limit)
	l.cut = len(mutants) == limit
	schema, program, err := l.build(ctx, o, mutants)
	if program == nil {
		return nil, err
	}
	defer program.Close()
	b := newBench(l, o, program)
	if own, err := b.run(ctx, &b.tests[0], 0); err != nil || own.Crash == nil && clip(own.Stdout, o.Tests[b.tests[0].index]) != b.tests[0].output {
		return nil, err // a macro has made the module differ from the program
	}
	variants := make([]int, len(schema.Mutants))
	for i := range variants {
		variants[i] = i + 1
	}
	slices.SortStableFunc(variants, func(a, b int) int {
		return cmp.Compare(schema.Mutants[b-1].Kind.Prior(), schema.Mutants[a-1].Kind.Prior())
	})
	for _, variant := range variants {
		if l.spent() {
			break
		}
		trial, err := b.try(ctx, schema.Mutants[variant-1], variant)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

// build makes one program of the mutants, less any that clang refuses. It returns none if that fails.
func (l *lab) build(ctx context.Context, o *Observation, mutants []mutate.Mutant) (*mutate.Schema, *run.Program, error) {
	for range maxBuilds {
		schema := mutate.NewSchema(o.tree(), mutants)
		if len(schema.Mutants) == 0 {
			break
		}
		program, err := l.builder.Build(ctx, schema.Code, run.BuildOptions{Dialect: o.Dialect})
		refusal := new(run.BuildError)
		if !errors.As(err, &refusal) {
			return schema, program, err
		}
		mutants = schema.Avoiding(refusal.Line)
	}
	return nil, nil, nil
}

func newBench(l *lab, o *Observation, program *run.Program) *bench {
	b := &bench{lab: l, Observation: o, program: program}
	var failing, passing []benchTest
	for i, result := range o.Results {
		if test := (benchTest{index: i}); result.Passed {
			passing = append(passing, test)
		} else {
			failing = append(failing, test)
		}
	}
	// The second failing test should be unlike the first, since the two decide which mutants go on.
	if other := slices.IndexFunc(failing, func(t benchTest) bool { return !sameLines(o.Results[t.index], o.Results[failing[0].index]) }); other > 0 {
		failing[1], failing[other] = failing[other], failing[1]
	}
	b.failing = min(len(failing), max(maxTried-len(passing), maxTried*2/3))
	b.tests = slices.Concat(failing[:b.failing], passing[:min(len(passing), maxTried-b.failing)])
	for i := range b.tests {
		t := &b.tests[i]
		result, test := o.Results[t.index], o.Tests[t.index]
		t.expected, t.output, t.distances = o.split(test.Stdout), clip(result.Stdout, test), map[string]int{}
		if t.distance = b.distance(t, result); result.Crash == nil {
			b.steps = max(b.steps, result.Fuel)
		}
		b.steps = max(b.steps, int64(10*(len(test.Stdin)+len(test.Stdout))))
	}
	b.steps = 3*b.steps + spareFuel
	return b
}

func sameLines(a, b run.Result) bool {
	return slices.EqualFunc(a.Counts, b.Counts, func(x, y int64) bool { return x > 0 == (y > 0) })
}

func (b *bench) run(ctx context.Context, t *benchTest, variant int) (run.Result, error) {
	test := b.Tests[t.index]
	options := run.Options{Variant: variant, Fuel: b.steps, Output: outputLimit(test), Garbage: b.Lucky}
	if crash := b.Results[t.index].Crash; crash != nil && crash.Kind == run.OutOfMemory {
		options.Memory = run.MaxMemory / 32 // most mutants will use it all up too, which takes long
	}
	result, err := b.program.Test(ctx, test, b.Compare, options)
	b.runs, b.fuel = b.runs+1, b.fuel+result.Fuel
	return result, err
}

func (b *bench) distance(t *benchTest, result run.Result) int {
	output := clip(result.Stdout, b.Tests[t.index])
	distance, known := t.distances[output]
	if !known {
		distance = align.Distance(b.split(output), t.expected)
		t.distances[output] = distance
	}
	if result.Crash != nil {
		distance += crashCost
	}
	return distance
}

func (b *bench) try(ctx context.Context, mutant mutate.Mutant, variant int) (Trial, error) {
	trial := Trial{Mutant: mutant, Failing: b.failing, Passing: len(b.tests) - b.failing}
	reach, tried, promising := mutant.Reach(b.tree()), 0, false
	for i := range b.tests {
		t := &b.tests[i]
		if !promising && (tried == screened || i == b.failing) {
			break
		}
		if !b.reaches(t.index, reach) {
			continue
		}
		result, err := b.run(ctx, t, variant)
		if err != nil {
			return trial, err
		}
		trial.Strays = trial.Strays || strayedAt(result) > 0
		if tried++; i >= b.failing {
			if !result.Passed {
				trial.Lost++
			}
			continue
		}
		distance := b.distance(t, result)
		if result.Passed {
			trial.Gained |= 1 << i
		}
		trial.Closer += float64(t.distance-distance) / float64(max(t.distance, distance, 1)*b.failing)
		trial.Matters = trial.Matters || clip(result.Stdout, b.Tests[t.index]) != t.output
		promising = promising || result.Passed || distance < t.distance
		if !promising && (result.Crash != nil && b.Results[t.index].Crash == nil || distance > 2*t.distance+crashCost) {
			break
		}
	}
	return trial, nil
}
