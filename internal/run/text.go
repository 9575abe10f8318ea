package run

import (
	"regexp"
	"strings"

	"cmend/internal/clang/messages"
	"cmend/internal/run/ir"
	"cmend/internal/source"
)

// text is a program's source.
type text struct {
	code      string
	lines     source.Lines
	lineCount int
}

func newText(code string) text {
	code = messages.WithoutMark(code)
	lines := source.NewLines(code)
	return text{code, lines, lines.LineOf(len(code))}
}

// firstUse returns the first line from a line on that has a name, or 0.
func (t text) firstUse(name string, from int) int {
	for at := range messages.Tokens(t.code) {
		if t.code[at.Start:at.End] == name && t.lines.LineOf(at.Start) >= from {
			return t.lines.LineOf(at.Start)
		}
	}
	return 0
}

var jump = regexp.MustCompile(`^(break|continue|goto|return)\b`)

// isStatement says whether code at a place makes its line executable. clang also places code at braces, and gives
// the jumps between statements the places of statements that may not have run.
func (t text) isStatement(place ir.Place, isJump bool) bool {
	if place.Line() > t.lineCount { // after #line
		return false
	}
	line := t.lines.Line(place.Line())
	rest := t.code[min(line.Start+max(place.Column()-1, 0), line.End):line.End]
	if isJump {
		return jump.MatchString(rest)
	}
	return !strings.HasPrefix(rest, "}") && !strings.HasPrefix(rest, "{")
}
