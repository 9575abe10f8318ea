package edit

import (
	"slices"
	"strings"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// offerBody takes out the ; so that the next statement becomes the body.
func offerBody(w warned) (Action, []source.Edit) {
	next, keyword := w.Facts[w.i+1], w.Places[w.i-1].Partner-1
	lacksDo := w.Name == "while" && w.Kind(keyword-1) == syntax.RBrace && w.Kind(w.i+1) != syntax.LBrace
	if !next.StartsStatement || next.Context != syntax.InStatement || w.startsLabel(w.i+1) || lacksDo {
		return "", nil
	}
	last := w.i
	for w.Kind(last+1) == syntax.Semicolon && !w.hasComment(last, last+1) {
		last++
	}
	if !w.Facts[last+1].StartsStatement || w.Facts[last+1].Context != syntax.InStatement {
		return "", nil
	}
	return Delete, edits(w.remove(w.i, last))
}

func (s site) startsLabel(i int) bool {
	return s.Kind(i) == syntax.KwCase || s.Kind(i) == syntax.KwDefault || s.Facts[i].Role == syntax.NamesLabel
}

// offerBraces puts braces round the statements that are laid out as the body.
func offerBraces(w warned) (Action, []source.Edit) {
	head, block := w.first, w.Places[w.i].Brace
	if w.Kind(head) != syntax.KwElse {
		head = w.Places[head+1].Partner
	}
	if head == outline.None || block == outline.None {
		return "", nil
	}
	end := w.i + 1
	for ; end < w.Places[block].Partner; end++ {
		if w.Places[end].Brace != block || !w.Facts[end].StartsItem {
			continue
		}
		if w.Tokens[end].StartsLine && (!w.token().StartsLine || !strings.HasPrefix(w.Line(end).Margin, w.Line(w.i).Margin)) {
			break
		}
		if w.Facts[end].Context != syntax.InStatement || w.startsLabel(end) { // braces would hide a declaration
			return "", nil
		}
	}
	if body, _ := w.BodyAround(w.i); end == body.Close && w.endsInReturn(end-1) { // the function's last return is surely its own
		return "", nil
	}
	if w.InDirective(end-1) || w.Kind(end-1) != syntax.Semicolon && w.Kind(end-1) != syntax.RBrace {
		return "", nil
	}
	closing := w.closeBrace(end-1, w.first)
	if !w.Tokens[head+1].StartsLine {
		closing = w.after(end-1, w.Style.Space+"}")
	}
	return Brace, edits(w.openBrace(head), closing)
}

// offerFirstValue starts a sum or a count at 0, and a product at 1. Other variables have no one right value.
func offerFirstValue(w warned) (Action, []source.Edit) {
	symbol := w.Facts[w.i].Symbol
	if symbol == nil || symbol.Type.Kind == syntax.Pointer || w.Word(symbol.Token) != w.Name || w.InDirective(symbol.Token) {
		return "", nil
	}
	operator, before := w.Kind(w.i+1), w.Kind(w.i-1)
	updates := before == syntax.Assign && w.Word(w.i-2) == w.Name
	if before == syntax.LParen && w.Kind(w.i-2) == syntax.Assign && w.Word(w.i-3) == w.Name {
		updates = true
	}
	end := w.OperandEnd(w.i + 2)
	scaledSum := updates && operator == syntax.Star && end != outline.None && // x = x*10 + digit
		(w.Kind(end+1) == syntax.Plus || w.Kind(end+1) == syntax.RParen && w.Kind(end+2) == syntax.Plus)
	value := "0"
	switch {
	case operator == syntax.Increment || before == syntax.Increment || operator == syntax.PlusAssign,
		updates && operator == syntax.Plus, scaledSum:
	case operator == syntax.StarAssign || updates && operator == syntax.Star:
		value = "1"
	default:
		return "", nil
	}
	return Insert, edits(w.after(symbol.Last, w.Style.Space+"="+w.Style.Space+value))
}

// offerBound stops a loop that starts at 0 one step sooner. One that starts at 1 means to get to n, so its array grows.
func offerBound(w warned) (Action, []source.Edit) {
	start := w.Places[w.i].Bracket + 1
	for start < w.i && (w.Word(start) != w.Word(w.i-1) || w.Kind(start+1) != syntax.Assign) {
		start++
	}
	if start == w.i || w.Word(start+2) != "1" || w.Kind(start+3).IsBinary() {
		return Replace, edits(w.replace(w.i, w.i, "<"))
	}
	array := w.Facts[w.first].Symbol
	if array == nil || array.Token < 0 || w.Word(array.Token) != w.Name || array.Class != syntax.Variable {
		return "", nil
	}
	end := array.Token // goes through the declaration's brackets, in step with those of the use
	for use := w.first; use < w.last; use = w.Places[use+1].Partner {
		if w.Kind(use+1) != syntax.LBracket || w.Kind(end+1) != syntax.LBracket || w.Places[use+1].Partner < use {
			return "", nil
		}
		end = w.Places[end+1].Partner
	}
	// Longer rows would no longer fit the parameters that the array is passed to.
	if end == outline.None || w.Kind(end-1) == syntax.LBracket || w.Places[end].Partner != array.Token+1 && w.passedWhole(array) {
		return "", nil
	}
	return Resize, edits(w.after(end-1, w.Style.Space+"+"+w.Style.Space+"1"))
}

func (s site) passedWhole(array *syntax.Symbol) bool {
	return slices.ContainsFunc(s.Occurrences[array.Name], func(i int) bool {
		return s.Facts[i].Symbol == array && s.Kind(i+1) != syntax.LBracket
	})
}

// offerReturn ends main with `return 0;`, returns the result of a last call of the function itself, or
// makes void a function that neither gives a result nor is asked for one.
func offerReturn(w warned) (Action, []source.Edit) {
	body, ok := w.BodyAround(w.i)
	if !ok {
		return "", nil
	}
	last := w.i - 1 // goes to the start of the last statement
	for last > body.Open && (!w.Facts[last].StartsStatement || w.Places[last].Brace != body.Open) {
		last--
	}
	uses := w.Occurrences[w.Name]
	switch {
	case w.Name == "main" && w.token().StartsLine && last > body.Open:
		return Insert, edits(w.lineAfter(w.i-1, w.itemMargin(last)+"return 0;"))
	case w.Name == "main":
		return Insert, edits(w.before(w.i, "return 0; "))
	case w.returnsValue(body):
		if w.Word(last) == w.Name && w.isCallStatement(last) && w.Places[last+1].Partner == w.i-2 &&
			(w.Facts[last].StartsItem || w.Kind(last-1) == syntax.KwElse && w.endsInReturn(last-2)) {
			return Insert, edits(w.before(last, "return"))
		}
		return "", nil
	}
	var list []source.Edit
	for _, use := range uses {
		switch declared := w.Facts[use].Role == syntax.Declares; {
		case declared && w.Kind(use-1).IsTypeWord() && w.Facts[use-1].StartsItem && w.Kind(use+1) == syntax.LParen &&
			w.Kind(w.Places[use+1].Partner+1) != syntax.Comma:
			list = append(list, w.replace(use-1, use-1, "void"))
		case w.Facts[use].Role != syntax.Refers || !w.isCallStatement(use):
			return "", nil
		}
	}
	return Retype, list
}

// itemMargin is the margin of the statement in a block that holds token i.
func (s site) itemMargin(i int) string {
	for i > 0 && !s.Facts[i].StartsItem {
		i--
	}
	return s.Line(i).Margin
}

func (s site) returnsValue(body syntax.Body) bool {
	for i := body.Open; i < body.Close; i++ {
		if s.Kind(i) == syntax.KwReturn && s.Kind(i+1) != syntax.Semicolon {
			return true
		}
	}
	return false
}

func (s site) isCallStatement(i int) bool {
	return s.Facts[i].StartsStatement && s.Kind(i+1) == syntax.LParen && s.Kind(s.Places[i+1].Partner+1) == syntax.Semicolon
}

// endsInReturn says whether the last statement that starts before token i is a return.
func (s site) endsInReturn(i int) bool {
	for i > 0 && !s.Facts[i].StartsStatement {
		i--
	}
	return s.Kind(i) == syntax.KwReturn
}
