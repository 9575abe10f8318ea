package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"cmend/internal/engine"
	"cmend/internal/source"
)

const (
	tabWidth = 4
	// A long line is cut to this many bytes on either side of its first mark.
	maxSideBytes = 120
)

// style is how one kind of line looks.
type style struct {
	sign         string
	text, marked *color.Color
}

var (
	keptStyle    = style{" ", color.New(color.Reset), color.New(color.FgRed, color.ReverseVideo)}
	removedStyle = style{"-", color.New(color.FgRed), color.New(color.FgRed, color.ReverseVideo)}
	addedStyle   = style{"+", color.New(color.FgGreen), color.New(color.FgGreen, color.ReverseVideo)}
)

// listing prints parts of a program.
type listing struct {
	code  string
	lines source.Lines
}

func newListing(code string) listing {
	return listing{code, source.NewLines(code)}
}

// excerpt shows the line on which a span starts.
func (l listing) excerpt(start, end engine.Place) string {
	line := l.lines.Line(start.Line)
	marked := source.Span{Start: start.Byte - line.Start, End: end.Byte - line.Start}
	return splitLines(l.code[line.Start:line.End]+"\n", []source.Span{marked})[0].render(start.Line, keptStyle)
}

// diff shows the lines that edits change. Only those lines and their neighbours are compared, so that
// the cost does not grow with the program.
func (l listing) diff(edits []engine.Edit) string {
	first, last := edits[0].Start.Line, 0
	for _, edit := range edits {
		first, last = min(first, edit.Start.Line), max(last, edit.End.Line)
	}
	first = max(1, first-1)
	from, to := l.lines.Line(first).Start, l.lines.Line(last+2).Start

	var local []source.Edit
	for _, edit := range edits {
		local = append(local, source.Edit{Span: source.Span{Start: edit.Start.Byte - from, End: edit.End.Byte - from}, Text: edit.Text})
	}
	var removed, added []source.Span
	shift := 0
	for _, edit := range source.Sorted(local) {
		removed = append(removed, edit.Span)
		added = append(added, source.Span{Start: edit.Start + shift, End: edit.Start + shift + len(edit.Text)})
		shift += len(edit.Text) - (edit.End - edit.Start)
	}
	window := l.code[from:to]
	return renderDiff(splitLines(window, removed), splitLines(source.Apply(window, local), added), first)
}

// renderDiff numbers the lines of before from first. Added lines have no number, as the file has none for them yet.
func renderDiff(before, after []markedLine, first int) string {
	context := 0
	if len(before) != len(after) {
		context = 1 // a whole new line makes sense only between its neighbours
	}
	var out strings.Builder
	old := 0 // the first line of before that is not yet dealt with
	changes := lcs.DiffLines(texts(before), texts(after))
	for i, change := range changes {
		for old = max(old, change.Start-context); old < change.Start; old++ {
			out.WriteString(markedLine{text: before[old].text}.render(first+old, keptStyle))
		}
		added := after[change.ReplStart:change.ReplEnd]
		inPairs := len(added) == change.End-change.Start // then each new line stands under its old one
		for ; old < change.End; old++ {
			out.WriteString(before[old].render(first+old, removedStyle))
			if inPairs {
				out.WriteString(added[0].render(0, addedStyle))
				added = added[1:]
			}
		}
		for _, line := range added {
			out.WriteString(line.render(0, addedStyle))
		}
		limit := len(before)
		if i+1 < len(changes) {
			limit = changes[i+1].Start
		}
		for ; old < min(limit, change.End+context); old++ {
			out.WriteString(markedLine{text: before[old].text}.render(first+old, keptStyle))
		}
	}
	return out.String()
}

// markedLine is a line without its line break, and the parts of it that stand out, in order. An empty
// mark is where the other side of the diff has something.
type markedLine struct {
	text  string
	marks []source.Span
}

func texts(lines []markedLine) []string {
	var all []string
	for _, line := range lines {
		all = append(all, line.text)
	}
	return all
}

// splitLines shares out marks, which are spans of text in order, among its lines.
func splitLines(text string, marks []source.Span) []markedLine {
	var all []markedLine
	index := source.NewLines(text)
	for number := 1; index.Line(number).Start < len(text); number++ {
		span := index.Line(number)
		if number == 1 && strings.HasPrefix(text, "\ufeff") {
			span.Start += len("\ufeff")
		}
		for len(marks) > 0 && marks[0].End < span.Start {
			marks = marks[1:]
		}
		all = append(all, markedLine{text, marks}.slice(span))
	}
	return all
}

// slice is the part of the line within span.
func (m markedLine) slice(span source.Span) markedLine {
	part := markedLine{text: m.text[span.Start:span.End]}
	for _, mark := range m.marks {
		if mark.Start > span.End {
			break
		}
		if start, end := max(mark.Start, span.Start), min(mark.End, span.End); start <= end {
			part.marks = append(part.marks, source.Span{Start: start - span.Start, End: end - span.Start})
		}
	}
	return part
}

// shortened cuts a long line, and returns what shows that at either end.
func (m markedLine) shortened() (left string, part markedLine, right string) {
	centre := 0
	if len(m.marks) > 0 {
		centre = m.marks[0].Start
	}
	span := source.Span{Start: max(0, centre-maxSideBytes), End: min(len(m.text), centre+maxSideBytes)}
	for span.Start > 0 && span.Start < centre && !utf8.RuneStart(m.text[span.Start]) {
		span.Start++
	}
	for span.End < len(m.text) && span.End > centre && !utf8.RuneStart(m.text[span.End]) {
		span.End--
	}
	if span.Start > 0 {
		left = "..."
	}
	if span.End < len(m.text) {
		right = "..."
	}
	return left, m.slice(span), right
}

// render prints the line after its number, if that is not 0. Without colour, a row of ^ shows the marks.
func (m markedLine) render(number int, look style) string {
	return m.paint(number, look, func(int) (*color.Color, string) { return look.marked, "^" })
}

// paint is render with a colour and a sign for each mark.
func (m markedLine) paint(number int, look style, marked func(mark int) (*color.Color, string)) string {
	left, m, right := m.shortened()
	var text, carets strings.Builder
	add := func(piece string, paint *color.Color, caret string) {
		if piece == "" {
			return
		}
		piece = expand(piece, carets.Len())
		text.WriteString(paint.Sprint(piece))
		carets.WriteString(strings.Repeat(caret, uniseg.StringWidth(piece)))
	}
	add(left, faint, " ")
	done := 0
	for i, mark := range m.marks {
		paint, sign := marked(i)
		add(m.text[done:mark.Start], look.text, " ")
		add(m.text[mark.Start:mark.End], paint, sign)
		done = mark.End
	}
	add(m.text[done:], look.text, " ")
	add(right, faint, " ")

	label := ""
	if number > 0 {
		label = strconv.Itoa(number)
	}
	rendered := strings.TrimRight(fmt.Sprintf("%s %s %s", faint.Sprintf("%6s |", label), look.text.Sprint(look.sign), &text), " ") + "\n"
	if partlyMarked := strings.TrimSpace(carets.String()) != "" && strings.Trim(carets.String(), "^") != ""; color.NoColor && partlyMarked {
		rendered += fmt.Sprintf("%6s |   %s\n", "", strings.TrimRight(carets.String(), " "))
	}
	return rendered
}

// expand makes a piece of a line fit to print from the given column, counted from 0.
func expand(piece string, column int) string {
	var out strings.Builder
	for i, part := range strings.Split(piece, "\t") {
		if i > 0 {
			spaces := tabWidth - column%tabWidth
			out.WriteString(strings.Repeat(" ", spaces))
			column += spaces
		}
		part = visible(part)
		out.WriteString(part)
		column += uniseg.StringWidth(part)
	}
	return out.String()
}
