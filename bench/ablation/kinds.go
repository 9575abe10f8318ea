package main

import (
	"regexp"

	"cmend/internal/spectrum"
	"cmend/training/faults"
)

// The rows of the table of students' programs. Only the programs of mixedVerdicts are split further,
// since ablation learns nothing from the rest.
const (
	allPrograms   = "All programs"
	allFail       = "Every test fails"
	mixedVerdicts = "Some tests pass; of these:"
	assignment    = "Assignment"
	alwaysRun     = "Assignment that every test runs"
	condition     = "Condition"
	loop          = "Loop"
	output        = "Output"
	input         = "Input"
	other         = "Other"
	omission      = "Missing statement"
	severalLines  = "Several faulty lines"
)

var (
	textAndComments = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|//.*|/\*.*?(\*/|$)`)
	// kinds are tried in order, so a line with several statements counts as the one that governs the others.
	kinds = []struct {
		name    string
		pattern *regexp.Regexp
	}{
		{loop, regexp.MustCompile(`\b(for|while|do)\b`)},
		{condition, regexp.MustCompile(`\b(if|else|switch|case)\b`)},
		{output, regexp.MustCompile(`\b(f?printf|f?puts|putchar|f?putc)\s*\(`)},
		{input, regexp.MustCompile(`\b(f?scanf|f?gets|getchar|f?getc)\s*\(`)},
		{assignment, regexp.MustCompile(`(^|[^=!<>]|<<|>>)=($|[^=])|\+\+|--`)},
	}
)

func kindOf(line string) string {
	line = textAndComments.ReplaceAllString(line, " ")
	for _, kind := range kinds {
		if kind.pattern.MatchString(line) {
			return kind.name
		}
	}
	return other
}

// split sorts programs into the rows.
type split struct{ groups []*group }

func newSplit() (s split) {
	for _, title := range []string{
		allPrograms, allFail, mixedVerdicts, assignment, alwaysRun, condition, loop, output, input, other, omission, severalLines,
	} {
		s.groups = append(s.groups, &group{title: title})
	}
	return s
}

// add counts a program under each kind of its faulty lines, where only the lines of that kind are sought.
func (s split) add(p faults.Fault, m *spectrum.Matrix, scores scores, faulty []int) {
	sought := map[string][]int{allPrograms: faulty, allFail: faulty}
	if passed, failed := m.Verdicts(); passed > 0 {
		sought[allFail], sought[mixedVerdicts] = nil, faulty
		counts := m.Counts()
		for _, line := range faulty {
			kind := kindOf(m.Lines[line].Text)
			if p.Omission {
				kind = omission
			}
			sought[kind] = append(sought[kind], line)
			if kind == assignment && counts[line] == (spectrum.Count{Passed: passed, Failed: failed}) {
				sought[alwaysRun] = append(sought[alwaysRun], line)
			}
		}
		if len(faulty) > 1 && !p.Omission {
			sought[severalLines] = faulty
		}
	}
	for _, g := range s.groups {
		if lines := sought[g.title]; len(lines) > 0 {
			g.add(p.ID, scores.outcome(lines))
		}
	}
}
