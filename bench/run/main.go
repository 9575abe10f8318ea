// Command run measures how well the sandbox stands in for Linux, and what it costs beside gcc.
//
//	go run ./bench/run [-fixed | -others PROGRAMS.jsonl.gz [-n N]] FAULTS.jsonl.gz
//
// Each case has a student's faulty program, the student's fixed one, and tests. What goes wrong is listed on
// standard error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/training/faults"
)

// tally holds counts of cases, but for tests and agreed, and every time that was taken.
type tally struct {
	cases, fixed, tolerated, failing, failingOrUnset, tests, agreed int
	build, test, gccBuild, gccTest                                  []time.Duration
}

func main() {
	fixedOnly := flag.Bool("fixed", false, "only run the fixed programs, which needs no gcc")
	others := flag.String("others", "", "run a sample of the programs in this `file` here and with gcc, on the inputs of FAULTS")
	sample := flag.Int("n", 1000, "the size of that sample")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: run [-fixed | -others PROGRAMS.jsonl.gz [-n N]] FAULTS.jsonl.gz")
		os.Exit(2)
	}
	if err := measure(context.Background(), flag.Arg(0), *fixedOnly, *others, *sample); err != nil {
		fmt.Fprintln(os.Stderr, "run:", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context, path string, fixedOnly bool, others string, sample int) error {
	cases, err := faults.Read(path)
	if err != nil {
		return err
	}
	box, err := sandbox.Clang(ctx, sandbox.Options{})
	if err != nil {
		return err
	}
	defer box.Close()
	if others != "" {
		programs, err := faults.Read(others)
		if err != nil {
			return err
		}
		return compareOthers(ctx, box.Builder, cases, programs, sample)
	}
	t := tally{cases: len(cases)}
	for _, f := range cases {
		if err = t.addFixed(ctx, box.Builder, f); err == nil && !fixedOnly {
			err = t.addFaulty(ctx, box.Builder, f)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.ID, err)
		}
	}
	t.print()
	return nil
}

func share(what string, n, of int) {
	fmt.Printf("%-64s %5d of %5d  %5.1f%%\n", what, n, of, 100*float64(n)/float64(of))
}

func (t *tally) print() {
	share("fixed programs that pass every test", t.fixed, t.cases)
	share("  of which go outside an array", t.tolerated, t.cases)
	if t.tests == 0 {
		return
	}
	share("faulty programs that fail a test", t.failing, t.cases)
	share("  or fail one with garbage in their unset variables", t.failingOrUnset, t.cases)
	share("their tests with the verdict of gcc's build", t.agreed, t.tests)
	ratio := func(what string, ours, gcc []time.Duration) {
		fmt.Printf("median %s: %v, gcc %v, %.2f of gcc's\n", what, median(ours), median(gcc), median(ours).Seconds()/median(gcc).Seconds())
	}
	ratio("build", t.build, t.gccBuild)
	ratio("test", t.test, t.gccTest)
}

func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Microsecond)
}

// results returns none for a program that does not build.
func (t *tally) results(ctx context.Context, builder *run.Builder, code string, f faults.Fault, options run.Options) ([]run.Result, error) {
	start := time.Now()
	program, err := builder.Build(ctx, code, run.BuildOptions{Coverage: true})
	if problem, ok := errors.AsType[*run.BuildError](err); ok {
		fmt.Fprintln(os.Stderr, f.ID, problem)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer program.Close()
	t.build = append(t.build, time.Since(start))
	results := make([]run.Result, len(f.Tests))
	for i, test := range f.Tests {
		start = time.Now()
		if results[i], err = program.Test(ctx, test, f.Compare, options); err != nil {
			return nil, err
		}
		t.test = append(t.test, time.Since(start))
	}
	return results, nil
}

func failed(r run.Result) bool { return !r.Passed }

func (t *tally) addFixed(ctx context.Context, builder *run.Builder, f faults.Fault) error {
	results, err := t.results(ctx, builder, f.Fixed, f, run.Options{})
	if i := slices.IndexFunc(results, failed); i >= 0 {
		fmt.Fprintf(os.Stderr, "%s, fixed, fails %s: %+v %+v %+v\n", f.ID, f.Tests[i].Name, results[i].Crash, results[i].Difference, results[i].Notes)
	} else if results != nil {
		t.fixed++
		if slices.ContainsFunc(results, func(r run.Result) bool { return len(r.Notes) > 0 && r.Notes[0].Kind == run.Tolerated }) {
			t.tolerated++
		}
	}
	return err
}

func (t *tally) addFaulty(ctx context.Context, builder *run.Builder, f faults.Fault) error {
	results, err := t.results(ctx, builder, f.Code, f, run.Options{})
	if err != nil {
		return err
	}
	passed, err := t.gccVerdicts(ctx, f)
	if err != nil {
		return err
	}
	t.tests += len(f.Tests)
	for i, r := range results {
		if r.Passed == passed[i] {
			t.agreed++
		} else {
			fmt.Fprintf(os.Stderr, "%s, faulty, %s passes here: %v; %+v %+v\n", f.ID, f.Tests[i].Name, r.Passed, r.Crash, r.Notes)
		}
	}
	if slices.ContainsFunc(results, failed) {
		t.failing++
	} else {
		results, err = t.results(ctx, builder, f.Code, f, run.Options{Garbage: true})
	}
	if slices.ContainsFunc(results, failed) {
		t.failingOrUnset++
	}
	return err
}
