package feature

import (
	"strings"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/spelling"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// maxUses bounds how many uses of one name are looked at.
const maxUses = 64

// evidence says whether an undeclared name is a misspelling or lacks a declaration, and of which type.
// Its fields are feature values, all 0 for any other token.
type evidence struct {
	nearestOwn, nearestKnown, firstUse, uses, likelyType, elsewhere, unused int
}

func (v *view) evidence(i int) *evidence {
	if role := v.Facts[i].Role; role != syntax.Unknown && role != syntax.UnknownCallee {
		return &evidence{}
	}
	e := v.unknown[v.Word(i)]
	if e == nil {
		e = &evidence{nearestKnown: nearestKnown(v.Word(i))}
		v.compareWithSymbols(i, e)
		v.readUses(i, e)
		v.unknown[v.Word(i)] = e
	}
	return e
}

func nearestKnown(word string) int {
	if library.Home(word) != "" {
		return 1
	}
	best := 3
	for _, known := range edit.CommonWords {
		if edit.Alike(word, known, 2) {
			best = min(best, spelling.Distance(strings.ToLower(word), strings.ToLower(known)))
		}
	}
	if best == 2 && len(word) < 4 {
		return 6
	}
	return 2 + best
}

// likeness ranks how well word would pass for a slip of known, from 1, the best, to 8.
func likeness(word, known string) int {
	distance, short := spelling.Distance(word, known), min(len(word), len(known))
	switch {
	case strings.EqualFold(word, known):
		return 1
	case distance == 1 && short > 2:
		return 2
	case strings.HasPrefix(word, known) || strings.HasPrefix(known, word):
		return 3 + bits(distance > 1)
	case distance == 2 && short > 3:
		return 5
	case distance == 1 && short > 1:
		return 6
	case strings.Contains(word, known) && short > 1 || strings.Contains(known, word) && short > 1:
		return 7
	}
	return 8
}

func (v *view) compareWithSymbols(i int, e *evidence) {
	word, indexed := v.Word(i), v.Kind(i+1) == syntax.LBracket
	body, _ := v.BodyAround(i)
	e.nearestOwn, e.elsewhere = 8, 1
	var unused, unusedAlike, anyAlike bool
	for _, symbol := range v.Symbols {
		inBody := body.First <= symbol.Token && symbol.Token <= body.Close
		switch {
		case symbol.Implicit():
		case symbol.Name == word && inBody:
			e.elsewhere = max(e.elsewhere, 4+bits(symbol.Token < i))
			e.likelyType = typeClass(symbol.Type)
		case symbol.Name == word:
			e.elsewhere = max(e.elsewhere, 2+bits(symbol.Class == syntax.Member))
		case symbol.InScope(i):
			e.nearestOwn = min(e.nearestOwn, likeness(word, symbol.Name))
			if symbol.Class <= syntax.Parameter {
				alike := indexed == (symbol.Type.Elem != nil)
				unused, unusedAlike, anyAlike = unused || symbol.Uses == 0, unusedAlike || alike && symbol.Uses == 0, anyAlike || alike
			}
		}
	}
	e.unused = 1 + bits(unused, anyAlike) + 2*bits(unusedAlike)
}

// access is how a token uses its name.
type access int

const (
	read access = iota + 1
	assigned
	scanned
	loopStart
	accumulated
	called
	asType
)

func accessAt(o *outline.Outline, i int) access {
	end := o.OperandEnd(i)
	if end == outline.None {
		end = i
	}
	switch previous, next := o.Kind(i-1), o.Kind(end+1); {
	case o.Kind(i+1) == syntax.LParen:
		return called
	case o.Kind(i+1) == syntax.Name:
		return asType
	case next == syntax.Assign && o.Kind(i-2) == syntax.KwFor:
		return loopStart
	case next == syntax.Assign && o.Word(end+2) != o.Word(i):
		return assigned
	case next.IsAssignment() || next == syntax.Increment || next == syntax.Decrement || previous == syntax.Increment:
		return accumulated
	case previous == syntax.And && o.Kind(i-2) == syntax.Comma:
		return scanned
	}
	return read
}

func (v *view) readUses(i int, e *evidence) {
	uses := v.Unresolved(i)
	uses = uses[:min(len(uses), maxUses)]
	var written, wasRead bool
	for k, use := range uses {
		how := accessAt(v.Outline, use)
		if k == 0 {
			e.firstUse = int(how)
		}
		written, wasRead = written || how == assigned || how == scanned || how == loopStart, wasRead || how == read
		if class := v.typeHint(use); e.likelyType == 0 {
			e.likelyType = class
		}
	}
	e.uses = bucket(len(uses), 2, 3, 5) + 4*bits(written, wasRead)
}

// typeHint guesses a name's type class from one use: its conversion in a format, or what it is set to.
func (v *view) typeHint(use int) int {
	end, levels := use, 0
	for v.Kind(end+1) == syntax.LBracket && v.Places[end+1].Partner != outline.None {
		end, levels = v.Places[end+1].Partner, levels+1
	}
	class := 0
	if kind := conversionAt(v.Outline, use); kind != syntax.Invalid {
		class = typeClass(&syntax.Type{Kind: kind})
	} else if v.Kind(end+1) == syntax.Assign {
		for k := end + 2; k < v.Line(end).End && v.Kind(k) != syntax.Semicolon; k++ {
			if t := v.Facts[k].Operand; t != nil && (t.IsInteger() || t.IsFloating()) && v.Places[k].Bracket == v.Places[use].Bracket {
				class = max(class, typeClass(t)-bits(v.Kind(k) == syntax.Character || v.Word(k-2) == "getchar"))
			}
		}
	}
	if class == 0 && levels == 0 {
		return 0
	}
	return max(class, 1) + 8*min(levels, 2)
}

// conversionAt is the type that a format asks of the argument that token i is in, or Invalid.
func conversionAt(o *outline.Outline, i int) syntax.TypeKind {
	if open, index := o.Argument(i); index > 0 && o.Kind(open+1) == syntax.String {
		if kinds := conversions(o.Word(open + 1)); index <= len(kinds) {
			return kinds[index-1]
		}
	}
	return syntax.Invalid
}

// conversions lists what a printf or scanf format converts. A string counts as Char.
func conversions(format string) (kinds []syntax.TypeKind) {
	for found := true; found; {
		if _, format, found = strings.Cut(format, "%"); !found {
			break
		}
		format = strings.TrimLeft(format, "0123456789.-+")
		rest := strings.TrimLeft(format, "lhL")
		switch {
		case rest == "":
		case rest[0] == '%':
			format = rest[1:]
		case rest[0] == 'c' || rest[0] == 's':
			kinds = append(kinds, syntax.Char)
		case !strings.ContainsRune("feg", rune(rest[0])):
			kinds = append(kinds, syntax.Int)
		case rest == format:
			kinds = append(kinds, syntax.Float)
		default:
			kinds = append(kinds, syntax.Double)
		}
	}
	return kinds
}
