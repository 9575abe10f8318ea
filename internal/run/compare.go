package run

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Compare is a way to compare outputs. The empty one is Exact.
type Compare string

// The comparisons.
const (
	Exact Compare = "exact"
	Trim  Compare = "trim" // ignores blanks at the ends of lines, and empty lines
)

// Check returns an error for an unknown comparison.
func (c Compare) Check() error {
	if c != "" && c != Exact && c != Trim {
		return fmt.Errorf("%.40q is not a way to compare outputs; use exact or trim", string(c))
	}
	return nil
}

// Difference is the first place where an output is wrong.
type Difference struct {
	// Line and Column are in the program's output, from 1. Column counts characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Expected and Actual are the two lines, as Visible shows them, with … where a long one is cut.
	// One that is empty means that its output had ended.
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	// Same is how many characters at the start of Expected and Actual agree.
	Same int `json:"same"`
	// Offset and ExpectedOffset are the first wrong byte in each output, or its length if it has ended.
	Offset         int `json:"-"`
	ExpectedOffset int `json:"-"`
}

// FirstDifference returns nil if the outputs agree.
func (c Compare) FirstDifference(actual, expected string) *Difference {
	a, e := 0, 0
	for a < len(actual) || e < len(expected) {
		got, gotAt, gotEnd := c.nextLine(actual, a)
		want, wantAt, wantEnd := c.nextLine(expected, e)
		if got != want {
			n := 0
			for n < min(len(got), len(want)) && got[n] == want[n] {
				n++
			}
			for n > 0 && (n < len(got) && !utf8.RuneStart(got[n]) || n < len(want) && !utf8.RuneStart(want[n])) {
				n--
			}
			same := excerpt(got[:n], "")
			return &Difference{
				Line: 1 + strings.Count(actual[:gotAt], "\n"), Column: 1 + utf8.RuneCountInString(got[:n]),
				Expected: excerpt(got[:n], expected[wantAt+n:wantEnd]), Actual: excerpt(got[:n], actual[gotAt+n:gotEnd]),
				Same: utf8.RuneCountInString(same), Offset: gotAt + n, ExpectedOffset: wantAt + n,
			}
		}
		a, e = gotEnd, wantEnd
	}
	return nil
}

// nextLine returns what counts of the first line from an offset on that counts at all, and that line's bounds.
func (c Compare) nextLine(text string, from int) (counted string, start, end int) {
	for line := range strings.Lines(text[from:]) {
		counted = line
		if c == Trim {
			counted = strings.TrimRight(line, " \t\r\n\v\f")
		}
		if counted != "" {
			return counted, from, from + len(line)
		}
		from += len(line)
	}
	return "", from, from
}

// excerpt shows the end of before and the start of after.
func excerpt(before, after string) string {
	const reach = 36 // characters
	if runes := []rune(Visible(before[max(len(before)-8*reach, 0):])); len(runes) > reach {
		before = "…" + string(runes[len(runes)-reach:])
	} else {
		before = string(runes)
	}
	runes := []rune(Visible(after[:min(len(after), 8*reach)]))
	if len(runes) > reach {
		return before + string(runes[:reach]) + "…"
	}
	return before + string(runes)
}

// Visible shows a space as ·, a tab as →, a line's end as ↵, and spells out whatever else cannot be seen.
func Visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == ' ':
			out.WriteRune('·')
		case r == '\t':
			out.WriteRune('→')
		case r == '\n':
			out.WriteRune('↵')
		case size == 1 && (r == utf8.RuneError || !unicode.IsPrint(r)):
			fmt.Fprintf(&out, "<0x%02X>", text[0])
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
