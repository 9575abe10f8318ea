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
	show := func(label string, finding engine.Finding) {
		message := backquoted.ReplaceAllStringFunc(visible(finding.Message), func(code string) string { return quoted.Sprint(code) })
		fmt.Fprintf(&out, "%s %s %s\n", bold.Sprintf("%s:%d:", visible(result.name), finding.Start.Line), label, message)
		if len(finding.Edits) > 0 {
			out.WriteString(program.diff(finding.Edits))
		} else {
			out.WriteString(program.excerpt(finding.Start, finding.End))
		}
		out.WriteString("\n")
	}
	for _, fix := range result.answer.Fixes {
		if fix.Sure {
			show(good.Sprint("fix:"), fix)
		} else {
			show(caution.Sprint("unsure fix:"), fix)
		}
	}
	for _, remaining := range result.answer.Errors {
		show(bad.Sprint("error:"), remaining)
	}
	for _, warning := range result.answer.Warnings {
		show(caution.Sprint("warning:"), warning)
	}
	out.WriteString(bold.Sprint(lastLine(result)) + "\n")
	return out.String()
}
