package edit

import (
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func offerAddress(w warned) (Action, []source.Edit) {
	if w.kind() == syntax.Star { // *p is the variable, so p is its address
		return Delete, edits(w.remove(w.i, w.i))
	}
	return Insert, edits(w.before(w.i, "&"))
}

// offerConversion makes the conversion fit its argument, or takes the & off an argument of printf.
func offerConversion(w warned) (Action, []source.Edit) {
	if w.Detail != "" && w.Text[w.Start:w.End] == w.Name {
		return Replace, edits(source.Edit{Span: w.Span, Text: w.Detail})
	}
	last := w.OperandEnd(w.i + 1)
	if w.kind() != syntax.And || last == outline.None || !strings.HasSuffix(w.Word(w.Places[w.i].Bracket-1), "printf") {
		return "", nil
	}
	typ, letter := w.Facts[last].Operand, w.Name[len(w.Name)-1]
	if typ != nil && (typ.IsInteger() && strings.IndexByte("diuc", letter) >= 0 || typ.IsFloating() && letter == 'f') {
		return Delete, edits(w.remove(w.i, w.i))
	}
	return "", nil
}

// offerFgets reads into an array with fgets, and drops the line break that gets would not have kept.
func offerFgets(w warned) (Action, []source.Edit) {
	first, end := w.i+2, w.Places[w.i+1].Partner
	if w.Kind(w.i+1) != syntax.LParen || end <= first || w.Kind(end+1) != syntax.Semicolon || !w.Facts[w.i].StartsStatement {
		return "", nil
	}
	typ := w.Facts[end-1].Operand
	if w.OperandEnd(first) != end-1 || !w.repeatable(first, end-1) || typ == nil || typ.Kind != syntax.Array ||
		!typ.Elem.IsCharacter() || typ.Length == syntax.NoLength || w.Facts[w.i].Role != syntax.Refers {
		return "", nil
	}
	array, comma := w.between(first, end-1), ","+w.Style.CommaSpace
	trim := array + "[strcspn(" + array + comma + `"\n")]` + w.Style.Space + "=" + w.Style.Space + `'\0';`
	list := edits(w.replace(w.i, w.i, "fgets"), w.after(end-1, comma+"sizeof("+array+")"+comma+"stdin"))
	switch {
	case !w.Facts[w.i].StartsItem: // the body of a loop or an if, without braces
		list[0].Text = "{" + w.Style.Space + "fgets"
		list = append(list, w.after(end+1, " "+trim+w.Style.Space+"}"))
	case w.token().StartsLine && w.Tokens[end+2].StartsLine:
		list = append(list, w.lineAfter(end+1, w.Line(w.i).Margin+trim))
	default:
		list = append(list, w.after(end+1, " "+trim))
	}
	return Replace, w.needing("strcspn", "string.h", list)
}

// offerCall calls a function that takes nothing.
func offerCall(w warned) (Action, []source.Edit) {
	symbol := w.Facts[w.i].Symbol
	if symbol == nil || symbol.Type.Kind != syntax.Function || len(symbol.Type.Parameters) > 0 {
		return "", nil
	}
	alone := w.Facts[w.i].StartsStatement && w.Kind(w.i+1) == syntax.Semicolon
	if !alone && !symbol.Type.Elem.IsInteger() && !symbol.Type.Elem.IsFloating() {
		return "", nil
	}
	return Insert, edits(w.after(w.i, "()"))
}
