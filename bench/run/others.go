package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"cmend/internal/run"
	"cmend/training/faults"
)

// anyTask is the input of a program whose task has no tests.
var anyTask = []run.Test{{Name: "numbers", Stdin: "3\n2 5 1\n4 7 6\n9 8 3\n" + strings.Repeat("1 2 3 4 5 6 7 8 9 0\n", 20)}}

// compareOthers runs n programs, evenly spread, here and as gcc builds them. Each gets three inputs of its task.
func compareOthers(ctx context.Context, builder *run.Builder, cases, programs []faults.Fault, n int) error {
	inputs := map[string][]run.Test{}
	for _, f := range cases {
		inputs[f.Task] = f.Tests[:min(len(f.Tests), 3)]
	}
	counts, total := map[likeness]int{}, 0
	for i := range min(n, len(programs)) {
		f := programs[i*len(programs)/min(n, len(programs))]
		if f.Tests = inputs[f.Task]; f.Tests == nil {
			f.Tests = anyTask
		}
		binary, err := buildNatively(ctx, f.Code)
		if err != nil {
			continue // some of these programs do not compile
		}
		like, err := compareOne(ctx, builder, f, binary)
		if err = errors.Join(err, binary.remove()); err != nil {
			return fmt.Errorf("%s: %w", f.ID, err)
		}
		counts[like]++
		total++
	}
	share("programs that do as gcc's build does", counts[alike], total)
	share("  or differ, with a stop or a note that names a reason", counts[explained], total)
	share("  or differ without one", counts[unexplained], total)
	share("  or cannot run in the sandbox", counts[unable], total)
	return nil
}

// likeness goes from best to worst.
type likeness int

const (
	alike likeness = iota
	explained
	unexplained
	unable
)

func compareOne(ctx context.Context, builder *run.Builder, f faults.Fault, binary native) (worst likeness, _ error) {
	program, err := builder.Build(ctx, f.Code, run.BuildOptions{Coverage: true})
	if problem, ok := errors.AsType[*run.BuildError](err); ok {
		fmt.Fprintln(os.Stderr, f.ID, problem)
		return unable, nil
	} else if err != nil {
		return 0, err
	}
	defer program.Close()
	for _, test := range f.Tests {
		var ended bool
		if test.Stdout, ended, err = binary.run(ctx, test.Stdin); err != nil {
			return 0, err
		}
		r, err := program.Test(ctx, test, run.Exact, run.Options{})
		like := unexplained
		switch {
		case err != nil:
			return 0, err
		case r.Crash != nil && r.Crash.Kind == run.Unsupported:
			like = unable
		case ended && r.Passed || !ended && r.Crash != nil:
			continue
		case r.Crash != nil || len(r.Notes) > 0:
			like = explained
		}
		fmt.Fprintf(os.Stderr, "%s, %s: %+v %+v %+v\n", f.ID, test.Name, r.Crash, r.Notes, r.Difference)
		worst = max(worst, like)
	}
	return worst, nil
}
