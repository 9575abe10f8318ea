package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"cmend/internal/engine"
)

// Package color leaves these out under NO_COLOR, and when standard output is not a terminal.
var (
	bold    = color.New(color.Bold)
	faint   = color.New(color.Faint)
	quoted  = color.New(color.FgCyan)
	good    = color.New(color.FgGreen, color.Bold)
	bad     = color.New(color.FgRed, color.Bold)
	caution = color.New(color.FgYellow, color.Bold)
)

// sentence makes one of the engine's texts fit to print, with the code in it coloured.
func sentence(text string) string {
	parts := strings.Split(visible(text), "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = quoted.Sprint(parts[i])
	}
	return strings.Join(parts, "`")
}

// page is a report in the making.
type page struct {
	strings.Builder
	name    string
	program listing
	// taught holds the reasons given so far, as a reason is worth reading once.
	taught map[string]bool
}

func newPage(name, code string) *page {
	return &page{name: visible(name), program: newListing(code), taught: map[string]bool{}}
}

// report is all that a student reads about one file: fixes, errors, warnings, and a last line.
func report(result outcome) string {
	p := newPage(result.name, result.file.Text)
	p.fixes(result.answer.Fixes)
	for _, remaining := range result.answer.Errors {
		p.problem(bad.Sprint("error:"), remaining)
	}
	for _, warning := range result.answer.Warnings {
		p.problem(caution.Sprint("warning:"), warning)
	}
	fmt.Fprintln(p, bold.Sprint(lastLine(result)))
	return p.String()
}

func (p *page) say(label, text string) {
	if text != "" {
		fmt.Fprintf(p, "  %s%s\n", label, sentence(text))
	}
}

// explain says what is wrong and why, and shows the line unless a diff is going to.
func (p *page) explain(label string, finding engine.Finding) {
	fmt.Fprint(p, bold.Sprintf("%s:%d:", p.name, finding.Start.Line), " ", label, " ", sentence(finding.Message))
	if finding.Why != "" {
		fmt.Fprint(p, faint.Sprintf(" [%s]", finding.Kind))
	}
	fmt.Fprintln(p)
	if edits := finding.Edits; len(edits) == 0 || finding.Start.Line < edits[0].Start.Line || finding.Start.Line > edits[len(edits)-1].End.Line {
		p.WriteString(p.program.excerpt(finding.Start, finding.End))
	}
	if !p.taught[finding.Why] {
		p.say(faint.Sprint("Why: "), finding.Why)
	}
	p.taught[finding.Why] = true
}

func (p *page) fixes(fixes []engine.Finding) {
	fixes = slices.SortedStableFunc(slices.Values(fixes), func(a, b engine.Finding) int { return a.Start.Line - b.Start.Line })
	var edits []engine.Edit
	for i, fix := range fixes {
		if fix.Sure {
			p.explain(good.Sprint("fix:"), fix)
		} else {
			p.explain(caution.Sprint("unsure fix:"), fix)
		}
		p.attention(fix.Attention)
		p.say("", fix.Question)
		p.say(either(len(fix.Choices) > 0, faint.Sprint("Likeliest: "), ""), fix.Change)
		// Fixes on one line share a diff, as neither alone would show what the line should be.
		edits = append(edits, fix.Edits...)
		if i+1 < len(fixes) && len(fix.Choices) == 0 && fixes[i+1].Edits[0].Start.Line == edits[len(edits)-1].End.Line {
			continue
		}
		p.WriteString(p.program.diff(edits))
		edits = nil
		for _, choice := range fix.Choices {
			if p.say(faint.Sprint("Or: "), choice.Change); len(choice.Edits) > 0 {
				p.WriteString(p.program.diff(choice.Edits))
			}
		}
		fmt.Fprintln(p)
	}
}

func (p *page) problem(label string, finding engine.Finding) {
	p.explain(label, finding)
	if len(finding.Edits) == 0 {
		p.say("", finding.Change)
	} else {
		p.say(faint.Sprint("If you agree: "), finding.Change)
		p.WriteString(p.program.diff(finding.Edits))
	}
	fmt.Fprintln(p)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
