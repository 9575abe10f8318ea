package source

import (
	"sort"
	"strings"
	"unicode/utf16"
)

// Lines turns byte offsets into the lines and columns that people and editors count in.
type Lines struct {
	text   string
	starts []int
}

// NewLines indexes text. A line ends with LF, CRLF or a lone CR, as it does for a C compiler.
func NewLines(text string) Lines {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return Lines{text, starts}
}

// LineOf returns the line of a byte offset, from 1.
func (l Lines) LineOf(offset int) int {
	return sort.SearchInts(l.starts, offset+1)
}

// Position returns the line of a byte offset and its column in UTF-16 units, both from 1.
func (l Lines) Position(offset int) (line, column int) {
	line, column = l.LineOf(offset), 1
	for _, r := range l.text[l.starts[line-1]:offset] {
		column += utf16.RuneLen(r)
	}
	return line, column
}

// Line returns the span of a line, counted from 1, without its line break. Past the last line it is
// the end of the text.
func (l Lines) Line(line int) Span {
	if line > len(l.starts) {
		return Span{len(l.text), len(l.text)}
	}
	start, end := l.starts[line-1], len(l.text)
	if line < len(l.starts) {
		end = start + len(strings.TrimRight(l.text[start:l.starts[line]], "\r\n"))
	}
	return Span{start, end}
}
