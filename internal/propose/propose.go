// Package propose ranks the edits that could mend an error: by the edit model, or by their frequency alone.
package propose

import (
	"cmp"
	"math"
	"slices"

	"cmend/internal/edit"
	"cmend/internal/feature"
	"cmend/internal/model"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/spelling"
	"cmend/internal/syntax"
)

const (
	highestCost  = 14 // of an edit that is still proposed: about one in a million
	namesPerEdit = 5
)

// Proposal is one edit, made concrete.
type Proposal struct {
	Kind  *edit.Kind
	Token int
	Name  string
	Edits []source.Edit
	// Cost is -log of its probability.
	Cost float64
}

// Network proposes what the edit model does, and what a few rules know better.
type Network struct {
	Model *model.Model
	// Revise, unless it is nil, may add to the model's proposals and rank them anew.
	Revise func(o *outline.Outline, problem syntax.Problem, proposals []Proposal) []Proposal
}

// Propose returns at most limit edits, the likeliest first.
func (n Network) Propose(o *outline.Outline, problem syntax.Problem, limit int) []Proposal {
	window := feature.Window(o, problem)
	reading := n.Model.Read(feature.Tokens(o, problem, window))
	proposals := best(o, window, reading.Edits(), limit, func(position int, use edit.NameUse, names []edit.Name) []float32 {
		return reading.Names(position, feature.Names(o, window[position], use, names))
	})
	if n.Revise != nil {
		proposals = n.Revise(o, problem, proposals)
	}
	return applyRules(o, problem, proposals[:min(len(proposals), limit)])
}

// Attention returns the weight that each token of the program has for the model's edits at one of them.
func (n Network) Attention(o *outline.Outline, problem syntax.Problem, token int) []float32 {
	window, weights := feature.Window(o, problem), make([]float32, len(o.Tokens))
	position, ok := slices.BinarySearch(window, token)
	if !ok {
		return nil
	}
	for i, weight := range n.Model.Attention(feature.Tokens(o, problem, window), position) {
		weights[window[i]] = weight
	}
	return weights
}

// Calibrated is true: the model is trained to give probabilities.
func (Network) Calibrated() bool { return true }

// Frequency is the baseline with no network. It prefers common edits near the error, and names spelt like
// the one that they replace.
type Frequency struct {
	Edits []model.Edit
}

// Propose returns at most limit edits, the likeliest first.
func (f Frequency) Propose(o *outline.Outline, problem syntax.Problem, limit int) []Proposal {
	window := feature.Window(o, problem)
	at, _ := slices.BinarySearch(window, problem.Token)
	scores := make([]float32, 0, len(window)*len(f.Edits))
	for position := range window {
		away := 1.5 * math.Log1p(math.Abs(float64(position-at)))
		for _, e := range f.Edits {
			scores = append(scores, float32(math.Log(float64(e.Share)+1e-4)-away))
		}
	}
	return best(o, window, scores, limit, func(position int, _ edit.NameUse, names []edit.Name) []float32 {
		scores := make([]float32, len(names))
		for i, name := range names {
			scores[i] = -float32(spelling.Distance(o.Word(window[position]), name.Text))
		}
		return scores
	})
}

// Calibrated is false: its costs only put edits in order.
func (Frequency) Calibrated() bool { return false }

// nameScorer gives the log-probability of each name at a position of the window.
type nameScorer func(position int, use edit.NameUse, names []edit.Name) []float32

// best turns scores, which are [len(window), edits] log-probabilities, into the proposals that apply.
func best(o *outline.Outline, window []int, scores []float32, limit int, scoreNames nameScorer) []Proposal {
	columns := len(scores) / len(window)
	var proposals []Proposal
	chosen := 0
	for _, cell := range likeliest(scores) {
		position, kind, cost := cell/columns, &edit.Catalogue[cell%columns], -float64(scores[cell])
		count := len(proposals)
		add := func(name string, cost float64) {
			if edits := kind.Make(o, window[position], name); len(edits) > 0 && cost < highestCost {
				proposals = append(proposals, Proposal{kind, window[position], name, edits, cost})
			}
		}
		if kind.Takes == edit.NoName {
			add("", cost)
		} else if names := edit.Names(o, window[position], kind.Takes); len(names) > 0 {
			nameScores := scoreNames(position, kind.Takes, names)
			order := likeliest(nameScores)
			for _, k := range order[:min(len(order), namesPerEdit)] {
				add(names[k].Text, cost-float64(nameScores[k]))
			}
		}
		if len(proposals) > count {
			if chosen++; chosen == limit {
				break
			}
		}
	}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Cost, b.Cost) })
	return proposals[:min(len(proposals), limit)]
}

// likeliest returns the indexes of the scores that are worth a look, the highest first.
func likeliest(scores []float32) []int {
	// Costs are not negative, so their bits sort as they do, and plain integers sort several times faster.
	var keys []uint64
	for i, score := range scores {
		if score > -highestCost {
			keys = append(keys, uint64(math.Float32bits(max(-score, 0)))<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	order := make([]int, len(keys))
	for i, key := range keys {
		order[i] = int(uint32(key))
	}
	return order
}
