package locate

import (
	"slices"
	"strings"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/mutate"
	"cmend/internal/run"
	"cmend/internal/syntax"
)

// output traces what is wrong in each failing test back to the lines that printed it, and on to what they depend on.
func (o *Observation) output(s sheet) {
	failures, texts, flow := o.failures(), o.texts(), newFlow(o.tree())
	share := 1 / float64(len(failures))
	for _, failure := range failures {
		slice := func(name string, from int, control bool) {
			for line, steps := range flow.slice(from, control, failure.Outcome) {
				s.add(line, name, share/float64(steps))
			}
		}
		if crash := failure.Outcome.Crash; crash != nil && crash.Kind != run.Unsupported {
			s.add(crash.Line, "crash/here", share)
			slice("crash/data", crash.Line, false)
			slice("crash/control", crash.Line, true)
		}
		if len(failure.Hunks) == 0 {
			continue
		}
		line, sort := blame(failure, failure.Hunks[0], texts)
		s.add(line, "output/first", share)
		s.add(line, "output/first-"+sort, share)
		if first := failure.Hunks[0]; first.Start == first.End {
			s.add(failure.Outcome.LineOf(first.End), "output/next", share)
		}
		if sort == "value" || sort == "missing" || sort == "extra" {
			slice("slice/data", line, false)
		}
		if sort != "blank" {
			slice("slice/control", line, true)
		}
		printers(s, failure, texts, share)
		asked := 0
		for _, text := range texts {
			if !ran(failure.Outcome, text.line) && asked < maxStudied && text.isIn(failure.Stdout) && !text.isIn(failure.Outcome.Stdout) {
				asked++
				s.add(text.line, "output/wanted", share)
				slice("slice/wanted", text.line, true)
			}
		}
	}
	for _, text := range texts {
		s.raise(text.line, "output/unwanted", number(!slices.ContainsFunc(o.Tests, func(test run.Test) bool { return text.isIn(test.Stdout) })))
	}
}

// blame finds the line that printed a wrong token, or the last byte before a missing one, and sorts the difference.
func blame(failure mutate.Failure, h align.Hunk, texts []text) (line int, sort string) {
	got := failure.Outcome.Stdout[h.Start:h.End]
	if line = failure.Outcome.LineOf(h.Start); got == "" {
		line = failure.Outcome.LineOf(max(h.Start-1, 0))
	}
	class := align.ClassOf(got + " " + h.Want)
	switch {
	case class == align.Blank:
		return line, "blank"
	case class == align.Sign:
		return line, "sign"
	case got == "":
		return line, "missing"
	case align.ClassOf(got) == align.Word && slices.ContainsFunc(texts, func(t text) bool { return t.line == line && strings.Contains(t.whole, strings.TrimSpace(got)) }):
		return line, "word"
	case h.Want == "":
		return line, "extra"
	}
	return line, "value"
}

// printers says of each line that printed in a failing test whether any or all of its output was wrong.
func printers(s sheet, failure mutate.Failure, texts []text, share float64) {
	wrong, printed, unwanted := map[int]bool{}, map[int]int{}, map[int]int{}
	for _, h := range failure.Hunks {
		line, _ := blame(failure, h, texts)
		wrong[line] = true
	}
	for _, w := range failure.Outcome.Writes[:min(len(failure.Outcome.Writes), 200)] {
		printed[w.Line] += w.End - w.Start
		for _, h := range failure.Hunks {
			if h.Want == "" {
				unwanted[w.Line] += max(min(h.End, w.End)-max(h.Start, w.Start), 0)
			}
		}
	}
	for line, bytes := range printed {
		s.add(line, "output/wrong", share*number(wrong[line]))
		s.add(line, "output/right", share*number(!wrong[line] && unwanted[line] == 0))
		s.add(line, "output/unneeded", share*float64(unwanted[line])/float64(max(bytes, 1)))
	}
}

// text is a string with words that a line prints.
type text struct {
	line    int
	whole   string
	phrases []string // its parts between escapes and conversions
}

func (t text) isIn(output string) bool {
	return !slices.ContainsFunc(t.phrases, func(phrase string) bool { return !strings.Contains(output, phrase) })
}

func (o *Observation) texts() (texts []text) {
	const most = 200
	tree := o.tree()
	for n := range tree.All() {
		if n.Kind != ast.Literal || tree.Op(n) != syntax.String || len(texts) == most {
			continue
		}
		if call := n.Around(tree.Prints); call != nil {
			t := text{line: tree.Line(call.First), whole: tree.Source(n)}
			for _, phrase := range unprinted.Split(strings.Trim(t.whole, `"`), -1) {
				if word.MatchString(phrase) {
					t.phrases = append(t.phrases, strings.TrimSpace(phrase))
				}
			}
			if t.phrases != nil {
				texts = append(texts, t)
			}
		}
	}
	return texts
}
