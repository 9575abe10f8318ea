package repair

import (
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/syntax"
)

// The second proposer costs several times as much as the first, and on dev gains nothing past these bounds.
const (
	// secondTurns is how many states it proposes for. The search is best first, so they are the likeliest.
	secondTurns        = 2
	secondDetourMargin = 3.0
)

func newSecondSearch(program *syntax.Program, first, second Proposer, budget Budget) *search {
	s := newSearch(program, &relay{Proposer: second, then: first, turns: secondTurns}, budget)
	s.calibration, s.detour = secondCalibration(), secondDetourMargin
	return s
}

// relay proposes for a number of turns, and then hands over to another.
type relay struct {
	Proposer
	then  Proposer
	turns int
}

func (r *relay) Propose(o *outline.Outline, problem syntax.Problem, limit int) []propose.Proposal {
	if r.turns--; r.turns < 0 {
		return r.then.Propose(o, problem, limit)
	}
	return r.Proposer.Propose(o, problem, limit)
}
