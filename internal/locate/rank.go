package locate

import (
	"cmp"
	"math"
	"slices"

	"cmend/internal/spectrum"
)

// maxLines is how many lines the default ranking lists.
const maxLines = 50

// Rank orders the lines by a model. Their scores are shares of the suspicion, and sum to 1 at most.
func (e *Evidence) Rank(model *Model) []Line {
	numbers, features := e.Features()
	scores := make([]float64, len(numbers))
	for i := range numbers {
		scores[i] = model.Score(features[i])
	}
	lines := e.Order(numbers, scores)
	featuresOf := func(line Line) Features {
		at, _ := slices.BinarySearch(numbers, line.Line)
		return features[at]
	}
	// A line that no failing test ran is a suspect only if its text was missed, or a change to it helped.
	lines = slices.DeleteFunc(lines, func(line Line) bool {
		f := featuresOf(line)
		return f["spectrum/idle"] > 0 && f["crash/here"]+f["output/wanted"]+f["slice/wanted"]+f["closer/any"]+f["warning/any"] == 0
	})
	lines = lines[:min(len(lines), maxLines)]
	teller := e.newTeller()
	for i := range lines {
		teller.explain(&lines[i], featuresOf(lines[i]))
	}
	return lines
}

// Order sorts lines by a model's scores, but for a crash's line, which comes first.
func (e *Evidence) Order(numbers []int, scores []float64) []Line {
	lines := make([]Line, len(numbers))
	if len(lines) == 0 {
		return lines
	}
	top, total := slices.Max(scores), 0.0
	crash := e.crash()
	for i, line := range numbers {
		if lines[i] = (Line{Line: line, Score: math.Exp(scores[i] - top)}); crash != nil && crash.Line == line {
			lines[i].Score = 1.5
		}
		total += lines[i].Score
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
	for i := range lines {
		lines[i].Score = math.Floor(1000*lines[i].Score/total) / 1000
	}
	return lines
}

// bySpectrum lists the lines as a method that only knows coverage ranks them.
func (e *Evidence) bySpectrum(ranking spectrum.Ranking) []Line {
	lines, counts := []Line{}, e.Matrix().Counts()
	for _, i := range ranking.Order() {
		lines = append(lines, Line{Line: e.Executable[i], Score: ranking.Scores[i], Reason: e.ranIn(counts[i])})
	}
	return lines
}
