package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"

	"cmend/internal/engine"
	"cmend/internal/run"
)

// runView words the runs of one program.
type runView struct {
	name    string
	program listing
}

var betweenBlanks = regexp.MustCompile(`[^\t\n]+`)

// relay passes a program's output on. A terminal gets no control characters but tabs and line ends.
func relay(to *os.File, text string) {
	if isTerminal(to) {
		text = betweenBlanks.ReplaceAllStringFunc(text, visible)
	}
	_, _ = io.WriteString(to, text) // as for all else that is printed
}

// ending says how a run ended, if that is worth saying.
func (v runView) ending(outcome run.Outcome) string {
	report := v.remarks(outcome)
	if outcome.Crash == nil && outcome.Exit != 0 {
		report += fmt.Sprintf("%s: the program ended with exit code %d.\n", v.name, outcome.Exit)
	}
	return report
}

// remarks shows the crash with its line, and then the notes.
func (v runView) remarks(outcome run.Outcome) string {
	var out strings.Builder
	say := func(line int, label, text string) {
		place := either(line == 0, v.name, fmt.Sprintf("%s:%d", v.name, line))
		fmt.Fprintf(&out, "%s %s %s\n", bold.Sprint(place+":"), label, sentence(text))
	}
	if crash := outcome.Crash; crash != nil {
		say(crash.Line, bad.Sprint("stopped:"), crash.Sentence)
		if 0 < crash.Line && crash.Line <= v.program.lines.LineOf(len(v.program.code)) {
			start := engine.Place{Line: crash.Line, Byte: v.program.lines.Line(crash.Line).Start}
			out.WriteString(v.program.excerpt(start, start))
		}
	}
	for _, note := range outcome.Notes {
		say(note.Line, caution.Sprint("note:"), note.Sentence)
	}
	return out.String()
}

func (v runView) test(name string, result run.Result) string {
	report := either(result.Passed, good.Sprint("pass"), bad.Sprint("FAIL")) + " " + visible(name) + "\n"
	if d := result.Difference; d != nil {
		const ended = "(the end of the output)"
		report += fmt.Sprintf("  Line %d of the output differs, at character %d:\n", d.Line, d.Column)
		report += fmt.Sprintf("  expected  %s\n  printed   %s\n", either(d.Expected == "", ended, d.Expected), either(d.Actual == "", ended, d.Actual))
		report += strings.Repeat(" ", 12+uniseg.StringWidth(string([]rune(d.Expected)[:d.Same]))) + bad.Sprint("^") + "\n"
	}
	return report + v.remarks(result.Outcome)
}
