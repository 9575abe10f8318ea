package deepfix

import (
	"math/rand/v2"
	"slices"

	"cmend/internal/deepfix"
	"cmend/training/example"
)

const mostMutations = 5

// Case is a mutated program, as a network sees it, with the fix of its first wrong line.
type Case struct {
	Listing deepfix.Listing
	Fix     deepfix.Fix
	guides  []int32
}

func (c Case) example() example.Sequence {
	return example.Sequence{Input: c.Listing.Input(), Output: c.Fix.Output(), Guides: c.guides}
}

// typo is what a mutation finds, and what it leaves in its place.
type typo [2]string

var (
	// evenTypos are the paper's mutations.
	evenTypos = []typo{
		{"(", ""}, {")", ""}, {",", ""}, {";", ""}, {"{", ""}, {"}", ""},
		{"(", "( ("}, {")", ") )"}, {",", ", ,"}, {"{", "{ {"}, {"}", "} }"},
		{";", ","}, {",", ";"}, {";", "."}, {") ;", "; )"},
	}
	// moreBraces has those of braces three times, as they take the longest to learn.
	moreBraces = slices.Concat(evenTypos, slices.Repeat([]typo{{"{", ""}, {"}", ""}, {"{", "{ {"}, {"}", "} }"}}, 2))
)

// mistype gives up to n lines a typo each, and then mends the first few of them.
func (p program) mistype(typos []typo, n, mended int, random *rand.Rand) Case {
	correct := p.listing.Rename(nil)
	wrong := slices.Clone(correct)
	var lines []int
	for range n {
		drawn := typos[random.IntN(len(typos))]
		found, left := deepfix.Spell(drawn[0]), deepfix.Spell(drawn[1])
		var places []place
		for i, line := range correct {
			for k := range line {
				if len(line)-k >= len(found) && slices.Equal(line[k:k+len(found)], found) && !slices.Contains(lines, i) {
					places = append(places, place{i, k})
				}
			}
		}
		if len(places) > 0 {
			at := places[random.IntN(len(places))]
			wrong[at.line] = slices.Concat(correct[at.line][:at.index], left, correct[at.line][at.index+len(found):])
			lines = append(lines, at.line)
		}
	}
	slices.Sort(lines)
	for _, line := range lines[:min(mended, len(lines))] {
		wrong[line] = correct[line]
	}
	if mended >= len(lines) {
		return Case{Listing: wrong}
	}
	first := lines[mended]
	return Case{wrong, deepfix.Fix{Where: deepfix.Instead, Line: first, Symbols: correct[first]}, copyGuides(wrong, first, correct[first])}
}

// copyGuides leads the attention along a line's number and then along the line, as the decoder writes it anew.
func copyGuides(wrong deepfix.Listing, line int, right []deepfix.Symbol) []int32 {
	guides, symbols := wrong.Positions(line)
	symbols = append(symbols, slices.Min(slices.Concat(guides, symbols))-1) // the next line's number, or else -1
	same := 0
	for same < min(len(right), len(wrong[line])) && right[same] == wrong[line][same] {
		same++
	}
	for k := range len(right) + 1 {
		if k > same {
			k += len(wrong[line]) - len(right)
		}
		guides = append(guides, symbols[k])
	}
	return guides
}

// undeclare removes the declarations of up to n variables, and gives the names random places in the pool.
// Of several that one function lacks, the fix declares the one that comes first in the pool.
func (p program) undeclare(n int, random *rand.Rand) Case {
	order := random.Perm(deepfix.Pool)
	var removed []variable
	for _, i := range random.Perm(len(p.variables))[:min(n, len(p.variables))] {
		v := p.variables[i]
		v.declaration = deepfix.Listing{v.declaration}.Rename(order)[0]
		v.name = deepfix.Listing{{v.name}}.Rename(order)[0][0]
		removed = append(removed, v)
	}
	wrong, lineOf := without(p.listing.Rename(order), removed)
	if len(removed) == 0 {
		return Case{Listing: wrong}
	}
	first := slices.MinFunc(removed, func(a, b variable) int { return (a.header-b.header)<<8 + int(a.name) - int(b.name) })
	fix := deepfix.Fix{Where: deepfix.After, Line: lineOf[first.header], Symbols: first.declaration}

	// The encoder knows what a function lacks once it has read all of it, and what a name is from its first use.
	guides, _ := wrong.Positions(fix.Line)
	at := guides[0]
	guides = append(guides, at)
	for _, s := range fix.Symbols {
		if guides = append(guides, at); s == first.name {
			at = firstUse(wrong, fix.Line, s)
		}
	}
	return Case{wrong, fix, append(guides, -1)}
}

func firstUse(l deepfix.Listing, from int, name deepfix.Symbol) int32 {
	for line := from; line < len(l); line++ {
		if k := slices.Index(l[line], name); k >= 0 {
			_, symbols := l.Positions(line)
			return symbols[k]
		}
	}
	return -1
}

var comma = deepfix.Spell(",")[0]

// without takes declarators out of the lines, with the commas, types and lines that are then left over.
// lineOf gives each line its new index.
func without(lines deepfix.Listing, removed []variable) (rest deepfix.Listing, lineOf []int) {
	for i, line := range lines {
		var cuts []variable
		for _, v := range removed {
			if v.line == i {
				cuts = append(cuts, v)
			}
		}
		slices.SortFunc(cuts, func(a, b variable) int { return b.start - a.start })
		for _, v := range cuts {
			switch {
			case v.inFor:
				line = slices.Delete(line, v.typeStart, v.start)
			case line[v.end] == comma:
				line = slices.Delete(line, v.start, v.end+1)
			case line[v.start-1] == comma:
				line = slices.Delete(line, v.start-1, v.end)
			default:
				line = slices.Delete(line, v.typeStart, v.end+1)
			}
		}
		if lineOf = append(lineOf, len(rest)); len(line) > 0 {
			rest = append(rest, line)
		}
	}
	return rest, lineOf
}
