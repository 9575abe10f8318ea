package label

import (
	"slices"

	"cmend/internal/syntax"
)

// Programs that differ in more tokens than maxDistance, or over a stretch that needs a larger table than
// maxCells, are too unlike to say what was meant.
const (
	maxDistance = 60
	maxCells    = 1 << 22
)

// table holds the edit distance from each start of a to each start of b, in rows of len(b)+1.
func table(a, b []syntax.Token) []int32 {
	width := len(b) + 1
	cells := make([]int32, (len(a)+1)*width)
	for j := range width {
		cells[j] = int32(j)
	}
	for i := range a {
		above, row := cells[i*width:(i+1)*width], cells[(i+1)*width:(i+2)*width]
		row[0] = int32(i + 1)
		for j := range b {
			change := above[j]
			if a[i].Kind != b[j].Kind || a[i].Text != b[j].Text {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
		}
	}
	return cells
}

// Distance counts the tokens to insert, delete or replace to turn a into b, up to limit. It follows only the
// diagonals of the table that so few changes can reach (Ukkonen, 1985).
func Distance(a, b []syntax.Token, limit int) int {
	_, a, b = syntax.Trim(a, b)
	goal := len(b) - len(a)
	// furthest[limit+1+k] is how far into a the diagonal j - i = k has come.
	furthest, last := slices.Repeat([]int{-2}, 2*limit+3), slices.Repeat([]int{-2}, 2*limit+3)
	last[limit+1] = -1
	for d := range limit {
		for k := max(-d, -len(a)); k <= min(d, len(b)); k++ {
			at := limit + 1 + k
			i := min(max(last[at]+1, last[at-1], last[at+1]+1), len(a), len(b)-k)
			for i < len(a) && i+k < len(b) && a[i].Text == b[i+k].Text {
				i++
			}
			if furthest[at] = i; k == goal && i == len(a) {
				return d
			}
		}
		furthest, last = last, furthest
	}
	return limit
}

// alignment is one shortest way from a program's tokens to the wanted ones.
type alignment struct {
	distance       int
	partner        []int  // for each token, the equal token of the wanted program, or -1
	near           []bool // for each token, whether a change is within reach
	added, removed map[string]bool
	hunks          []hunk // the last in the text first
}

// hunk is a run of changes, with at most one unchanged token between any two, that turns the tokens from
// first up to end into the wanted program's from wantedFirst up to wantedEnd.
type hunk struct {
	first, end, wantedFirst, wantedEnd int
	changes                            int
}

// hunkAt returns the hunk nearest to a token.
func (al alignment) hunkAt(token int) hunk {
	away := func(h hunk) int { return max(h.first-token, token-h.end, 0) }
	return slices.MinFunc(al.hunks, func(a, b hunk) int { return away(a) - away(b) })
}

// reach allows for the many places at which one change can be made, as in `)))`.
const reach = 4

func align(from, to []syntax.Token) (alignment, bool) {
	prefix, a, b := syntax.Trim(from, to)
	if len(a)*len(b) > maxCells || Distance(a, b, maxDistance) == maxDistance {
		return alignment{}, false
	}
	al := alignment{partner: make([]int, len(from)), near: make([]bool, len(from)), added: map[string]bool{}, removed: map[string]bool{}}
	for i := range from {
		if al.partner[i] = i; i >= prefix {
			al.partner[i] += len(to) - len(from)
		}
	}
	cells, width := table(a, b), len(b)+1
	al.distance = int(cells[len(cells)-1])
	for i, j := len(a), len(b); i > 0 || j > 0; {
		here := cells[i*width+j]
		if i > 0 && j > 0 && a[i-1].Text == b[j-1].Text {
			i, j = i-1, j-1
			al.partner[prefix+i] = prefix + j
			continue
		}
		if n := len(al.hunks); n == 0 || al.hunks[n-1].first > prefix+i+1 {
			al.hunks = append(al.hunks, hunk{end: prefix + i, wantedEnd: prefix + j})
		}
		replaces := i > 0 && j > 0 && here == cells[(i-1)*width+j-1]+1
		deletes := !replaces && i > 0 && here == cells[(i-1)*width+j]+1
		if replaces || deletes {
			i--
			al.partner[prefix+i], al.removed[a[i].Text] = -1, true
		}
		if !deletes {
			j--
			al.added[b[j].Text] = true
		}
		h := &al.hunks[len(al.hunks)-1]
		h.first, h.wantedFirst, h.changes = prefix+i, prefix+j, h.changes+1
		for k := max(prefix+i-reach, 0); k <= min(prefix+i+reach, len(from)-1); k++ {
			al.near[k] = true
		}
	}
	return al, al.distance > 0
}
