package engine

import (
	"slices"
	"strings"

	"cmend/internal/explain"
	"cmend/internal/source"
)

// The kinds of a finding at the steps where its own kind would give too much away.
const (
	SomeMistake = "mistake"
	SomeWarning = "warning"
)

// withhold takes from an answer all that is beyond a step of help. Every answer passes through here, so that no
// output needs a rule of its own.
func (r *report) withhold(answer Answer, help source.Help) Answer {
	if answer.Help = help; help == source.HelpFix {
		return answer
	}
	limited := emptyAnswer(r.original.Text)
	limited.Help, limited.Checker, limited.Status = help, answer.Checker, Stuck
	limited.withheld = answer.Kinds()
	if answer.Status == OK {
		limited.Status, limited.Sure = OK, true
	}
	// The errors and warnings were found in the repaired text, so on a line with a fix they may quote that fix.
	fixed := editedLines(answer.Fixes)
	for _, fix := range answer.Fixes {
		if !fix.Sure {
			fix.Message = explain.Hedged(fix.Message)
		}
		limited.Errors = append(limited.Errors, r.limit(fix, help, SomeMistake))
	}
	for _, remaining := range answer.Errors {
		if !fixed[remaining.Start.Line] {
			limited.Errors = append(limited.Errors, r.limit(remaining, help, SomeMistake))
		}
	}
	for _, warning := range answer.Warnings {
		if !fixed[warning.Start.Line] {
			limited.Warnings = append(limited.Warnings, r.limit(warning, help, SomeWarning))
		}
	}
	limited.Errors, limited.Warnings = byLine(limited.Errors), byLine(limited.Warnings)
	return limited
}

// limit builds a finding anew from what a step allows, so that a new field is withheld until it is named here.
func (r *report) limit(f Finding, help source.Help, vagueKind string) Finding {
	if help == source.HelpExplanation {
		return Finding{Kind: f.Kind, Start: f.Start, End: f.End, Message: f.Message, Hint: f.Hint, Why: f.Why, Edits: []Edit{}, Choices: []Choice{}}
	}
	line := r.original.Lines.Line(f.Start.Line)
	line.Start = line.End - len(strings.TrimLeft(r.original.Text[line.Start:line.End], " \t\ufeff"))
	note := explain.Note{Code: vagueKind, Span: line, Message: explain.LineOnly(vagueKind == SomeWarning)}
	if help == source.HelpHint {
		note.Message, note.Hint = f.Hint, f.Hint
	}
	return r.finding(note, nil)
}

// byLine orders findings, and keeps one of those that now say the same of one line.
func byLine(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Start.Line - b.Start.Line })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Start == b.Start && a.Message == b.Message })
}
