package run

import (
	"regexp"
	"strings"

	"cmend/internal/clang/messages"
	"cmend/internal/run/ir"
)

// lineEnd is what ends a line for clang.
var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

func lineAt(code string, offset int) int {
	return 1 + len(lineEnd.FindAllStringIndex(code[:offset], -1))
}

// firstUse returns the first line with a name, or 0.
func firstUse(code, name string) int {
	return firstUseFrom(code, name, 0)
}

func firstUseFrom(code, name string, line int) int {
	start := 0
	if ends := lineEnd.FindAllStringIndex(code, max(line-1, 0)); len(ends) > 0 {
		start = ends[len(ends)-1][1]
	}
	for at := range messages.Tokens(code) {
		if at.Start >= start && code[at.Start:at.End] == name {
			return lineAt(code, at.Start)
		}
	}
	return 0
}

var jump = regexp.MustCompile(`^(break|continue|goto|return)\b`)

// statements returns lower's test of what makes a line executable. clang also places code at closing braces, and
// gives the jumps between statements the places of statements that may not have run.
func statements(code string) func(ir.Place, bool) bool {
	lines := lineEnd.Split(code, -1)
	return func(place ir.Place, isJump bool) bool {
		if place.Line() > len(lines) { // after #line
			return false
		}
		line := lines[place.Line()-1]
		text := line[min(max(place.Column()-1, 0), len(line)):]
		if isJump {
			return jump.MatchString(text)
		}
		return !strings.HasPrefix(text, "}") && !strings.HasPrefix(text, "{")
	}
}
