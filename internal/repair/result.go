package repair

import (
	"cmp"
	"slices"

	"cmend/internal/natural"
	"cmend/internal/outline"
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
	groups := calibration().Rank(s.options())
	for _, group := range groups {
		others = append(others, group.state)
	}
	if len(groups) > 0 {
		confidence, calibrated := calibration().Confident(groups[0]), s.proposer.Calibrated()
		if confidence >= calibration().Believed || !calibrated {
			return others[0], calibrated && confidence >= calibration().Sure, others[1:min(len(others), maxAlternatives+1)]
		}
	}
	return s.partial(), false, others[:min(len(others), maxAlternatives)]
}

// partial returns the unfinished repair with the most steps that are all believable.
func (s *search) partial() *state {
	best := s.reached[0]
	for _, st := range s.reached {
		sound := !st.passes() && (st.depth > best.depth || st.depth == best.depth && st.cost < best.cost)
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

// repair lists the steps to a state. If the whole is not sure, the steps that are plain by themselves still
// are, but for the weakest.
func (s *state) repair(sure bool) Repair {
	r := Repair{Program: s.program, Errors: s.errors, Confirmed: s.confirmed, Difference: s.difference}
	for at := s; at.parent != nil; at = at.parent {
		step := at.step
		if step.Sure = sure; !sure {
			step.Belief, step.Rivals = at.rivals()
			step.Sure = step.Belief >= sureStep
		}
		r.Steps = append(r.Steps, step)
	}
	slices.Reverse(r.Steps)
	if !sure && s.passes() && len(r.Steps) > 0 {
		weakest := slices.MinFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.Belief, b.Belief) }).Belief
		for i := range r.Steps {
			r.Steps[i].Sure = r.Steps[i].Sure && r.Steps[i].Belief > weakest
		}
	}
	return r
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
