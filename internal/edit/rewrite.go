package edit

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// rewriting is the kind of the edits that are not in the catalogue.
var rewriting = Kind{Name: "rewrite", Action: Rewritten}

// Rewrite returns the edits that put some words in place of the tokens from first up to end, or nil if those
// are not plain code on one line. A change of one token is made as the catalogue would make it.
func Rewrite(o *outline.Outline, first, end int, words []string) (*Kind, []source.Edit) {
	for ; first < end && len(words) > 0 && o.Word(first) == words[0]; words = words[1:] {
		first++
	}
	for ; first < end && len(words) > 0 && o.Word(end-1) == words[len(words)-1]; words = words[:len(words)-1] {
		end--
	}
	s, old := site{Outline: o, i: first}, end-first
	name := map[[2]int]string{{0, 1}: "insert ", {1, 1}: "replace with ", {1, 0}: "delete"}[[2]int{old, len(words)}] + strings.Join(words, "")
	if k := slices.IndexFunc(Catalogue, func(k Kind) bool { return k.Name == name }); k >= 0 && max(old, len(words)) == 1 {
		return &Catalogue[k], Catalogue[k].make(s)
	}
	switch {
	case old > 0 && (!s.inCode(old) || s.Places[first].Line != s.Places[end-1].Line || s.hasComment(first, end-1)):
	case old > 0 && len(words) == 0:
		return &rewriting, edits(s.remove(first, end-1))
	case old > 0:
		return &rewriting, edits(s.replace(first, end-1, s.joined(first, end, words)))
	case len(words) == 0:
	case s.follows() && (!isWordByte(words[0][0]) || !s.token().StartsLine):
		return &rewriting, edits(s.after(first-1, s.joined(first, end, words)))
	case s.inCode(1):
		return &rewriting, edits(s.before(first, s.joined(first, end, words)))
	}
	return &rewriting, nil
}

// joined writes the words that replace some tokens. Two that were neighbours keep the blanks between them.
func (s site) joined(first, end int, words []string) string {
	text, previous := words[0], s.Kind(first-1)
	for i, word := range words[1:] {
		left, right := syntax.Lex(words[i])[0].Kind, syntax.Lex(word)[0].Kind
		gap := s.gapBetween(previous, left, right)
		for k := first + 1; k < end; k++ {
			if s.Word(k-1) == words[i] && s.Word(k) == word {
				gap = s.Gap(k)
			}
		}
		if gap == "" && len(syntax.Lex(words[i]+word)) != 3 { // they would run together
			gap = " "
		}
		text, previous = text+gap+word, left
	}
	return text
}

func (s site) gapBetween(previous, left, right syntax.Kind) string {
	endsValue := func(k syntax.Kind) bool {
		return k == syntax.Name || k.IsLiteral() || k == syntax.RParen || k == syntax.RBracket
	}
	joins := func(a, operator syntax.Kind) bool {
		return endsValue(a) && (operator.IsBinary() || operator.IsAssignment())
	}
	switch {
	case left == syntax.Comma || left == syntax.Semicolon:
		return s.Style.CommaSpace
	case joins(previous, left) || joins(left, right):
		return s.Style.Space
	}
	return ""
}
