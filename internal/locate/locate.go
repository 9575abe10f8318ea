// Package locate finds the lines that make a program fail its tests, and a patch that passes them.
// Only counts bound its work, so one request always gets the same answer. docs/locate.md has the method.
package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/spectrum"
)

// Request is a program that compiles, and its tests.
type Request struct {
	Code    string
	Dialect source.Dialect
	Tests   []run.Test
	Compare run.Compare
	// Ranker, if there is one, ranks by coverage alone in place of the default ranking, and no patch is sought.
	Ranker spectrum.Ranker
}

// ErrNoTests is the answer to a request without tests.
var ErrNoTests = errors.New("there are no tests to run; give at least one input and the output that it should print")

// Locate runs the tests and ranks the lines. A program that cannot be built gives a *run.BuildError.
func Locate(ctx context.Context, builder *run.Builder, request Request) (Result, error) {
	if len(request.Tests) == 0 {
		return Result{}, ErrNoTests
	}
	if err := request.Compare.Check(); err != nil {
		return Result{}, err
	}
	program, err := builder.Build(ctx, request.Code, run.BuildOptions{Dialect: request.Dialect, Coverage: true})
	if err != nil {
		return Result{}, err
	}
	defer program.Close()
	result := Result{Lines: []Line{}, Notes: []string{}}
	matrix, lines := &spectrum.Matrix{}, source.NewLines(request.Code)
	for _, line := range program.Lines {
		span := lines.Line(line)
		matrix.Lines = append(matrix.Lines, spectrum.Line{Name: strconv.Itoa(line), Text: strings.TrimSpace(request.Code[span.Start:span.End])})
	}
	for _, test := range request.Tests {
		outcome, err := program.Test(ctx, test, request.Compare, run.Options{})
		if err != nil {
			return Result{}, err
		}
		row := spectrum.Test{Name: test.Name, Pass: outcome.Passed}
		for i, line := range program.Lines {
			if line < len(outcome.Counts) && outcome.Counts[line] > 0 {
				row.Covered = append(row.Covered, i)
			}
		}
		result.Tests, matrix.Tests = append(result.Tests, Test{test.Name, outcome}), append(matrix.Tests, row)
	}
	if !slices.ContainsFunc(result.Tests, func(t Test) bool { return !t.Passed }) {
		return result, nil
	}
	ranking, err := cmp.Or[spectrum.Ranker](request.Ranker, spectrum.Ochiai{}).Rank(ctx, matrix)
	if err != nil {
		return Result{}, err
	}
	counts := matrix.Counts()
	for _, i := range ranking.Order() {
		reason := fmt.Sprintf("It ran in %d failing and %d passing tests.", counts[i].Failed, counts[i].Passed)
		result.Lines = append(result.Lines, Line{Line: program.Lines[i], Score: ranking.Scores[i], Reason: reason})
	}
	if ranking.Caveat != "" {
		result.Notes = append(result.Notes, ranking.Caveat)
	}
	return result, nil
}
