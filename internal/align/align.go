// Package align lines up a program's output with the expected one, by words, numbers and single signs.
package align

import (
	"slices"
	"strings"

	"cmend/internal/source"
)

// Class is a kind of token.
type Class uint8

// The values of Class.
const (
	Blank Class = iota
	Sign
	Word
	Number
)

// What each difference costs. A wrong number is nearer than a missing one.
const (
	respelt  = 1 // another case, or the same number with other decimals
	replaced = 2
	missing  = 3
	foreign  = 5 // replaced by a token of another class
)

// window is how many tokens from the first difference on are lined up. The rest are compared in step.
const window = 96

// Text is an output, split into tokens.
type Text struct {
	text   string
	tokens []token
}

type token struct {
	source.Span
	text  string
	class Class
}

// Split reads an output. With trim, blanks at the ends of lines and empty lines do not count.
func Split(text string, trim bool) Text {
	var tokens []token
	dropBlanks := func() {
		for trim && len(tokens) > 0 && tokens[len(tokens)-1].class == Blank {
			tokens = tokens[:len(tokens)-1]
		}
	}
	for at := 0; at < len(text); {
		class, size := scan(text[at:])
		if text[at] == '\n' {
			dropBlanks()
		}
		if text[at] != '\n' || !trim || len(tokens) > 0 {
			tokens = append(tokens, token{source.Span{Start: at, End: at + size}, text[at : at+size], class})
		}
		at += size
	}
	dropBlanks()
	return Text{text, tokens}
}

func isDigit(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

func scan(text string) (class Class, size int) {
	if isDigit(text, 0) || text[0] == '-' && isDigit(text, 1) {
		for size = 1; isDigit(text, size) || isDigit(text, size+1) && text[size] == '.'; {
			size++
		}
		return Number, size
	}
	for size < len(text) && (text[size] >= 0x80 || 'a' <= text[size]|0x20 && text[size]|0x20 <= 'z') {
		size++
	}
	switch {
	case size > 0:
		return Word, size
	case strings.IndexByte(" \t\r\n\v\f", text[0]) >= 0:
		return Blank, 1
	}
	return Sign, 1
}

// ClassOf is the highest class of any token in a text. That of no text is Blank.
func ClassOf(text string) (highest Class) {
	for text != "" {
		class, size := scan(text)
		highest, text = max(highest, class), text[size:]
	}
	return highest
}

func cost(a, b token) int {
	switch {
	case a.text == b.text:
		return 0
	case a.class != b.class:
		return foreign
	case a.class == Word && strings.EqualFold(a.text, b.text),
		a.class == Number && strings.Contains(a.text+b.text, ".") && (strings.HasPrefix(a.text, b.text) || strings.HasPrefix(b.text, a.text)):
		return respelt
	}
	return replaced
}

// table has the cost of turning each tail of a into each tail of b.
type table struct {
	a, b    []token
	skipped int // equal tokens before them
	costs   []int16
}

func newTable(actual, expected Text) table {
	same := 0
	for same < min(len(actual.tokens), len(expected.tokens)) && actual.tokens[same].text == expected.tokens[same].text {
		same++
	}
	t := table{a: actual.tokens[same:min(len(actual.tokens), same+window)], b: expected.tokens[same:min(len(expected.tokens), same+window)], skipped: same}
	t.costs = make([]int16, (len(t.a)+1)*(len(t.b)+1))
	for i := len(t.a); i >= 0; i-- {
		for j := len(t.b); j >= 0; j-- {
			best := missing * (len(t.a) - i + len(t.b) - j)
			if i < len(t.a) && j < len(t.b) {
				best = min(t.at(i+1, j+1)+cost(t.a[i], t.b[j]), t.at(i+1, j)+missing, t.at(i, j+1)+missing)
			}
			t.costs[i*(len(t.b)+1)+j] = int16(best)
		}
	}
	return t
}

func (t *table) at(i, j int) int { return int(t.costs[i*(len(t.b)+1)+j]) }

// Distance is 0 for outputs that agree, and grows by about 2 for each wrong token.
func Distance(actual, expected Text) int {
	t := newTable(actual, expected)
	a, b := actual.tokens[t.skipped+len(t.a):], expected.tokens[t.skipped+len(t.b):]
	distance := t.at(0, 0) + missing*max(len(a)-len(b), len(b)-len(a))
	for i := range min(len(a), len(b)) {
		distance += cost(a[i], b[i])
	}
	return distance
}

// Hunk says that a span of the output, which may be empty, should be Want.
type Hunk struct {
	source.Span
	Want string
}

// Hunks lists the first differences in order. Each is one wrong token, or a run of extra or of missing ones.
func Hunks(actual, expected Text) (hunks []Hunk) {
	t, at := newTable(actual, expected), 0
	if t.skipped > 0 {
		at = actual.tokens[t.skipped-1].End
	}
	add := func(h Hunk) {
		if n := len(hunks) - 1; n >= 0 && hunks[n].End == h.Start && (h.Want == "" && hunks[n].Want == "" || hunks[n].Start == h.End) {
			h = Hunk{source.Span{Start: hunks[n].Start, End: h.End}, hunks[n].Want + h.Want}
			hunks = hunks[:n]
		}
		hunks, at = append(hunks, h), h.End
	}
	for i, j := 0, 0; i < len(t.a) || j < len(t.b); {
		switch {
		case i < len(t.a) && j < len(t.b) && t.at(i, j) == t.at(i+1, j+1)+cost(t.a[i], t.b[j]):
			if at = t.a[i].End; t.a[i].text != t.b[j].text {
				add(Hunk{t.a[i].Span, t.b[j].text})
			}
			i, j = i+1, j+1
		case i < len(t.a) && t.at(i, j) == t.at(i+1, j)+missing:
			add(Hunk{t.a[i].Span, ""})
			i++
		default:
			add(Hunk{source.Span{Start: at, End: at}, t.b[j].text})
			j++
		}
	}
	if len(t.a) == window || len(t.b) == window { // near the cut, differences may come from the cut itself
		sure := t.a[:min(len(t.a), window/2)]
		return slices.DeleteFunc(hunks, func(h Hunk) bool { return len(sure) > 0 && h.Start > sure[len(sure)-1].End })
	}
	return hunks
}
