// Package locate finds the lines that make a program fail its tests, and a patch that passes them.
// Only counts bound its work, so one request always gets the same answer. docs/locate.md has the method.
package locate

import (
	"context"
	"errors"
	"fmt"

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
	evidence, err := Gather(ctx, builder, request)
	if err != nil {
		return Result{}, err
	}
	result := Result{Lines: []Line{}, Patch: evidence.Patch, Notes: append([]string{}, evidence.Notes...)}
	for i, test := range request.Tests {
		result.Tests = append(result.Tests, Test{test.Name, evidence.Shown[i]})
	}
	switch {
	case evidence.failed() == 0:
	case request.Ranker == nil:
		result.Lines = evidence.Rank(Learned())
	default:
		ranking, err := request.Ranker.Rank(ctx, evidence.Matrix())
		if err != nil {
			return Result{}, err
		}
		if result.Lines = evidence.bySpectrum(ranking); ranking.Caveat != "" {
			result.Notes = append(result.Notes, ranking.Caveat)
		}
	}
	return result, nil
}

// Evidence is all that running a program and its mutants showed. Ranking it runs nothing more.
type Evidence struct {
	Observation
	// Trials are of the student's own program.
	Trials []Trial
	Patch  *Patch
	// Followed are the lines of the changes that the search for a patch went on with, whether or not it found one.
	Followed []int
	Notes    []string
}

// Gather runs the tests and, for the default ranking, the mutants and the search for a patch.
func Gather(ctx context.Context, builder *run.Builder, request Request) (*Evidence, error) {
	if len(request.Tests) == 0 {
		return nil, ErrNoTests
	}
	if err := request.Compare.Check(); err != nil {
		return nil, err
	}
	lab := &lab{builder: builder}
	first, err := lab.observe(ctx, Observation{Code: request.Code, Dialect: request.Dialect, Tests: request.Tests, Compare: request.Compare}, request.Ranker == nil)
	if err != nil {
		return nil, err
	}
	evidence := &Evidence{Observation: *first}
	if first.Lucky {
		evidence.Notes = append(evidence.Notes, "Every test passes here, but only because variables that have no value yet happen to start at 0. "+
			"Elsewhere they may not, so the lines are ranked by runs in which they hold other numbers.")
	}
	if i := first.unendedTest(); i >= 0 {
		evidence.Notes = append(evidence.Notes, fmt.Sprintf("Test number %d fails only because its expected output has no line break at its end. "+
			"If that is a slip in the test, add one, or compare by `trim`.", i+1))
	}
	switch failed := first.failed(); {
	case failed == 0:
		evidence.Notes = append(evidence.Notes, "No test fails, so nothing shows whether any line is wrong. If one is, add a test that shows the mistake.")
		return evidence, nil
	case request.Ranker != nil:
		return evidence, nil
	case failed == len(first.Results) && !first.Lucky:
		evidence.Notes = append(evidence.Notes, "No test passes, so nothing shows which lines also run when the program is right. "+
			"The ranking rests on the output and on trying small changes.")
	}
	if evidence.Trials, err = lab.experiment(ctx, first, firstRound); err != nil {
		return nil, err
	}
	partial := lab.cut || lab.spent()
	lab.patience = first.patience()
	search := search{lab: lab, evidence: evidence}
	err = search.from(ctx, trail{Observation: first, original: first.tree().Lines}, evidence.Trials)
	if len(evidence.Trials) == 0 {
		evidence.Notes = append(evidence.Notes, "No changes to this program could be tried, so the ranking rests on its output and on the lines that ran.")
	} else if partial && evidence.Patch == nil {
		evidence.Notes = append(evidence.Notes, "This program is too large or too slow for every change to be tried, so the ranking is less sure.")
	}
	return evidence, err
}
