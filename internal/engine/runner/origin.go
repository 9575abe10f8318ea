package runner

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/engine"
	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/source"
)

// origin leads from the code that ran, which has its fixes and no byte order mark, back to the request's.
type origin struct {
	code, mark      string
	lines, ranLines source.Lines
	fixes           source.Patch
}

func newOrigin(code string, fix *engine.Answer) origin {
	o, ran := origin{code: code, lines: source.NewLines(code)}, code
	if fix != nil {
		o.fixes, ran = o.fixes.Then(code, engine.Edits(fix.Fixes), 0), fix.Code
	}
	if strings.HasPrefix(ran, byteOrderMark) {
		o.mark = byteOrderMark
	}
	o.ranLines = source.NewLines(ran)
	return o
}

// line keeps 0, which is no line. It goes by a line's end, as a fix may have put a line break before its start.
func (o origin) line(number int) int {
	if number == 0 {
		return 0
	}
	end := o.ranLines.Line(number).End
	span, _ := o.fixes.Origin(source.Span{Start: end, End: end})
	return o.lines.LineOf(span.Start)
}

// lineOrCode matches code between backquotes too, so that it is passed over.
var lineOrCode = regexp.MustCompile("`[^`]*`|\\bline [0-9]+")

// text renumbers the lines that a sentence names.
func (o origin) text(sentence string) string {
	return lineOrCode.ReplaceAllStringFunc(sentence, func(match string) string {
		if number, err := strconv.Atoi(strings.TrimPrefix(match, "line ")); err == nil {
			return fmt.Sprint("line ", o.line(number))
		}
		return match
	})
}

func (o origin) edits(edits []source.Edit) []engine.Edit {
	var moved []source.Edit
	for _, edit := range source.Sorted(edits) {
		span, exact := o.fixes.Origin(source.Span{Start: edit.Start + len(o.mark), End: edit.End + len(o.mark)})
		if !exact {
			return []engine.Edit{}
		}
		moved = append(moved, source.Edit{Span: span, Text: edit.Text})
	}
	return engine.Placed(o.code, moved)
}

func (o origin) answer(verdict Verdict, result locate.Result) LocateAnswer {
	answer := LocateAnswer{
		Tests: []locate.Test{}, Lines: []int{}, Suspects: []locate.Line{}, Changes: []Change{}, Notes: append([]string{}, result.Notes...),
	}
	status := Passes
	for i, test := range result.Tests {
		if !test.Passed {
			status = Fails
		}
		test.Name, test.Outcome = cmp.Or(test.Name, fmt.Sprint(i+1)), o.outcome(test.Outcome)
		answer.Tests = append(answer.Tests, test)
	}
	verdict.Status, verdict.Message = cmp.Or(verdict.Status, status), o.text(verdict.Message)
	answer.Verdict = verdict
	seen := map[int]bool{}
	for _, suspect := range result.Lines {
		suspect.Reason, suspect.Experiment = o.text(suspect.Reason), o.text(suspect.Experiment)
		if suspect.Line = o.line(suspect.Line); !seen[suspect.Line] {
			answer.Lines, answer.Suspects = append(answer.Lines, suspect.Line), append(answer.Suspects, suspect)
		}
		seen[suspect.Line] = true
	}
	if result.Patch != nil {
		answer.Patch = o.mark + result.Patch.Code
		for _, change := range result.Patch.Changes {
			answer.Changes = append(answer.Changes, Change{o.line(change.Line), o.text(change.Sentence), o.edits(change.Edits)})
		}
	}
	return answer
}

func (o origin) outcome(ran run.Outcome) run.Outcome {
	shown := run.Outcome{Stdout: cut(ran.Stdout), Stderr: cut(ran.Stderr), Exit: ran.Exit, Notes: []run.Note{}}
	if ran.Crash != nil {
		crash := *ran.Crash
		crash.Line, crash.Sentence, crash.Values = o.line(crash.Line), o.text(crash.Sentence), slices.Clone(crash.Values)
		for i, value := range crash.Values {
			if strings.HasSuffix(value.Name, "_line") {
				crash.Values[i].Value = int64(o.line(int(value.Value)))
			}
		}
		shown.Crash = &crash
	}
	for _, note := range ran.Notes {
		note.Line, note.Sentence = o.line(note.Line), o.text(note.Sentence)
		shown.Notes = append(shown.Notes, note)
	}
	return shown
}

func cut(output string) string {
	if len(output) <= ShownOutput {
		return output
	}
	return strings.ToValidUTF8(output[:ShownOutput], "") + "…"
}
