// Package source holds what every stage says about a program's text: spans, edits and diagnostics.
package source

import (
	"cmp"
	"slices"
	"strings"
)

// Span is the bytes [Start, End) of a text.
type Span struct {
	Start, End int
}

// Edit replaces a span with Text. An empty span inserts.
type Edit struct {
	Span
	Text string
}

// Insert is the edit that puts text at a byte offset.
func Insert(offset int, text string) Edit {
	return Edit{Span{offset, offset}, text}
}

// Sorted returns the edits in the order of the text. Insertions at one offset keep their order.
func Sorted(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End)
	})
}

// Apply returns text with the edits made. They may come in any order, and must not overlap.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	out.Grow(len(text) + 16)
	done := 0
	for _, edit := range Sorted(edits) {
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String()
}
