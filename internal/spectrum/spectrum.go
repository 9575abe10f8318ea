// Package spectrum holds which lines each test ran, and ranks the lines from that alone.
package spectrum

import (
	"cmp"
	"context"
	"slices"
)

// Line is a statement that a test can run.
type Line struct {
	// Name is what a ranking calls the line, such as "src/list.c:12".
	Name string
	// Text is the line's source, or empty where that is not known.
	Text string
}

// Test is one run of the program.
type Test struct {
	Name string
	Pass bool
	// Covered indexes Matrix.Lines. It ascends, and has no repeats.
	Covered []int
}

// Matrix is the coverage of a test suite. Its lines are in the order of the source.
type Matrix struct {
	Lines []Line
	Tests []Test
}

// Verdicts counts the tests.
func (m *Matrix) Verdicts() (passed, failed int) {
	for _, test := range m.Tests {
		if test.Pass {
			passed++
		}
	}
	return passed, len(m.Tests) - passed
}

// Count is how many tests ran a line.
type Count struct{ Passed, Failed int }

// Counts has one Count for each line.
func (m *Matrix) Counts() []Count {
	counts := make([]Count, len(m.Lines))
	for _, test := range m.Tests {
		for _, line := range test.Covered {
			if test.Pass {
				counts[line].Passed++
			} else {
				counts[line].Failed++
			}
		}
	}
	return counts
}

// Ranker is a method of fault localization.
type Ranker interface {
	// Rank fails only if ctx ends, or if the matrix is past a limit of the method.
	Rank(ctx context.Context, m *Matrix) (Ranking, error)
}

// Ranking is a method's answer.
type Ranking struct {
	// Scores has a suspicion from 0 to 1 for each line of the matrix. It is 0 if no failing test ran the line.
	Scores []float64
	// Caveat says in whole sentences what the method cannot know from these tests, such as when none
	// passes or none fails. It is otherwise empty.
	Caveat string
}

// Order lists the lines, most suspicious first. Ties stay in the order of the source.
func (r Ranking) Order() []int {
	order := make([]int, len(r.Scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Scores[b], r.Scores[a]) })
	return order
}

// NoFailure is every method's answer when no test fails.
func NoFailure(m *Matrix, method string) Ranking {
	return Ranking{
		Scores: make([]float64, len(m.Lines)),
		Caveat: "No test fails, so " + method + " cannot know whether any line is wrong. Add a test that shows the mistake.",
	}
}
