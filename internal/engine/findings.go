package engine

import (
	"slices"
	"unicode/utf16"

	"cmend/internal/edit"
	"cmend/internal/explain"
	"cmend/internal/foreign"
	"cmend/internal/outline"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// shownErrors is few, since later errors often only follow from the first.
const shownErrors = 3

// report turns a repair, whose steps each saw another text, into findings about the request's code.
type report struct {
	original explain.Original
	last     Place // the latest that place gave
}

func newReport(code string) *report {
	return &report{original: explain.Original{Text: code, Lines: source.NewLines(code)}}
}

func emptyAnswer(code string) Answer {
	return Answer{Code: code, Checker: "quick", Alternatives: []string{}, Fixes: []Finding{}, Errors: []Finding{}, Warnings: []Finding{}}
}

// answer describes a search's result.
func (r *report) answer(result repair.Result) Answer {
	var patch source.Patch
	var steps []step
	for round, s := range result.Steps {
		steps = append(steps, step{s, r.stage(s.Before, patch)})
		patch = patch.Then(s.Before.Text, s.Edits, round)
	}
	answer := emptyAnswer(result.Program.Text)
	answer.Alternatives, answer.Fixes = append(answer.Alternatives, result.Alternatives...), r.fixes(steps, patch)
	if len(result.Errors) > 0 || len(result.Program.Warnings) > 0 || result.Difference != nil {
		final := r.stage(result.Program, patch)
		answer.Errors, answer.Warnings = r.errors(final, result.Errors), r.warnings(final, result.Repair)
	}
	// On a line where a fix is a guess, a warning would be about the guess and not about the student's code.
	guessed := editedLines(slices.DeleteFunc(slices.Clone(answer.Fixes), func(fix Finding) bool { return fix.Sure }))
	answer.Warnings = slices.DeleteFunc(answer.Warnings, func(warning Finding) bool { return guessed[warning.Start.Line] })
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

func editedLines(fixes []Finding) map[int]bool {
	lines := map[int]bool{}
	for _, fix := range fixes {
		for _, e := range fix.Edits {
			lines[e.Start.Line] = true
		}
	}
	return lines
}

func (r *report) stage(program *syntax.Program, patch source.Patch) explain.Stage {
	return explain.Stage{Outline: outline.New(program), Original: r.original, Patch: patch}
}

// place counts columns on from the last place where it can, as a paste may have thousands of edits on one line.
func (r *report) place(offset int) Place {
	from := r.last
	if line := r.original.Lines.LineOf(offset); line != from.Line || offset < from.Byte {
		from = Place{line, 1, r.original.Lines.Line(line).Start}
	}
	r.last = Place{from.Line, from.Column + len(utf16.Encode([]rune(r.original.Text[from.Byte:offset]))), offset}
	return r.last
}

func (r *report) edits(edits []source.Edit) []Edit {
	placed := make([]Edit, len(edits))
	for i, e := range edits {
		placed[i] = Edit{r.place(e.Start), r.place(e.End), e.Text}
	}
	return placed
}

// inOriginal returns a stage's edits as edits of the request's code, or nil if one of them touches what a fix wrote.
func inOriginal(stage explain.Stage, edits []source.Edit) (moved []source.Edit) {
	for _, e := range source.Sorted(edits) {
		span, exact := stage.Patch.Origin(e.Span)
		if !exact {
			return nil
		}
		moved = append(moved, source.Edit{Span: span, Text: e.Text})
	}
	return moved
}

func (r *report) finding(note explain.Note, edits []source.Edit) Finding {
	return Finding{
		Kind: note.Code, Start: r.place(note.Start), End: r.place(note.End),
		Message: note.Message, Hint: note.Hint, Why: note.Why, Change: note.Change, Edits: r.edits(edits), Choices: []Choice{},
	}
}

func (r *report) errors(final explain.Stage, problems []syntax.Problem) []Finding {
	findings, turbo := []Finding{}, false
	for _, problem := range problems {
		if len(findings) == shownErrors || turbo && foreign.IsTurbo(problem.Diagnostic) { // one note names them all
			continue
		}
		turbo = turbo || foreign.IsTurbo(problem.Diagnostic)
		findings = append(findings, r.finding(explain.Problem(explain.Mistake{Stage: final, Problem: problem}), nil))
	}
	return findings
}

func (r *report) warnings(final explain.Stage, result repair.Repair) []Finding {
	findings := []Finding{}
	if result.Difference != nil {
		problem := syntax.Problem{Diagnostic: *result.Difference, Token: final.TokenAt(result.Difference.Start)}
		findings = append(findings, r.finding(explain.Problem(explain.Mistake{Stage: final, Problem: problem}), nil))
	}
	if len(final.Errors) > 0 { // the warnings may be their echoes
		return findings
	}
	headers := map[string]bool{} // each gets one warning
	for _, warning := range final.Warnings {
		forHeader := warning.Kind == syntax.ImplicitFunction && warning.Detail != ""
		if slices.Contains(result.Errors, warning) || forHeader && headers[warning.Detail] {
			continue
		}
		headers[warning.Detail] = headers[warning.Detail] || forHeader
		mistake := explain.Mistake{Stage: final, Problem: warning}
		action, edits := edit.Offer(final.Outline, warning)
		offered := inOriginal(final, edits)
		if offered != nil {
			mistake.Action, mistake.Edits = action, edits
		}
		findings = append(findings, r.finding(explain.Problem(mistake), offered))
	}
	return findings
}
