package main

import (
	"cmp"
	"math"
	"slices"
)

// wilcoxon returns the exact two-sided p of the signed-rank test. Differences of zero are dropped, and those
// of equal size share their mean rank. gonum has no such test.
func wilcoxon(differences []float64) float64 {
	differences = slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	slices.SortFunc(differences, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })

	// Ranks are doubled, which makes mean ranks whole. chances[s] is the probability that random signs
	// give the positive differences the sum s.
	n := len(differences)
	chances, positive := make([]float64, n*(n+1)+1), 0
	chances[0] = 1
	for start, end := 0, 0; start < n; start = end {
		for end < n && math.Abs(differences[end]) == math.Abs(differences[start]) {
			end++
		}
		rank := start + 1 + end
		for _, d := range differences[start:end] {
			if d > 0 {
				positive += rank
			}
			for sum := len(chances) - 1; sum >= 0; sum-- {
				if chances[sum] /= 2; sum >= rank {
					chances[sum] += chances[sum-rank] / 2
				}
			}
		}
	}
	tail := 0.0
	for _, chance := range chances[:min(positive, n*(n+1)-positive)+1] {
		tail += chance
	}
	return min(2*tail, 1)
}
