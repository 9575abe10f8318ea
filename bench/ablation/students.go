package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/spectrum"
	"cmend/internal/syntax"
	"cmend/training/faults"
)

// recorder takes the matrix that locate hands to a method, which it does only if a test fails.
type recorder struct{ matrix *spectrum.Matrix }

func (r *recorder) Rank(ctx context.Context, m *spectrum.Matrix) (spectrum.Ranking, error) {
	r.matrix = m
	return spectrum.Ochiai{}.Rank(ctx, m)
}

func (o options) students(ctx context.Context, scorer scorer, report io.Writer) error {
	programs, err := faults.Read(filepath.Join(o.Data, "faults", o.Split+".jsonl.gz"))
	if err != nil {
		return err
	}
	box, err := sandbox.Clang(ctx, sandbox.Options{Links: syntax.Links})
	if err != nil {
		return err
	}
	defer box.Close()

	table := newSplit()
	var notFailing, notExecutable int
	for i, p := range programs {
		var r recorder
		_, err := locate.Locate(ctx, box.Builder, locate.Request{Code: p.Code, Tests: p.Tests, Compare: p.Compare, Ranker: &r})
		if _, unbuilt := errors.AsType[*run.BuildError](err); err != nil && !unbuilt {
			return fmt.Errorf("%s: %w", p.ID, err)
		}
		if r.matrix == nil {
			notFailing++
			continue
		}
		var faulty []int
		for index, line := range r.matrix.Lines {
			if number, _ := strconv.Atoi(line.Name); slices.Contains(p.FaultyLines, number) {
				faulty = append(faulty, index)
			}
		}
		if len(faulty) == 0 {
			notExecutable++
			continue
		}
		scores, err := scorer.score(ctx, r.matrix)
		if err != nil {
			return fmt.Errorf("%s: %w", p.ID, err)
		}
		table.add(p, r.matrix, scores, faulty)
		fmt.Fprintf(os.Stderr, "%d/%d %s %.1f\n", i+1, len(programs), p.ID, scores.outcome(faulty))
	}
	printMeans(report, "faults/"+o.Split+", mean TopN%", table.groups...)
	fmt.Fprintf(report, "\nLeft out, of %d: %d that do not build or fail no test in the sandbox, and %d with no executable faulty line.\n",
		len(programs), notFailing, notExecutable)
	return writeCSV(filepath.Join(o.Out, "faults-"+o.Split+".csv"), table.groups...)
}
