package main

import (
	"fmt"
	"regexp"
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

var backquoted = regexp.MustCompile("`[^`]+`")

// report is all that a student reads about one file: fixes, errors, warnings, and a last line.
func report(result outcome) string {
	var out strings.Builder
	program := newListing(result.file.Text)
	heading := func(label string, finding engine.Finding) {
		message := backquoted.ReplaceAllStringFunc(visible(finding.Message), func(code string) string { return quoted.Sprint(code) })
		fmt.Fprintln(&out, bold.Sprintf("%s:%d:", visible(result.name), finding.Start.Line), label, message)
	}
	problem := func(label string, finding engine.Finding) {
		heading(label, finding)
		if len(finding.Edits) == 0 {
			fmt.Fprintln(&out, program.excerpt(finding.Start, finding.End))
			return
		}
		fmt.Fprintln(&out, faint.Sprint("  You could make this change; cmend leaves it to you:"))
		fmt.Fprintln(&out, program.diff(finding.Edits))
	}

	// Fixes on one line share a diff, as neither alone would show what the line should be.
	var edits []engine.Edit
	fixes := result.answer.Fixes
	for i, fix := range fixes {
		if fix.Sure {
			heading(good.Sprint("fix:"), fix)
		} else {
			heading(caution.Sprint("unsure fix:"), fix)
		}
		edits = append(edits, fix.Edits...)
		if len(edits) > 0 && (i+1 == len(fixes) || fixes[i+1].Start.Line != fix.End.Line) {
			fmt.Fprintln(&out, program.diff(edits))
			edits = nil
		}
	}
	for _, remaining := range result.answer.Errors {
		problem(bad.Sprint("error:"), remaining)
	}
	for _, warning := range result.answer.Warnings {
		problem(caution.Sprint("warning:"), warning)
	}
	fmt.Fprintln(&out, bold.Sprint(lastLine(result)))
	return out.String()
}
