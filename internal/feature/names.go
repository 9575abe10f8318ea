package feature

import (
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/model"
	"cmend/internal/outline"
	"cmend/internal/spelling"
	"cmend/internal/syntax"
)

// slot is a place where an edit would write one of some names.
type slot struct {
	*outline.Outline
	at    int
	use   edit.NameUse
	names []edit.Name
	// left and right are the two tokens that would stand on each side of the name, the nearer first.
	left, right [2]string
	loops       []string // the variables of the for loops around it, the innermost first
}

// Names describes the names that an edit at a token could write.
func Names(o *outline.Outline, token int, use edit.NameUse, names []edit.Name) model.Rows {
	s := &slot{Outline: o, at: token, use: use, names: names, loops: loopVariables(o, token)}
	s.left, s.right = [2]string{o.Word(token - 1), o.Word(token - 2)}, [2]string{o.Word(token), o.Word(token + 1)}
	switch use {
	case edit.AsReplacement:
		s.right = [2]string{o.Word(token + 1), o.Word(token + 2)}
	case edit.AsIndex:
		s.left, s.right = [2]string{"[", o.Word(token - 1)}, [2]string{"]", o.Word(token)}
	case edit.AsArgument:
		s.left = [2]string{",", o.Word(token - 1)}
	case edit.AsLength:
		s.left, s.right = [2]string{"<", "i"}, [2]string{";", "i"} // a length is what loops run up to
	}
	indexes := make([]int, len(names))
	for i := range indexes {
		indexes[i] = i
	}
	return rows(nameFeatures, s, indexes)
}

var nameFeatures = []feature[*slot]{
	{"use", 8, func(s *slot, _ int) int { return int(s.use) }},
	{"class", 10, (*slot).class},
	{"type", 25, func(s *slot, k int) int { return typeClass(s.typ(k)) }},
	{"word", 64, func(s *slot, k int) int { return words()[s.names[k].Text] }},
	{"likeness", 9, func(s *slot, k int) int { return s.ifReplacing(likeness(s.Word(s.at), s.names[k].Text)) }},
	{"slips", 6, func(s *slot, k int) int { return s.ifReplacing(spelling.Distance(s.Word(s.at), s.names[k].Text)) }},
	{"shape", 16, func(s *slot, k int) int {
		word, text := s.Word(s.at), s.names[k].Text
		return s.ifReplacing(bits(word != "" && word[0]|0x20 == text[0]|0x20, len(word) == len(text), len(text) == 1,
			strings.HasSuffix(word, text[len(text)-1:])))
	}},
	{"uses", 6, func(s *slot, k int) int { return bucket(len(s.Occurrences[s.names[k].Text]), 1, 2, 3, 5, 9) }},
	{"unused", 4, func(s *slot, k int) int {
		symbol := s.names[k].Symbol
		return bits(symbol != nil && symbol.Uses == 0, symbol != nil && symbol.Depth == 0)
	}},
	{"last use", 8, func(s *slot, k int) int { return s.lineDistance(s.nearest(k, -1)) }},
	{"next use", 8, func(s *slot, k int) int { return s.lineDistance(s.nearest(k, 1)) }},
	{"last access", 9, func(s *slot, k int) int { return s.access(s.nearest(k, -1)) }},
	{"next access", 9, func(s *slot, k int) int { return s.access(s.nearest(k, 1)) }},
	{"same neighbours", 9, (*slot).sameNeighbours},
	{"loop variable", 4, func(s *slot, k int) int { return 1 + slices.Index(s.loops, s.names[k].Text) }},
	{"fits", 9, (*slot).fits},
	{"history", 8, (*slot).history},
	{"in this statement", 4, (*slot).inStatement},
	{"twins", 4, (*slot).twins},
}

func (s *slot) ifReplacing(value int) int {
	if s.use != edit.AsReplacement {
		return 0
	}
	return value
}

func (s *slot) typ(k int) *syntax.Type {
	if symbol := s.names[k].Symbol; symbol != nil {
		return symbol.Type
	}
	return nil
}

func (s *slot) class(k int) int {
	if symbol := s.names[k].Symbol; symbol != nil {
		return 2 + int(symbol.Class)
	}
	return bits(slices.Contains(edit.CommonWords, s.names[k].Text))
}

// around returns the occurrences of name k near the slot, and how many of them come before it.
func (s *slot) around(k int) (uses []int, earlier int) {
	uses = s.Occurrences[s.names[k].Text]
	earlier, _ = slices.BinarySearch(uses, s.at)
	first := max(earlier-maxUses/2, 0)
	return uses[first:min(earlier+maxUses/2, len(uses))], earlier - first
}

// nearest returns the occurrence of name k just before the slot, or just after it, or None.
func (s *slot) nearest(k, direction int) int {
	uses, i := s.around(k)
	if i += min(direction, 0); i < 0 || i >= len(uses) {
		return outline.None
	}
	return uses[i]
}

func (s *slot) lineDistance(token int) int {
	if token == outline.None {
		return 0
	}
	lines := s.Places[token].Line - s.Places[s.at].Line
	return 1 + bucket(max(lines, -lines), 1, 2, 3, 5, 8, 16)
}

func (s *slot) access(token int) int {
	switch {
	case token == outline.None:
		return 0
	case s.Facts[token].Role == syntax.Declares:
		return 8
	}
	return int(accessAt(s.Outline, token))
}

// sameNeighbours says how many tokens on the left, and on the right, some other use of the name shares with the slot.
func (s *slot) sameNeighbours(k int) int {
	best, bestTotal := 0, 0
	uses, _ := s.around(k)
	for _, use := range uses {
		left, right := 0, 0
		for left < 2 && s.Word(use-1-left) == s.left[left] {
			left++
		}
		for right < 2 && s.Word(use+1+right) == s.right[right] {
			right++
		}
		if left+right > bestTotal {
			best, bestTotal = left+3*right, left+right
		}
	}
	return best
}

// fits compares the name with what its place asks for: a member of the struct before it, a format's
// conversion, or a parameter.
func (s *slot) fits(k int) int {
	symbol := s.names[k].Symbol
	if symbol == nil {
		return 0
	}
	if symbol.Class == syntax.Member && s.at >= 2 {
		owner := s.Facts[s.at-2].Operand
		for owner != nil && owner.Elem != nil {
			owner = owner.Elem
		}
		return 1 + bits(owner != nil && owner.Record != nil && slices.Contains(owner.Record.Members, symbol))
	}
	if kind := conversionAt(s.Outline, s.at); kind != syntax.Invalid {
		return 3 + bits((typeClass(symbol.Type)-1)%8 == typeClass(&syntax.Type{Kind: kind})-1)
	}
	open, index := s.Argument(s.at)
	if open == outline.None || s.Facts[open-1].Symbol == nil {
		return 0
	}
	callee := s.Facts[open-1].Symbol
	if index += bits(s.use == edit.AsArgument); index >= len(callee.Type.Parameters) {
		return 0
	}
	sameName := callee.Token >= 0 && slices.ContainsFunc(s.Occurrences[symbol.Name], func(use int) bool {
		if use < callee.Token || use > callee.Last {
			return false
		}
		_, position := s.Argument(use)
		return position == index
	})
	return 5 + bits(typeClass(callee.Type.Parameters[index]) == typeClass(symbol.Type), sameName)
}

// history says whether the name has been set before the slot, and whether it is read before and after.
func (s *slot) history(k int) int {
	symbol := s.names[k].Symbol
	if symbol == nil {
		return 0
	}
	set, readBefore, readAfter := symbol.Initialized || symbol.Class != syntax.Variable, false, false
	uses, earlier := s.around(k)
	for i, use := range uses {
		if s.Facts[use].Symbol == symbol && s.Facts[use].Role == syntax.Refers {
			isRead := accessAt(s.Outline, use) == read
			set, readBefore, readAfter = set || !isRead && i < earlier, readBefore || isRead && i < earlier, readAfter || isRead && i >= earlier
		}
	}
	return bits(set, readBefore, readAfter)
}

// inStatement says whether the name is already on the slot's line, and whether it is the operand next to it, as in `i < i`.
func (s *slot) inStatement(k int) int {
	text := s.names[k].Text
	uses, _ := s.around(k)
	return bits(slices.ContainsFunc(uses, func(use int) bool { return s.Places[use].Line == s.Places[s.at].Line }),
		s.left[1] == text || s.right[1] == text)
}

// twins says whether the name's and the slot's own word are ever on one line, which tells that they are two
// things, and whether they have the same last digit, as arr1 and a1 do.
func (s *slot) twins(k int) int {
	word, text := s.Word(s.at), s.names[k].Text
	if s.use != edit.AsReplacement || word == "" {
		return 0
	}
	own := s.Occurrences[word]
	uses, _ := s.around(k)
	together := slices.ContainsFunc(own[:min(len(own), maxUses)], func(a int) bool {
		return slices.ContainsFunc(uses, func(b int) bool { return s.Places[a].Line == s.Places[b].Line })
	})
	last := word[len(word)-1]
	return bits(together, '0' <= last && last <= '9' && last == text[len(text)-1])
}

// loopVariables finds the for loops around a token: those with braces by their braces, and the others by being just above.
func loopVariables(o *outline.Outline, token int) (names []string) {
	for i, steps := token, 0; i >= 0 && steps < 400; i, steps = i-1, steps+1 {
		switch kind := o.Kind(i); {
		case kind == syntax.KwFor:
			names = append(names, o.Word(i+2+bits(o.Kind(i+2).IsTypeWord())))
		case i < token && (kind == syntax.RBrace || kind == syntax.Semicolon && o.Places[i].Bracket == outline.None):
			i = o.Places[token].Brace // the statement has ended, so go on from the block that holds it
			token = max(i, 0)
		}
	}
	return names
}
