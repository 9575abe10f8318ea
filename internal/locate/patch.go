package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"cmend/internal/run"
	"cmend/internal/source"
)

const (
	maxChanges  = 3
	maxRounds   = 2    // modules of mutants after the first
	maxVerified = 6    // clean builds
	leastCloser = 0.25 // the progress for which a change that passes no more tests is kept
)

// search is the repair loop with the tests as its oracle.
type search struct {
	*lab
	evidence         *Evidence
	rounds, verified int
	done             bool
}

// trail is a program that some changes have made of the student's.
type trail struct {
	*Observation
	original source.Lines
	patch    source.Patch
	changes  int
	// orders and homes have the words and the line of each round. lines are all that the rounds blame.
	orders       []string
	homes, lines []int
}

func (t Trial) gained() int { return bits.OnesCount16(t.Gained) }

func (t Trial) passesAll() bool { return t.gained() == t.Failing && t.Lost == 0 }

// gain is the share of the failing tests that a mutant passes, less those that it loses.
func (t Trial) gain() float64 { return float64(t.gained()-t.Lost) / float64(t.Failing) }

// merit orders mutants by what they achieve, and then by how likely they are to be the student's fix.
func (t Trial) merit() float64 {
	return t.gain() + t.Closer/2 + t.Kind.Prior()/2 - float64(t.Extra)/50 - float64(len(t.Edits))/1000
}

func (t Trial) advances() bool {
	return t.gain() > 0 || t.Lost == 0 && t.Closer*t.Kind.Prior() >= leastCloser/2
}

// from goes on from a program with the best of its mutants, depth first.
func (s *search) from(ctx context.Context, at trail, trials []Trial) error {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		return t.Kind.IsProbe() || !t.advances() || at.changes+1+t.Extra > maxChanges
	})
	slices.SortStableFunc(trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(number(b.passesAll()), number(a.passesAll())), cmp.Compare(b.merit(), a.merit()))
	})
	for _, trial := range trials {
		changes := at.changes + 1 + trial.Extra
		goesOn := changes < maxChanges && s.rounds < maxRounds && !s.spent()
		if s.done || s.verified == maxVerified || !goesOn && !trial.passesAll() {
			break
		}
		code := source.Apply(at.Code, trial.Edits)
		if !s.evidence.allows(at.Code, code) {
			continue
		}
		s.verified++
		after, err := s.observe(ctx, at.of(code), true)
		if refusal := new(run.BuildError); errors.As(err, &refusal) {
			continue
		} else if err != nil {
			return err
		}
		next := at.then(trial, after)
		if after.failed() == 0 || after.Lucky && s.evidence.Patch == nil && !s.evidence.Lucky {
			s.evidence.Patch, s.evidence.Followed, s.done = next.offer(), next.lines, !after.Lucky
		} else if s.evidence.Patch == nil && len(next.lines) > len(s.evidence.Followed) {
			s.evidence.Followed = next.lines
		}
		if s.done || !goesOn || !after.Lucky && after.failed() > at.failed() {
			continue
		}
		s.rounds++
		more, err := s.experiment(ctx, after, laterRound)
		if err == nil {
			err = s.from(ctx, next, more)
		}
		if s.done = s.done || s.evidence.Patch != nil; err != nil {
			return err
		}
	}
	return nil
}

// then is the trail with one more change.
func (t trail) then(trial Trial, after *Observation) trail {
	lines := t.origins(trial.Lines)
	return trail{
		Observation: after, original: t.original, patch: t.patch.Then(t.Code, trial.Edits, len(t.orders)), changes: t.changes + 1 + trial.Extra,
		orders: append(slices.Clip(t.orders), trial.Order), homes: append(slices.Clip(t.homes), lines[0]), lines: slices.Concat(t.lines, lines),
	}
}

// origins are the student's lines that some lines of the trail's program came from.
func (t trail) origins(lines []int) (moved []int) {
	for _, line := range lines {
		span := t.tree().Lines.Line(line)
		origin, _ := t.patch.Origin(source.Span{Start: span.Start, End: span.Start + 1})
		moved = append(moved, t.original.LineOf(origin.Start))
	}
	return moved
}

// offer words a trail whose program passes. Changes that touch the same text become one.
func (t trail) offer() *Patch {
	home := make([]int, len(t.orders)) // the first change that each is tangled with
	for i := range home {
		home[i] = i
	}
	for range home {
		for _, part := range t.patch {
			first := home[slices.MinFunc(part.Rounds, func(a, b int) int { return home[a] - home[b] })]
			for _, round := range part.Rounds {
				home[round] = first
			}
		}
	}
	patch := &Patch{Code: t.Code, Passes: len(t.Tests)}
	for i := range home {
		var change Change
		var orders []string
		for round, order := range t.orders {
			if home[round] == i {
				orders = append(orders, order)
			}
		}
		for _, part := range t.patch {
			if home[part.Rounds[0]] == i {
				change.Edits = append(change.Edits, part.Edit)
			}
		}
		if orders != nil {
			sentence := strings.Join(orders, ", and then ")
			change.Line, change.Sentence = t.homes[i], strings.ToUpper(sentence[:1])+sentence[1:]+"."
			patch.Changes = append(patch.Changes, change)
		}
	}
	if i := slices.IndexFunc(t.Shown, func(r run.Result) bool { return strayedAt(r) > 0 }); i >= 0 {
		patch.Changes[len(patch.Changes)-1].Sentence += fmt.Sprintf(" Even so, line %d goes outside an array, and passing is then luck.",
			t.origins([]int{strayedAt(t.Shown[i])})[0])
	}
	return patch
}

func number(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
