package spectrum

import (
	"context"
	"math"
)

// Ochiai scores a line by the cosine between the tests that ran it and the tests that failed.
type Ochiai struct{}

// Rank implements Ranker, and never fails.
func (Ochiai) Rank(_ context.Context, m *Matrix) (Ranking, error) {
	const allFail = "Every test fails, so ochiai cannot know which lines also run when the program is right. " +
		"It only counts how many tests ran each line. Add a test that passes."
	return apply(m, "ochiai", allFail, func(line, all Count) float64 {
		// One division of whole numbers, so that equal scores are equal to the last bit.
		return math.Sqrt(float64(line.Failed*line.Failed) / float64(all.Failed*(line.Failed+line.Passed)))
	}), nil
}

// Tarantula scores a line by the share of the failing tests that ran it, against the share of the passing ones.
type Tarantula struct{}

// Rank implements Ranker, and never fails.
func (Tarantula) Rank(_ context.Context, m *Matrix) (Ranking, error) {
	const allFail = "Every test fails, so tarantula cannot know which of the lines that ran is more suspicious " +
		"than another. They all score the same. Add a test that passes."
	return apply(m, "tarantula", allFail, func(line, all Count) float64 {
		if line.Passed == 0 {
			return 1
		}
		failing, passing := line.Failed*all.Passed, line.Passed*all.Failed
		return float64(failing) / float64(failing+passing)
	}), nil
}

// apply asks formula about each line that a failing test ran.
func apply(m *Matrix, method, allFail string, formula func(line, all Count) float64) Ranking {
	var all Count
	if all.Passed, all.Failed = m.Verdicts(); all.Failed == 0 {
		return NoFailure(m, method)
	}
	ranking := Ranking{Scores: make([]float64, len(m.Lines))}
	for i, line := range m.Counts() {
		if line.Failed > 0 {
			ranking.Scores[i] = formula(line, all)
		}
	}
	if all.Passed == 0 {
		ranking.Caveat = allFail
	}
	return ranking
}
