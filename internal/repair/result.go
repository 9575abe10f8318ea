package repair

import (
	"cmp"
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/natural"
	"cmend/internal/outline"
	"cmend/internal/syntax"
)

const (
	maxAlternatives = 4
	maxRivals       = 3
	// The least belief in a step that is vouched for by itself, that is part of a partial repair, and that is
	// worth a student's time as a rival.
	sureStep       = 0.9
	believableStep = 0.5
	rivalStep      = 0.03
)

func (s *search) options() []Option {
	options := make([]Option, len(s.repairs))
	for i, st := range s.repairs {
		options[i] = st.option()
	}
	return options
}

// offer returns the state to answer with, whether it is sure, and the alternatives. A repair that is not
// believed is only an alternative, though it compiles.
func (s *search) offer() (best *state, sure bool, others []*state) {
	if s.root.passes() {
		return s.root, true, nil
	}
	if cleaned := s.reached[0]; cleaned.passes() {
		return cleaned, true, nil
	}
	groups := s.calibration.Rank(s.options())
	for _, group := range groups {
		others = append(others, group.state)
	}
	if len(groups) > 0 {
		confidence, calibrated := s.calibration.Confident(groups[0]), s.proposer.Calibrated()
		if confidence >= s.calibration.Believed || !calibrated {
			return others[0], calibrated && confidence >= s.calibration.Sure, others[1:min(len(others), maxAlternatives+1)]
		}
	}
	return s.partial(), false, others[:min(len(others), maxAlternatives)]
}

// partial returns the unfinished repair with the most steps that are all believable.
func (s *search) partial() *state {
	best := s.reached[0]
	for _, st := range s.reached {
		sound := !st.passes() && !st.leavesLineBroken() && (st.depth > best.depth || st.depth == best.depth && st.cost < best.cost)
		for at := st; sound && at.parent != nil; at = at.parent {
			sound = at.step.Advances && at.step.Belief >= believableStep
		}
		if sound {
			best = st
		}
	}
	return best
}

func (s *search) result() Result {
	best, sure, others := s.offer()
	result := Result{Repair: best.repair(sure)}
	for _, other := range others {
		if other.confirmed || !best.confirmed {
			result.Alternatives = append(result.Alternatives, other.program.Text)
		}
	}
	return result
}

// repair lists the steps to a state. If the whole is not sure, a step that is plain by itself still is, so long
// as it can be made without the others. A step that takes something of the student's away is never sure.
func (s *state) repair(sure bool) Repair {
	r := Repair{Program: s.program, Errors: s.errors, Confirmed: s.confirmed, Difference: s.difference}
	var path []*state
	for at := s; at.parent != nil; at = at.parent {
		path = append(path, at)
	}
	slices.Reverse(path)
	for _, at := range path {
		step := at.step
		if step.Sure = sure && !at.takesAway(); !step.Sure {
			step.Belief, step.Rivals = at.rivals()
			step.Sure = step.Belief >= sureStep && !at.takesAway()
		}
		r.Steps = append(r.Steps, step)
	}
	doubtful := func(step Step) bool { return !step.Sure }
	if !sure && s.passes() && len(path) > 0 && !slices.ContainsFunc(r.Steps, doubtful) {
		weakest := 0
		for i, step := range r.Steps {
			if step.Belief < r.Steps[weakest].Belief {
				weakest = i
			}
		}
		r.Steps[weakest].Sure = false
	}
	for i, at := range slices.Backward(path) { // the first half of what mends a line
		if at.leavesLineBroken() && (i+1 == len(path) || !r.Steps[i+1].Sure) {
			r.Steps[i].Sure = false
		}
	}
	for i, at := range path { // what only follows from a guess
		if slices.ContainsFunc(r.Steps[:i], doubtful) && !path[0].parent.has(at.step) {
			r.Steps[i].Sure = false
		}
	}
	return r
}

// takesAway says that the step drops a word, or the type of a second declaration, which may have been meant as another variable.
func (s *state) takesAway() bool {
	return s.loss.dropped > s.parent.loss.dropped ||
		s.step.Action == edit.Delete && (s.step.Problem.Kind == syntax.Conflicting || s.step.Problem.Kind == syntax.Redeclared)
}

// leavesLineBroken says that the next error is on the line of the step's edit.
func (s *state) leavesLineBroken() bool {
	if s.parent == nil || s.passes() || s.depth == 0 || s.errors[0].Kind == syntax.UnclosedBrace {
		return false
	}
	edited, next := min(s.step.Edits[0].Start, len(s.program.Text)), s.errors[0].Start
	return !strings.ContainsAny(s.program.Text[min(edited, next):max(edited, next)], "\r\n")
}

// has says whether the state has the error that a later step mends, going by its kind and the tokens before it.
func (s *state) has(step Step) bool {
	const context = 3
	lead := func(program *syntax.Program, at int) uint64 {
		return fingerprint(program.Tokens[max(at-context, 0) : at+1])
	}
	return slices.ContainsFunc(s.errors, func(p syntax.Problem) bool {
		return p.Kind == step.Problem.Kind && p.Name == step.Problem.Name && lead(s.program, p.Token) == lead(step.Before, step.Problem.Token)
	})
}

// rivals returns the belief in a state's step, with the steps that mean the same, and the other likely steps.
func (s *state) rivals() (belief float64, steps []Step) {
	meaning := func(st *state) uint64 { return natural.Meaning(outline.New(st.program)) }
	belief, meanings := s.step.Belief, []uint64{meaning(s)}
	for _, other := range s.parent.children {
		if other == s || !other.step.Advances || other.step.Belief < rivalStep || len(other.errors) > len(s.errors) {
			continue
		}
		switch m := meaning(other); slices.Index(meanings, m) {
		case 0:
			belief += other.step.Belief
		case -1:
			meanings, steps = append(meanings, m), append(steps, other.step)
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(b.Belief, a.Belief) })
	return min(belief, 1), steps[:min(len(steps), maxRivals)]
}
