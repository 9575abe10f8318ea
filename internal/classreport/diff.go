package classreport

import (
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"cmend/internal/engine"
	"cmend/internal/source"
)

const (
	maxDiffLines = 200
	// A long line is cut to this many bytes on either side of its first mark.
	maxSideBytes = 160
)

// Line is one line of a diff.
type Line struct {
	Number int    // in the student's file; 0 for a new line
	Change string // kept, removed, added, or gap for lines that are left out
	Pieces []Piece
}

// Piece is a part of a line. A marked one is what changes, or where the mistake is.
type Piece struct {
	Text   string
	Marked bool
}

// Repair is the diff of all the file's fixes.
func (r *Row) Repair() []Line { return diff(r.Code, engine.Edits(r.Answer.Fixes), 1) }

// Lines shows the example's place, and its fix if it has one.
func (e Example) Lines() []Line {
	const context = 2
	if len(e.Edits) == 0 {
		return excerpt(e.Row.Code, e.Finding, context)
	}
	lines := diff(e.Row.Code, engine.Edits([]engine.Finding{e.Finding}), context)
	place, gap := e.Row.Place(e.Finding), []Line{{Change: "gap"}}
	switch { // a declaration, for one, is added far from the mistake
	case len(place) == 0:
	case !slices.ContainsFunc(lines, func(l Line) bool { return l.Number >= e.Start.Line }):
		return slices.Concat(lines, gap, place)
	case !slices.ContainsFunc(lines, func(l Line) bool { return l.Number > 0 && l.Number <= e.Start.Line }):
		return slices.Concat(place, gap, lines)
	}
	return lines
}

// Place is the line on which a finding starts.
func (r *Row) Place(finding engine.Finding) []Line { return excerpt(r.Code, finding, 0) }

func excerpt(code string, finding engine.Finding, context int) []Line {
	text := newMarkedText(code, []source.Span{{Start: finding.Start.Byte, End: finding.End.Byte}})
	var lines []Line
	for i := max(0, finding.Start.Line-1-context); i < min(len(text.texts), finding.Start.Line+context); i++ {
		lines = append(lines, Line{i + 1, "kept", text.pieces(i)})
	}
	return lines
}

// diff shows what edits do to code, with context lines around each change.
func diff(code string, edits []source.Edit, context int) []Line {
	if len(edits) == 0 {
		return nil
	}
	var removed, added []source.Span
	shift := 0
	for _, edit := range source.Sorted(edits) {
		removed = append(removed, edit.Span)
		added = append(added, source.Span{Start: edit.Start + shift, End: edit.Start + shift + len(edit.Text)})
		shift += len(edit.Text) - (edit.End - edit.Start)
	}
	before, after := newMarkedText(code, removed), newMarkedText(source.Apply(code, edits), added)

	var lines []Line
	show := func(text markedText, change string, from, to int) {
		for i := from; i < to && len(lines) <= maxDiffLines; i++ {
			line := Line{i + 1, change, text.pieces(i)}
			if change == "added" {
				line.Number = 0
			}
			lines = append(lines, line)
		}
	}
	shown := 0 // the lines of before that are dealt with
	changes := lcs.DiffLines(before.texts, after.texts)
	for i, change := range changes {
		if i > 0 && change.Start-context > shown {
			lines = append(lines, Line{Change: "gap"})
		}
		show(before, "kept", max(shown, change.Start-context), change.Start)
		show(before, "removed", change.Start, change.End)
		show(after, "added", change.ReplStart, change.ReplEnd)
		if shown = min(change.End+context, len(before.texts)); i+1 < len(changes) {
			shown = min(shown, changes[i+1].Start)
		}
		show(before, "kept", change.End, shown)
	}
	if len(lines) > maxDiffLines {
		return append(lines[:maxDiffLines], Line{Change: "gap", Pieces: []Piece{{Text: "cmend fix shows the rest"}}})
	}
	return lines
}

// markedText is a program in lines, and the spans of it that stand out, in order.
type markedText struct {
	code  string
	lines source.Lines
	texts []string
	marks []source.Span
}

func newMarkedText(code string, marks []source.Span) markedText {
	m := markedText{code: code, lines: source.NewLines(code), marks: marks}
	for line := m.lines.Line(1); line.Start < len(code); line = m.lines.Line(len(m.texts) + 1) {
		m.texts = append(m.texts, code[line.Start:line.End])
	}
	return m
}

// pieces divides the line at index i.
func (m markedText) pieces(i int) []Piece {
	line := m.lines.Line(i + 1)
	first, _ := slices.BinarySearchFunc(m.marks, line.Start, func(mark source.Span, start int) int { return mark.End - start })
	marks, centre := m.marks[first:], line.Start
	if len(marks) > 0 && marks[0].Start <= line.End {
		centre = max(centre, marks[0].Start)
	}
	from, to := max(line.Start, centre-maxSideBytes), min(line.End, centre+maxSideBytes)
	for from > line.Start && from < centre && !utf8.RuneStart(m.code[from]) {
		from++
	}
	for to < line.End && to > centre && !utf8.RuneStart(m.code[to]) {
		to--
	}

	var pieces []Piece
	add := func(end int, marked bool) {
		if end = min(end, to); end > from {
			pieces, from = append(pieces, Piece{m.code[from:end], marked}), end
		}
	}
	if from > line.Start {
		pieces = append(pieces, Piece{Text: "…"})
	}
	for ; len(marks) > 0 && from < to; marks = marks[1:] {
		add(marks[0].Start, false)
		add(marks[0].End, true)
	}
	if add(to, false); to < line.End {
		pieces = append(pieces, Piece{Text: "…"})
	}
	return pieces
}
