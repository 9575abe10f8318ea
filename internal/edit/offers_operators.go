package edit

import (
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

func compares(kind syntax.Kind) bool { return syntax.Less <= kind && kind <= syntax.NotEqual }

// offerEquals turns = into ==. In `c = getchar() != EOF` the = is meant, and its parentheses are missing.
func offerEquals(w warned) (Action, []source.Edit) {
	if end := w.OperandEnd(w.i + 1); end > w.i+1 && w.Kind(w.i+2) == syntax.LParen && compares(w.Kind(end+1)) {
		return Parenthesize, edits(w.before(w.first, "("), w.after(end, ")"))
	}
	return Replace, edits(w.replace(w.i, w.i, "=="))
}

// offerFraction makes one side of a division floating: a number by its spelling, anything else by a cast.
func offerFraction(w warned) (Action, []source.Edit) {
	isDecimal := func(i int) bool {
		return w.Kind(i) == syntax.Integer && strings.Trim(w.Word(i), "0123456789") == "" && w.Word(i)[0] != '0'
	}
	switch {
	case w.last == w.i+1 && isDecimal(w.last):
		return Replace, edits(w.replace(w.last, w.last, w.Word(w.last)+".0"))
	case w.first == w.i-1 && isDecimal(w.first):
		return Replace, edits(w.replace(w.first, w.first, w.Word(w.first)+".0"))
	case w.OperandEnd(w.first) == w.i-1:
		return Cast, edits(w.before(w.first, "(double)"))
	}
	return Cast, edits(w.before(w.i+1, "(double)"))
}

// offerStrcmp compares two texts with strcmp, and a character with a character.
func offerStrcmp(w warned) (Action, []source.Edit) {
	left, right := w.Facts[w.i-1].Operand, w.Facts[w.last].Operand
	if left == nil || right == nil || w.OperandEnd(w.first) != w.i-1 || w.OperandEnd(w.i+1) != w.last {
		return "", nil
	}
	isText := func(t *syntax.Type) bool {
		return (t.Kind == syntax.Array || t.Kind == syntax.Pointer) && t.Elem.IsCharacter()
	}
	switch {
	case left.IsInteger() && w.last == w.i+1:
		return Quote, w.asCharacter(w.last)
	case right.IsInteger() && w.first == w.i-1:
		return Quote, w.asCharacter(w.first)
	case !isText(left) || !isText(right) || w.hasComment(w.i-1, w.i+1):
		return "", nil
	}
	test := ")" + w.Gap(w.i) + w.token().Text + w.Gap(w.i+1) + "0"
	return Replace, w.needing("strcmp", "string.h",
		edits(w.before(w.first, "strcmp("), w.bridge(w.i-1, w.i+1, ","+w.Style.CommaSpace), w.after(w.last, test)))
}

// asCharacter gives single quotes to a string of one character.
func (s site) asCharacter(i int) []source.Edit {
	text := s.Word(i)
	single := len(text) == 3 && text[1] != '\'' || len(text) == 4 && text[1] == '\\'
	if s.Kind(i) != syntax.String || !single {
		return nil
	}
	return edits(s.replace(i, i, "'"+text[1:len(text)-1]+"'"))
}

// offerAnd turns a < b < c into a < b && b < c.
func offerAnd(w warned) (Action, []source.Edit) {
	var list []source.Edit
	previous := -1
	for i := w.first; i <= w.i; i++ {
		kind := w.Kind(i)
		if w.Places[i].Bracket != w.Places[w.i].Bracket || kind.Precedence() != w.kind().Precedence() {
			continue
		}
		if previous >= 0 {
			// In a != b != c, is a meant to differ from c too?
			if !w.repeatable(previous+1, i-1) || kind == syntax.NotEqual || w.Kind(previous) == syntax.NotEqual {
				return "", nil
			}
			list = append(list, w.after(i-1, w.Style.Space+"&&"+w.Style.Space+w.between(previous+1, i-1)))
		}
		previous = i
	}
	if w.Kind(w.first-1).Precedence() > syntax.AndAnd.Precedence() || w.Kind(w.last+1).Precedence() > syntax.AndAnd.Precedence() {
		return "", nil // && would bind more loosely than the chain does
	}
	return Insert, list
}

// offerPower writes a square as a product, and any other power with pow. Both keep the type an integer.
func offerPower(w warned) (Action, []source.Edit) {
	base, before := w.between(w.first, w.i-1), w.Kind(w.first-1)
	switch {
	case w.hasComment(w.i-1, w.i+1):
		return "", nil
	case w.last == w.i+1 && w.Word(w.last) == "2" && w.repeatable(w.first, w.i-1):
		product := edits(w.replace(w.i, w.i, "*"), w.replace(w.last, w.last, base))
		if before == syntax.Slash || before == syntax.Percent {
			product = append(product, w.before(w.first, "("), w.after(w.last, ")"))
		}
		return Multiply, product
	}
	// pow is no constant, and int a[10^9] would be far too large.
	if _, inBody := w.BodyAround(w.i); !inBody || w.Facts[w.i].Context == syntax.InSubscript {
		return "", nil
	}
	return Power, w.needing("pow", "math.h",
		edits(w.before(w.first, "(int)pow("), w.bridge(w.i-1, w.i+1, ","+w.Style.CommaSpace), w.after(w.last, ")")))
}

// offerEffect mends `x == 1;`, a for's step of `j - 1`, and a comma between two tests.
func offerEffect(w warned) (Action, []source.Edit) {
	context, after := w.Facts[w.i].Context, w.last+1
	if context == syntax.InCondition || context == syntax.InForCondition {
		if w.Kind(after) == syntax.Comma && compares(w.kind()) && compares(w.Kind(w.OperandEnd(after+1)+1)) {
			return Replace, edits(w.bridge(w.last, after+1, w.Style.Space+"&&"+w.Style.Space))
		}
		return "", nil
	}
	symbol, typ := w.Facts[w.first].Symbol, w.Facts[max(w.i-1, 0)].Operand
	if symbol == nil || symbol.Class > syntax.Parameter || w.OperandEnd(w.first) != w.i-1 || typ == nil || typ.Const ||
		!typ.IsInteger() && !typ.IsFloating() {
		return "", nil
	}
	if value := w.Facts[w.last].Operand; value == nil || !value.IsInteger() && !value.IsFloating() {
		return "", nil
	}
	switch kind := w.kind(); {
	case kind == syntax.Equal && (context == syntax.InStatement || context == syntax.InForStart):
		return Replace, edits(w.replace(w.i, w.i, "="))
	case syntax.Star <= kind && kind <= syntax.Minus && (context == syntax.InStatement || context == syntax.InForStep):
		return Replace, edits(w.replace(w.i, w.i, kind.Spelling()+"="))
	}
	return "", nil
}
