package repair

import (
	"math"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// candidate is an edit that has not been checked yet.
type candidate struct {
	from     *state
	action   edit.Action
	edits    []source.Edit
	token    int
	habit    habit
	belief   float64
	priority float64
}

// habit is an edit apart from its place: its kind, the token that it is made at, and the name that it writes.
type habit struct {
	kind       *edit.Kind
	word, name string
}

// repeats says whether the repair has mended the same error in the same way before.
func (c candidate) repeats() bool {
	now := c.from.errors[0]
	for at := c.from; at.parent != nil; at = at.parent {
		if then := at.step.Problem; c.habit.kind != nil && at.habit == c.habit && then.Kind == now.Kind && then.Name == now.Name {
			return true
		}
	}
	return false
}

func (c candidate) cost() float64 {
	if c.repeats() {
		return -repeatDiscount * math.Log(c.belief)
	}
	return -math.Log(c.belief)
}

// merge makes one candidate of the proposals that give the same tokens, with their probabilities summed.
func merge(o *outline.Outline, proposals []propose.Proposal) []candidate {
	var candidates []candidate
	var all []source.Edit
	for _, p := range proposals {
		all = append(all, p.Edits...)
	}
	index, span := map[uint64]int{}, o.LinesAround(all)
	for k, p := range proposals {
		key := uint64(k)
		if span.End-span.Start <= longestReach {
			key = fingerprint(syntax.Lex(o.Excerpt(span, p.Edits)))
		}
		if _, ok := index[key]; !ok {
			index[key] = len(candidates)
			candidates = append(candidates, candidate{action: p.Kind.Action, edits: p.Edits, token: p.Token, habit: habit{p.Kind, o.Word(p.Token), p.Name}})
		}
		candidates[index[key]].belief += math.Exp(-p.Cost)
	}
	return candidates
}
