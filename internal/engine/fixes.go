package engine

import (
	"cmp"
	"slices"

	"cmend/internal/edit"
	"cmend/internal/explain"
	"cmend/internal/repair"
	"cmend/internal/source"
)

// step is one of a repair's, with the program that it was made on.
type step struct {
	repair.Step
	stage explain.Stage
}

func (s step) mistake() explain.Mistake {
	return explain.Mistake{Stage: s.stage, Problem: s.Problem, Action: s.Action, Edits: s.Edits}
}

// repeats says whether s mends the same mistake as an earlier step, in the same way. What is merely missing or
// too much, such as a semicolon, is a slip of its own each time.
func (s step) repeats(earlier step) bool {
	return s.Repeats && s.Action != edit.Insert && s.Action != edit.Delete && s.Action == earlier.Action && s.Action != edit.Declare &&
		s.Problem.Kind == earlier.Problem.Kind && s.Problem.Name == earlier.Problem.Name && s.Edits[0].Text == earlier.Edits[0].Text
}

// fix is the steps that the student reads as one, and their sum as edits of the request's code.
type fix struct {
	steps []step
	edits []source.Edit
}

// fixes makes one finding of each step, or of several steps that belong together. patch is the sum of them all.
func (r *report) fixes(steps []step, patch source.Patch) []Finding {
	group := r.groups(steps, patch)
	var fixes []*fix
	byGroup := map[int]*fix{}
	for _, part := range patch {
		g := group[part.Rounds[0]]
		if byGroup[g] == nil {
			byGroup[g] = &fix{}
			fixes = append(fixes, byGroup[g])
		}
		byGroup[g].edits = append(byGroup[g].edits, part.Edit)
	}
	for i, s := range steps {
		byGroup[group[i]].steps = append(byGroup[group[i]].steps, s)
	}
	findings := []Finding{}
	for _, f := range fixes {
		findings = append(findings, r.fix(f, fixes))
	}
	return findings
}

func (r *report) fix(f *fix, all []*fix) Finding {
	var mistakes []explain.Mistake
	for _, s := range f.steps {
		mistakes = append(mistakes, s.mistake())
	}
	note := explain.Fix(mistakes, f.edits)
	finding := r.finding(note, f.edits)
	finding.Attention = r.glances(f.steps[0])
	if finding.Sure = !slices.ContainsFunc(f.steps, func(s step) bool { return !s.Sure }); finding.Sure {
		return finding
	}
	notes := []explain.Note{note}
	weakest := slices.MinFunc(f.steps, func(a, b step) int { return cmp.Compare(a.Belief, b.Belief) })
	for _, rival := range weakest.Rivals {
		edits := inOriginal(weakest.stage, rival.Edits)
		// A rival that meets another fix is a way to mend that one's mistake, and no choice here.
		if slices.Equal(edits, f.edits) || slices.ContainsFunc(all, func(o *fix) bool { return o != f && overlap(o.edits, edits) }) {
			continue
		}
		other := explain.Rival(step{rival, weakest.stage}.mistake(), note)
		notes, finding.Choices = append(notes, other), append(finding.Choices, Choice{other.Code, other.Change, r.edits(edits)})
	}
	finding.Question = explain.Question(notes)
	return finding
}

func overlap(some, others []source.Edit) bool {
	return slices.ContainsFunc(some, func(a source.Edit) bool {
		return slices.ContainsFunc(others, func(b source.Edit) bool { return a == b || a.Start < b.End && b.Start < a.End })
	})
}

// groups gives each step the number of its finding.
func (r *report) groups(steps []step, patch source.Patch) []int {
	group := make([]int, len(steps))
	for i := 1; i < len(steps); i++ {
		if group[i] = i; r.continues(steps[i-1], steps[i]) {
			group[i] = group[i-1]
		}
	}
	unite := func(a, b int) {
		keep, drop := group[a], group[b]
		for i := range group {
			if group[i] == drop {
				group[i] = keep
			}
		}
	}
	for i, s := range steps {
		if first := slices.IndexFunc(steps, s.repeats); first >= 0 && first < i {
			unite(first, i)
		}
	}
	for _, part := range patch { // steps that wrote over one another
		for _, round := range part.Rounds[1:] {
			unite(part.Rounds[0], round)
		}
	}
	// Insertions at one place are applied in the order of their findings, which is that of the findings' first
	// edits. Where that would be the wrong order, they have to be one finding.
	for i := 1; i < len(patch); i++ {
		left, right := patch[i-1], patch[i]
		if left.Span == right.Span && group[left.Rounds[0]] != group[right.Rounds[0]] &&
			slices.ContainsFunc(patch[:i], func(p source.Part) bool { return group[p.Rounds[0]] == group[right.Rounds[0]] }) {
			unite(left.Rounds[0], right.Rounds[0])
			i = 0
		}
	}
	return group
}

// continues says whether next is part of the same fix as the step before it: that did not get past its error, or
// they are on one line, and either mend the same mistake or are not both mistakes with a name of their own.
func (r *report) continues(before, next step) bool {
	if !before.Advances {
		return true
	}
	if r.line(before) != r.line(next) || before.Action == edit.Declare || next.Action == edit.Declare {
		return false
	}
	a, b := explain.Code(before.mistake()), explain.Code(next.mistake())
	sameName := before.Action != edit.Rename || before.Problem.Name == next.Problem.Name
	return a == b && sameName || (explain.CatchAll(a) || explain.CatchAll(b)) && !before.Sure && !next.Sure
}

// line is that of a step's first edit, in the request's code.
func (r *report) line(s step) int {
	span, _ := s.stage.Patch.Origin(s.Edits[0].Span)
	return r.original.Lines.LineOf(span.Start)
}
