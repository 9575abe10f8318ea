package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"cmend/internal/deepfix"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
)

// outcome is what became of one program.
type outcome struct {
	task          string
	skipped       bool
	messages      []int            // the oracle's, at the start and after each fix
	before, after []syntax.Problem // the quick checker's errors, which have kinds
}

// remembering asks the compiler of each text once. It is for one goroutine.
type remembering struct {
	repair.Compiler
	verdicts map[string][][]source.Diagnostic
}

func (r remembering) Check(ctx context.Context, programs []string, dialect source.Dialect) (_ [][]source.Diagnostic, err error) {
	key := fmt.Sprintf("%q", programs)
	if r.verdicts[key] == nil {
		r.verdicts[key], err = r.Compiler.Check(ctx, programs, dialect)
	}
	return r.verdicts[key], err
}

func repairAll(ctx context.Context, system deepfix.System, compiler repair.Compiler, programs []corpus.Program) ([]outcome, error) {
	outcomes := make([]outcome, len(programs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, program := range programs {
		group.Go(func() (err error) {
			outcomes[i], err = repairOne(ctx, system, remembering{compiler, map[string][][]source.Diagnostic{}}, program)
			return err
		})
	}
	return outcomes, group.Wait()
}

func repairOne(ctx context.Context, system deepfix.System, compiler repair.Compiler, program corpus.Program) (outcome, error) {
	first := syntax.Check(program.Code, source.Dialect{})
	result, err := system.Repair(ctx, first, compiler)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{task: program.Task, skipped: result.Skipped != "", before: first.Errors, after: result.Program.Errors}
	for _, step := range append(result.Steps, repair.Step{Before: result.Program}) {
		errors, err := deepfix.Errors(ctx, step.Before, compiler)
		if err != nil {
			return outcome{}, err
		}
		o.messages = append(o.messages, len(errors))
	}
	return o, nil
}

// summary is the share of programs fixed fully and partly, and of messages resolved, after so many rounds.
func summary(outcomes []outcome, rounds int) string {
	var fully, partly, messages, left int
	for _, o := range outcomes {
		first, last := o.messages[0], o.messages[min(rounds, len(o.messages)-1)]
		fully, partly = fully+count(last == 0), partly+count(0 < last && last < first)
		messages, left = messages+first, left+last
	}
	return fmt.Sprintf("%.1f | %.1f | %.1f", percent(fully, len(outcomes)), percent(partly, len(outcomes)), percent(messages-left, messages))
}

func byRound(w io.Writer, outcomes []outcome) {
	skipped := 0
	for _, o := range outcomes {
		skipped += count(o.skipped)
	}
	fmt.Fprintf(w, "\n%d programs, of which %d were skipped by one network or both.\n", len(outcomes), skipped)
	header(w, "After round", "Fixed fully", "Fixed partly", "Messages resolved")
	for round := 1; round <= deepfix.Rounds; round++ {
		fmt.Fprintf(w, "| %d | %s |\n", round, summary(outcomes, round))
	}
}

func byKind(w io.Writer, outcomes []outcome) {
	const shown = 10
	before, after := map[string]int{}, map[string]int{}
	add := func(counts map[string]int, problems []syntax.Problem) {
		for _, p := range problems {
			if p.Kind == syntax.Expected {
				p.Kind += source.Kind(" `" + p.Name + "`")
			}
			counts[string(p.Kind)]++
		}
	}
	for _, o := range outcomes {
		add(before, o.before)
		add(after, o.after)
	}
	kinds := slices.SortedFunc(maps.Keys(before), func(a, b string) int { return cmp.Or(before[b]-before[a], cmp.Compare(a, b)) })
	header(w, "Kind of error", "Before", "After", "Resolved")
	for _, kind := range kinds[:min(len(kinds), shown)] {
		fmt.Fprintf(w, "| %s | %d | %d | %.1f |\n", kind, before[kind], after[kind], percent(before[kind]-after[kind], before[kind]))
	}
}

func byTask(w io.Writer, outcomes []outcome) {
	tasks := map[string][]outcome{}
	for _, o := range outcomes {
		tasks[o.task] = append(tasks[o.task], o)
	}
	header(w, "Task", "Programs", "Fixed fully", "Fixed partly", "Messages resolved")
	for _, task := range slices.Sorted(maps.Keys(tasks)) {
		fmt.Fprintf(w, "| %s | %d | %s |\n", task, len(tasks[task]), summary(tasks[task], deepfix.Rounds))
	}
}
