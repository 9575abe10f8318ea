// Package explain holds what the student reads. catalogue.txt has the words, and the rest picks an entry for
// a mistake and fills in the student's own names.
package explain

import (
	_ "embed"
	"slices"
	"strings"
)

// catalogue is searched in place, so that a process pays only for the entries that it shows.
//
//go:embed catalogue.txt
var catalogue string

// common is the section of phrases that belong to no one mistake.
const common = "common"

// section returns the lines under [key], up to the next blank one.
func section(key string) string {
	_, rest, _ := strings.Cut(catalogue, "\n["+key+"]\n")
	if end := strings.Index(rest, "\n\n"); end >= 0 {
		return rest[:end+1]
	}
	return rest
}

// field returns one text of an entry. A key is a code, or "code/variant".
func field(key, name string) string {
	for line := range strings.Lines(section(key)) {
		if text, ok := strings.CutPrefix(line, name+": "); ok {
			return strings.TrimSpace(text)
		}
	}
	if code, _, isVariant := strings.Cut(key, "/"); isVariant {
		return field(code, name)
	}
	return ""
}

// phrase fills in a common text. Its arguments are pairs of a placeholder and its value.
func phrase(name string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(field(common, name))
}

// Codes lists the kinds of mistake, in alphabetical order.
func Codes() []string {
	var codes []string
	for line := range strings.Lines(catalogue) {
		if key, ok := strings.CutPrefix(line, "["); ok && !strings.Contains(key, "/") && line != "["+common+"]\n" {
			codes = append(codes, strings.TrimSuffix(key, "]\n"))
		}
	}
	slices.Sort(codes)
	return codes
}

// CatchAll says whether a code's wording only says that something is wrong.
func CatchAll(code string) bool {
	return strings.HasPrefix(code, "other-")
}

// Lesson is an entry of the catalogue, apart from any one program.
type Lesson struct {
	// Message has … where a program's own names would be.
	Message, Why, Advice string
	// Before and After are an example. They are empty for what no text can show, such as an encoding.
	Before, After string
	// InMain says that the example is a piece of a function's body.
	InMain bool
}

// Lookup returns the lesson for a code.
func Lookup(code string) (Lesson, bool) {
	if !slices.Contains(Codes(), code) {
		return Lesson{}, false
	}
	text := func(name string) string { return fill(field(code, name), func(string) string { return "`…`" }) }
	lesson := Lesson{Message: text("message"), Why: text("why"), Advice: text("advice")}
	for line := range strings.Lines(section(code)) {
		mark, rest := line[:2], line[2:]
		if mark == "  " || mark == "- " {
			lesson.Before += rest
		}
		if mark == "  " || mark == "+ " {
			lesson.After += rest
		}
		lesson.InMain = lesson.InMain || line == "example in main:\n"
	}
	return lesson, true
}

// fill replaces each {placeholder} in a text. Other braces are C's, and stay.
func fill(text string, value func(placeholder string) string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, "{")
		if out.WriteString(plain); !found {
			return out.String()
		}
		name, after, closed := strings.Cut(rest, "}")
		if closed && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz") == "" {
			out.WriteString(value(name))
			text = after
		} else {
			out.WriteString("{")
			text = rest
		}
	}
}
