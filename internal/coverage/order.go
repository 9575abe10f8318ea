package coverage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/spectrum"
)

// sortLines puts the lines in the order of the source, where GZoltar lists them method by method.
// Classes and files stay in the order in which they first appear. It returns each line's new index.
func sortLines(m *spectrum.Matrix) []int {
	type place struct{ unit, number, index int }
	places, units := make([]place, len(m.Lines)), map[string]int{}
	for i, line := range m.Lines {
		unit, number := splitName(line.Name)
		if _, seen := units[unit]; !seen {
			units[unit] = i
		}
		places[i] = place{units[unit], number, i}
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(a.unit-b.unit, cmp.Compare(a.number, b.number), a.index-b.index)
	})

	moved, lines := make([]int, len(places)), make([]spectrum.Line, len(places))
	for i, place := range places {
		moved[place.index], lines[i] = i, m.Lines[place.index]
	}
	m.Lines = lines
	for i, test := range m.Tests {
		m.Tests[i].Covered = renumber(test.Covered, moved)
	}
	return moved
}

// renumber works in place, and returns the new indexes in order and without repeats.
func renumber(lines, moved []int) []int {
	for i, line := range lines {
		lines[i] = moved[line]
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// splitName reads FILE:LINE, CLASS#LINE and CLASS#METHOD(TYPES):LINE. Any other name is a unit of its own.
func splitName(name string) (unit string, number int) {
	end := strings.LastIndexAny(name, ":#")
	number, err := strconv.Atoi(name[end+1:])
	if end < 0 || err != nil {
		return name, 0
	}
	if unit = name[:end]; strings.HasSuffix(unit, ")") {
		unit, _, _ = strings.Cut(unit, "#")
	}
	return unit, number
}
