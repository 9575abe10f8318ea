package fit

import (
	"math"
	"slices"

	"cmend/internal/model"
	"cmend/training/example"
)

// Score is how well a model does on a set of examples.
type Score struct {
	Loss       float64 // as in training: the mean for an example, its questions included
	EditsRight float64 // share of the first choices that are right
	NamesRight float64
	// How many examples had a right edit, and how many questions there were.
	Edits, Names int

	// A sequence model has these instead: the share of its first outputs that are wholly right, and of how many.
	OutputsRight float64
	Outputs      int
}

func (s Score) measured() bool { return s.Edits+s.Names+s.Outputs > 0 }

// Evaluate scores the model as inference runs it. The examples must pass network.Check.
func Evaluate(m *model.Model, examples []example.Example) Score {
	var sum Score
	edits := len(m.Schema().Edits)
	for _, e := range examples {
		reading := m.Read(e.Tokens)
		if len(e.Right) > 0 {
			right := make([]int, len(e.Right))
			for i, c := range e.Right {
				right[i] = c.Position*edits + c.Edit
			}
			loss, hit := judge(reading.Edits(), right...)
			sum.Loss, sum.EditsRight, sum.Edits = sum.Loss+loss, sum.EditsRight+hit, sum.Edits+1
		}
		for _, q := range e.Questions {
			loss, hit := judge(reading.Names(q.Position, q.Names), q.Right)
			sum.Loss, sum.NamesRight, sum.Names = sum.Loss+loss, sum.NamesRight+hit, sum.Names+1
		}
	}
	return Score{
		Loss:       ratio(sum.Loss, float64(len(examples))),
		EditsRight: ratio(sum.EditsRight, float64(sum.Edits)),
		NamesRight: ratio(sum.NamesRight, float64(sum.Names)),
		Edits:      sum.Edits, Names: sum.Names,
	}
}

// judge returns -log of the right choices' summed probability, and 1 if the first choice is among them.
func judge(logs []float32, right ...int) (loss, hit float64) {
	slices.Sort(right)
	right = slices.Compact(right)
	probability := math.SmallestNonzeroFloat64 // keeps the loss finite
	for _, choice := range right {
		probability += math.Exp(float64(logs[choice]))
	}
	first := 0
	for i, v := range logs {
		if v > logs[first] {
			first = i
		}
	}
	if slices.Contains(right, first) {
		hit = 1
	}
	return -math.Log(probability), hit
}

// ratio is zero where there is nothing to divide by.
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
