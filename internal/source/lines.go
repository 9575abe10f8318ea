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
	// marks are spread through the text, so that finding a column on a very long line reads little of it.
	marks []mark
}

// mark is the offset of a character, and the number of UTF-16 units before it on its line.
type mark struct{ offset, units int }

// markEvery is the most bytes of a line that Position reads, give or take a character.
const markEvery = 256

// NewLines indexes text. A line ends with LF, CRLF or a lone CR, as it does for a C compiler.
func NewLines(text string) Lines {
	l, last, units := Lines{text: text, starts: []int{0}}, 0, 0
	for i, r := range text {
		if i-last >= markEvery {
			l.marks, last = append(l.marks, mark{i, units}), i
		}
		if units += utf16.RuneLen(r); r == '\n' || r == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			l.starts, last, units = append(l.starts, i+1), i+1, 0
		}
	}
	return l
}

// LineOf returns the line of a byte offset, from 1.
func (l Lines) LineOf(offset int) int {
	return sort.SearchInts(l.starts, offset+1)
}

// Position returns the line of a byte offset and its column in UTF-16 units, both from 1.
func (l Lines) Position(offset int) (line, column int) {
	line = l.LineOf(offset)
	from := mark{offset: l.starts[line-1]}
	if i := sort.Search(len(l.marks), func(i int) bool { return l.marks[i].offset > offset }); i > 0 && l.marks[i-1].offset > from.offset {
		from = l.marks[i-1]
	}
	column = from.units + 1
	for _, r := range l.text[from.offset:offset] {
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
