// Package repair searches for the likeliest edits that make a program compile and keep the student's work.
package repair

import (
	"context"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Proposer ranks the edits that could mend an error.
type Proposer interface {
	// Propose returns at most limit edits, the likeliest first.
	Propose(o *outline.Outline, problem syntax.Problem, limit int) []propose.Proposal
	// Calibrated says that its costs are probabilities that a confidence can rest on. The best repair from a
	// proposer without them is always offered, and never sure.
	Calibrated() bool
}

// Compiler is a real compiler.
type Compiler interface {
	// Name is what an answer gives as its checker.
	Name() string
	// Check returns the errors of each program, in the order of its text; none if it compiles and links.
	Check(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error)
}

// Budget bounds a search by counts, so that it always gives the same answer.
type Budget struct {
	Checks    int // by the quick checker
	Proposals int // for one error
	Batches   int // sent to the compiler
}

// The budgets of the two tiers.
var (
	Quick = Budget{Checks: 300, Proposals: 24}
	Full  = Budget{Checks: 800, Proposals: 40, Batches: 4}
)

// Step is one edit of a repair.
type Step struct {
	// Before is the program that the edit was made on, and Problem its first error.
	Before  *syntax.Program
	Problem syntax.Problem
	Action  edit.Action
	Edits   []source.Edit
	// Proposed says that the edit is a proposer's, made at Token.
	Proposed bool
	Token    int
	// Belief is the probability that the student meant this, given the steps before it.
	Belief float64
	// Advances says that the step got past its error. One that does not is the first half of a fix.
	Advances bool
	// Repeats says that an earlier step made the same edit for the same error.
	Repeats bool
	// Sure says that cmend vouches for it.
	Sure bool
	// Rivals are, if it is not sure, the other likely ways past the same error, the likeliest first. They have no rivals of their own.
	Rivals []Step
	// Attention has the weight that each token of Before had for a network that chose the step, if it came with one.
	Attention []float32
}

// Repair is a program with some steps made.
type Repair struct {
	Program *syntax.Program
	Steps   []Step
	// Errors are what is still wrong.
	Errors []syntax.Problem
	// Confirmed says that Errors, or the lack of them, is the compiler's word.
	Confirmed bool
	// Difference is what clang objects to in a program that gcc accepts.
	Difference *source.Diagnostic
}

// Result is the best repair, and other complete ones, the likeliest first.
type Result struct {
	Repair
	Alternatives []string
	// Skipped is the code of the reason why a model did not read the program, if it did not.
	Skipped string
}

// Search repairs a program. The quick checker judges every step; compiler, unless it is nil, has the last word.
// second, unless it is nil, searches anew where proposer's best repair is not sure.
func Search(ctx context.Context, program *syntax.Program, proposer, second Proposer, compiler Compiler, budget Budget) (Result, error) {
	s := newSearch(program, proposer, budget)
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	if _, sure, _ := s.offer(); !sure && second != nil && len(program.Tokens) <= usualTokens {
		s = newSecondSearch(program, proposer, second, budget)
		if err := s.run(ctx); err != nil {
			return Result{}, err
		}
	}
	if compiler != nil {
		if err := s.confirm(ctx, compiler); err != nil {
			return Result{}, err
		}
	}
	return s.result(), nil
}

// Options returns every repair that the search finds with the quick checker, unranked. Unless second is nil,
// that is the second search.
func Options(ctx context.Context, program *syntax.Program, proposer, second Proposer, budget Budget) ([]Option, error) {
	s := newSearch(program, proposer, budget)
	if second != nil {
		s = newSecondSearch(program, proposer, second, budget)
	}
	err := s.run(ctx)
	return s.options(), err
}

// Judge returns a program's verdict with no edit made.
func Judge(ctx context.Context, program *syntax.Program, compiler Compiler) (Repair, error) {
	root := newState(program)
	if compiler != nil {
		if err := ask(ctx, compiler, []*state{root}); err != nil {
			return Repair{}, err
		}
	}
	return root.repair(true), nil
}
