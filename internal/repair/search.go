package repair

import (
	"cmp"
	"context"
	"slices"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/paste"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Costs are in nats: 2.3 more is ten times less likely.
const (
	wantedRepairs = 16
	maxStalls     = 2
	// errorCost is what each remaining error is expected to cost, which draws the search towards programs with fewer.
	errorCost     = 1.0
	countedErrors = 8
	stallCost     = 1.0
	// alternativeMargin is how much more than the best repair an alternative may cost.
	alternativeMargin = 8.0
	// detourMargin is the same for a state that needs yet another step, since asking the model is the dear part.
	detourMargin = 6.0
	// patience is how many checks may pass without a repair before the search commits to its best step.
	patience = 40
	// repeatDiscount scales the cost of an edit that the repair has made already, since a student who makes a mistake makes it again.
	repeatDiscount = 0.4
	// A program of more than usualTokens gets fewer checks in proportion, down to fewestChecks, as each costs more.
	usualTokens  = 4000
	fewestChecks = 8
	// longestReach bounds, in bytes, the text that is read again to see whether two proposals are one.
	longestReach = 8 << 10
)

// search is best first: it always checks the candidate whose repair promises to be the likeliest.
type search struct {
	proposer    Proposer
	calibration Calibration
	budget      Budget
	detour      float64 // in place of detourMargin
	root        *state
	queue       []*candidate // the most promising last
	// shelved holds the candidates that were set aside when the search committed to a step.
	shelved   []*candidate
	committed *state
	reached   []*state
	repairs   []*state
	seen      map[uint64]bool
	checks    int
}

func newSearch(program *syntax.Program, proposer Proposer, budget Budget) *search {
	budget.Checks = min(budget.Checks, max(budget.Checks*usualTokens/len(program.Tokens), fewestChecks))
	s := &search{proposer: proposer, budget: budget, detour: detourMargin, root: newState(program), seen: map[uint64]bool{fingerprint(program.Tokens): true}}
	s.calibration, s.committed = firstCalibration(), s.root
	s.add(s.cleanPaste(s.root))
	return s
}

// cleanPaste undoes what copying did to the text. That is no guess, and the guard does not count it.
func (s *search) cleanPaste(from *state) *state {
	for _, clean := range paste.Cleaners {
		if len(from.program.Errors) == 0 {
			break
		}
		if edits := clean.Edits(from.program.Text); len(edits) > 0 {
			next := newState(syntax.Check(source.Apply(from.program.Text, edits), from.program.Dialect))
			next.parent, next.step = from, Step{Before: from.program, Problem: from.errors[0], Action: clean.Action, Edits: edits, Belief: 1, Advances: true}
			from, s.committed = next, next
		}
	}
	return from
}

func (s *search) add(st *state) {
	s.reached = append(s.reached, st)
	if st.passes() {
		s.repairs = append(s.repairs, st)
		slices.SortStableFunc(s.repairs, func(a, b *state) int { return cmp.Compare(a.cost, b.cost) })
	} else {
		// It is proposed for only once it comes to the front, as most states never do.
		s.push(candidate{from: st, priority: promise(st)})
	}
}

func promise(st *state) float64 {
	return st.cost + errorCost*float64(min(len(st.errors), countedErrors)-1)
}

func (s *search) push(c candidate) {
	at, _ := slices.BinarySearchFunc(s.queue, &c, func(a, b *candidate) int { return cmp.Compare(b.priority, a.priority) })
	s.queue = slices.Insert(s.queue, at, &c)
}

func (s *search) run(ctx context.Context) error {
	for sinceCommit := 0; s.checks < s.budget.Checks && !s.done(); {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := s.queue[len(s.queue)-1]
		s.queue = s.queue[:len(s.queue)-1]
		if c.edits == nil {
			if len(s.repairs) == 0 || c.priority < s.repairs[0].cost+s.detour {
				s.expand(c.from)
			}
			continue
		}
		s.check(*c)
		if sinceCommit++; sinceCommit >= patience && len(s.repairs) == 0 && s.commit() {
			sinceCommit = 0
		}
	}
	return nil
}

func (s *search) done() bool {
	if len(s.queue) == 0 && len(s.repairs) == 0 {
		for _, c := range s.shelved {
			s.push(*c)
		}
		s.shelved = nil
	}
	if len(s.queue) == 0 || s.root.passes() {
		return true
	}
	next, n := s.queue[len(s.queue)-1].priority, len(s.repairs)
	return n > 0 && next > s.repairs[0].cost+alternativeMargin || n >= wantedRepairs && next > s.repairs[wantedRepairs-1].cost
}

// commit keeps a program with many mistakes from using up the budget on its first few. It shelves every
// candidate that does not build on the most promising of the deepest states.
func (s *search) commit() bool {
	var best *state
	score := func(st *state) float64 { return promise(st) - 2*float64(st.depth) }
	for _, st := range s.reached {
		if st != s.committed && st.stalls == 0 && descends(st, s.committed) && (best == nil || score(st) < score(best)) {
			best = st
		}
	}
	if best == nil {
		return false
	}
	s.committed = best
	s.queue = slices.DeleteFunc(s.queue, func(c *candidate) bool {
		aside := !descends(c.from, best)
		if aside {
			s.shelved = append(s.shelved, c)
		}
		return aside
	})
	return true
}

func descends(st, ancestor *state) bool {
	for st != nil && st != ancestor {
		st = st.parent
	}
	return st != nil
}

// expand queues the edits for a state's first error.
func (s *search) expand(from *state) {
	if !hasCode(from.program) {
		return
	}
	o, problem := outline.New(from.program), from.errors[0]
	if slices.Contains(from.program.Warnings, problem) {
		if action, edits := edit.Offer(o, problem); edits != nil {
			s.push(candidate{from: from, action: action, edits: edits, belief: 1, priority: promise(from)})
		}
		return
	}
	for _, c := range merge(o, s.proposer.Propose(o, problem, s.budget.Proposals)) {
		c.from, c.belief = from, min(c.belief, 1)
		c.priority = promise(from) + c.cost()
		s.push(c)
	}
}

// check makes a candidate's edit, and keeps the result if the guard agrees and it is getting somewhere.
func (s *search) check(c candidate) {
	from := c.from
	lost, ok := from.loss.after(from.program, c.edits)
	if !ok {
		return
	}
	s.checks++
	next := newState(syntax.Check(source.Apply(from.program.Text, c.edits), from.program.Dialect))
	key := fingerprint(next.program.Tokens)
	if s.seen[key] || !honest(from.program, next.program, c.action) {
		return
	}
	next.parent, next.loss, next.depth, next.habit = from, lost, from.depth+1, c.habit
	next.step = Step{
		Before: from.program, Problem: from.errors[0], Action: c.action, Edits: c.edits, Proposed: c.habit.kind != nil, Token: c.token,
		Belief: c.belief, Advances: advances(from, next, c.edits), Repeats: c.repeats(),
	}
	next.cost = from.cost + c.cost()
	if !next.step.Advances {
		next.stalls, next.cost = from.stalls+1, next.cost+stallCost
	}
	if next.stalls <= maxStalls {
		s.seen[key] = true
		from.children = append(from.children, next)
		s.add(next)
	}
}
