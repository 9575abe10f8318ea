package main

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/locate"
	"cmend/internal/source"
	"cmend/internal/textfile"
)

const shownSuspects = 3

// locateReport is all that a student reads about a program and its tests: any fixes, the first failing test, the
// suspects, the patch, and a last line.
func locateReport(name string, file textfile.File, answer runner.LocateAnswer) string {
	if answer.Status == runner.DoesNotCompile {
		return report(outcome{name: name, file: file, answer: *answer.Fix, noWrite: true}) + "No test can run until it compiles.\n"
	}
	p := newPage(name, file.Text)
	if answer.Fix != nil {
		p.fixes(answer.Fix.Fixes)
	}
	failing := slices.DeleteFunc(slices.Clone(answer.Tests), func(test locate.Test) bool { return test.Passed })
	if len(failing) > 0 {
		fmt.Fprintln(p, runView{p.name, p.program}.test(failing[0].Name, failing[0].Result))
	} else if i := slices.IndexFunc(answer.Tests, func(test locate.Test) bool { return len(test.Notes) > 0 }); i >= 0 {
		fmt.Fprintln(p, runView{p.name, p.program}.test(answer.Tests[i].Name, answer.Tests[i].Result)) // it may pass by luck
	}
	for i, suspect := range answer.Suspects[:min(len(answer.Suspects), shownSuspects)] {
		p.suspect(i+1, suspect)
	}
	p.patch(answer)
	for _, note := range answer.Notes {
		fmt.Fprintf(p, "%s %s\n\n", caution.Sprint("note:"), sentence(note))
	}
	fmt.Fprintln(p, bold.Sprint(visible(locateVerdict(strings.Replace(name, stdinName, "The program", 1), answer, len(failing)))))
	return p.String()
}

func (p *page) suspect(rank int, suspect locate.Line) {
	label := caution.Sprintf("suspect %d:", rank)
	fmt.Fprintln(p, bold.Sprintf("%s:%d:", p.name, suspect.Line), label, sentence(either(suspect.Reason == "", "Look at this line.", suspect.Reason)))
	start := engine.Place{Line: suspect.Line, Byte: p.program.lines.Line(suspect.Line).Start}
	p.WriteString(p.program.excerpt(start, start))
	if suspect.Gap {
		fmt.Fprintln(p, faint.Sprintf("%6s |   (something may be missing here)", ""))
	}
	p.say("", suspect.Experiment)
	fmt.Fprintln(p)
}

func (p *page) patch(answer runner.LocateAnswer) {
	for _, change := range answer.Changes {
		fmt.Fprintln(p, bold.Sprintf("%s:%d:", p.name, change.Line), good.Sprint("patch:"), sentence(change.Sentence))
		if len(change.Edits) > 0 {
			p.WriteString(p.program.diff(change.Edits))
		}
		fmt.Fprintln(p)
	}
}

func locateVerdict(name string, answer runner.LocateAnswer, failing int) string {
	total := len(answer.Tests)
	these := choose(total, "this test", fmt.Sprintf("these %d tests", total))
	if answer.Fix != nil {
		name += " does not compile. With the " + choose(len(answer.Fix.Fixes), "fix", "fixes") + " above, it"
	}
	switch {
	case answer.Status == runner.CannotRun:
		return fmt.Sprintf("%s cannot be run: %s.", name, answer.Message)
	case failing == 0:
		return fmt.Sprintf("%s passes %s.", name, these)
	}
	verdict := fmt.Sprintf("%s fails %d of %d %s.", name, failing, total, choose(total, "test", "tests"))
	switch {
	case answer.Patch != "":
		return fmt.Sprintf("%s With the patch it passes %s; check that the patch is what you meant.", verdict, these)
	case len(answer.Lines) == 0:
		return verdict
	case answer.Help != source.HelpFix:
		verdict += " Your course leaves the fixing to you."
	}
	return fmt.Sprintf("%s Start at line %d.", verdict, answer.Lines[0])
}
