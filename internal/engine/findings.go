package engine

import (
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/explain"
	"cmend/internal/outline"
	"cmend/internal/repair"
	"cmend/internal/source"
)

const (
	// sureBelief is the least probability of a fix that cmend vouches for.
	sureBelief = 0.85
	// shownErrors is few, since later errors often only follow from the first.
	shownErrors = 3
)

// report turns a repair, whose steps each saw another text, into findings about the request's code.
type report struct {
	code  string
	lines source.Lines
	patch source.Patch
}

func newAnswer(code string, result repair.Result) Answer {
	r := report{code: code, lines: source.NewLines(code)}
	for round, step := range result.Steps {
		r.patch = r.patch.Then(step.Before.Text, step.Edits, round)
	}
	answer := Answer{
		Code: result.Program.Text, Checker: "quick", Alternatives: append([]string{}, result.Alternatives...),
		Fixes: r.fixes(result.Steps), Errors: []Finding{}, Warnings: r.warnings(result.Repair),
	}
	for _, problem := range result.Errors[:min(len(result.Errors), shownErrors)] {
		answer.Errors = append(answer.Errors, r.diagnostic(problem.Diagnostic))
	}
	switch passes, edited := len(result.Errors) == 0, len(result.Steps) > 0; {
	case passes && edited:
		answer.Status = Fixed
	case passes:
		answer.Status = OK
	case edited:
		answer.Status = Partial
	default:
		answer.Status = Stuck
	}
	answer.Sure = len(result.Errors) == 0 && !slices.ContainsFunc(answer.Fixes, func(fix Finding) bool { return !fix.Sure })
	return answer
}

func (r report) place(offset int) Place {
	line, column := r.lines.Position(offset)
	return Place{line, column, offset}
}

func (r report) edit(e source.Edit) Edit { return Edit{r.place(e.Start), r.place(e.End), e.Text} }

func (r report) diagnostic(d source.Diagnostic) Finding {
	span, _ := r.patch.Origin(d.Span)
	return Finding{Kind: string(d.Kind), Start: r.place(span.Start), End: r.place(span.End), Message: explain.Problem(d), Edits: []Edit{}}
}

func (r report) warnings(result repair.Repair) []Finding {
	findings := []Finding{}
	if result.Difference != nil {
		findings = append(findings, r.diagnostic(*result.Difference))
	}
	program := result.Program
	if len(program.Warnings) == 0 || len(program.Errors) > 0 { // after an error they may be its echoes
		return findings
	}
	o, offered := outline.New(program), map[string]bool{}
	for _, warning := range program.Warnings {
		if slices.Contains(result.Errors, warning) || warning.Detail != "" && offered[warning.Detail] {
			continue
		}
		offered[warning.Detail] = true // one warning for each header
		finding := r.diagnostic(warning.Diagnostic)
		if _, edits := edit.Offer(o, warning); len(edits) == 1 {
			if span, exact := r.patch.Origin(edits[0].Span); exact {
				finding.Edits = append(finding.Edits, r.edit(source.Edit{Span: span, Text: edits[0].Text}))
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

// fixes makes one finding of each step, or of several steps that only work together.
func (r report) fixes(steps []repair.Step) []Finding {
	group := r.groups(steps)
	findings, index := []Finding{}, map[int]int{}
	for _, part := range r.patch {
		g := group[part.Rounds[0]]
		if _, ok := index[g]; !ok {
			index[g] = len(findings)
			findings = append(findings, r.fix(steps, group, g, part.Span))
		}
		findings[index[g]].Edits = append(findings[index[g]].Edits, r.edit(part.Edit))
	}
	return findings
}

func (r report) fix(steps []repair.Step, group []int, g int, span source.Span) Finding {
	finding := Finding{Start: r.place(span.Start), End: r.place(span.End)}
	belief := 1.0
	var sentences []string
	for i, step := range steps {
		if group[i] != g {
			continue
		}
		kind, sentence := explain.Fix(step)
		if belief *= step.Belief; finding.Kind == "" {
			finding.Kind = kind
		}
		if !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	finding.Message, finding.Sure = strings.Join(sentences, " "), belief >= sureBelief
	return finding
}

// groups gives each step the number of its finding. A step that did not get past its error goes with the
// next, and so do steps that wrote over one another.
func (r report) groups(steps []repair.Step) []int {
	group := make([]int, len(steps))
	for i := 1; i < len(steps); i++ {
		if group[i] = i; !steps[i-1].Advances {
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
	for _, part := range r.patch {
		for _, round := range part.Rounds[1:] {
			unite(part.Rounds[0], round)
		}
	}
	// Insertions at one place are applied in the order of their findings, which is that of the findings' first
	// edits. Where that would be the wrong order, they have to be one finding.
	for i := 1; i < len(r.patch); i++ {
		left, right := r.patch[i-1], r.patch[i]
		if left.Span == right.Span && group[left.Rounds[0]] != group[right.Rounds[0]] &&
			slices.ContainsFunc(r.patch[:i], func(p source.Part) bool { return group[p.Rounds[0]] == group[right.Rounds[0]] }) {
			unite(left.Rounds[0], right.Rounds[0])
			i = 0
		}
	}
	return group
}
