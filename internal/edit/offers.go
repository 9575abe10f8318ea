package edit

import (
	"slices"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// warned is the site of a warning, with the first and last tokens of its span.
type warned struct {
	site
	source.Span
	Name, Detail string
	first, last  int
}

// offerMakers has the answer to each kind of warning that can have one. docs/checker.md says when it does.
var offerMakers = map[source.Kind]func(warned) (Action, []source.Edit){
	syntax.ImplicitInt:           offerInt,
	syntax.ImplicitFunction:      offerDeclaration,
	syntax.ScanfWithoutAddress:   offerAddress,
	syntax.FormatMismatch:        offerConversion,
	syntax.Gets:                  offerFgets,
	syntax.FunctionNotCalled:     offerCall,
	syntax.AssignmentInCondition: offerEquals,
	syntax.IntegerDivision:       offerFraction,
	syntax.StringComparison:      offerStrcmp,
	syntax.ChainedComparison:     offerAnd,
	syntax.CaretAsPower:          offerPower,
	syntax.NoEffect:              offerEffect,
	syntax.EmptyBody:             offerBody,
	syntax.MisleadingIndentation: offerBraces,
	syntax.ReadBeforeSet:         offerFirstValue,
	syntax.PastArrayEnd:          offerBound,
	syntax.MissingReturn:         offerReturn,
}

// Offer returns the edits that answer a warning, or nil if it has no one answer.
func Offer(o *outline.Outline, warning syntax.Problem) (Action, []source.Edit) {
	answer := offerMakers[warning.Kind]
	w := warned{site{Outline: o, i: warning.Token}, warning.Span, warning.Name, warning.Detail, o.TokenAt(warning.Start), o.TokenAt(warning.End - 1)}
	if answer == nil || !w.inCode(1) {
		return "", nil
	}
	if action, list := answer(w); list != nil {
		return action, list
	}
	return "", nil
}

func offerInt(w warned) (Action, []source.Edit) {
	aloneInList := w.Kind(w.i-1) == syntax.LParen && w.Kind(w.i+1) == syntax.RParen
	if w.token().Text != w.Name || !w.Facts[w.i].StartsItem && !aloneInList {
		return "", nil
	}
	return Insert, edits(w.before(w.i, "int"))
}

func offerDeclaration(w warned) (Action, []source.Edit) {
	if w.token().Text != w.Name { // it came out of a macro
		return "", nil
	}
	if first, _, ok := w.definition(); ok && w.Word(first) == w.Name { // it has no type to copy yet
		return "", nil
	}
	if prototype := addPrototype(w.site); prototype != nil {
		return Prototype, prototype
	}
	return Include, addInclude(w.site)
}

// needing adds to edits that call a library function the #include that they lack. It returns nil if the
// program has taken the function's name for something else.
func (s site) needing(function, header string, list []source.Edit) []source.Edit {
	if list == nil || slices.ContainsFunc(s.Occurrences[function], func(i int) bool { return s.Facts[i].Role == syntax.Declares }) {
		return nil
	}
	last := outline.None
	for _, include := range s.Occurrences["include"] {
		if include < s.i && s.InDirective(include) && s.Places[include].BraceDepth == 0 {
			if last = include; s.Word(include+1) == "<"+header+">" || s.Word(include+1) == `"`+header+`"` {
				return list
			}
		}
	}
	if last == outline.None {
		return append(list, source.Insert(s.Tokens[0].Start, "#include <"+header+">"+s.Style.Newline))
	}
	line := "#include <" + header + ">"
	if s.Gap(last+1) == "" {
		line = "#include<" + header + ">"
	}
	return append(list, s.lineAfter(s.Line(last).End-1, line))
}

// repeatable says that tokens can be written twice: they call nothing, change nothing, and hold no comment.
func (s site) repeatable(first, last int) bool {
	for i := first; i <= last; i++ {
		kind := s.Kind(i)
		if kind == syntax.Increment || kind == syntax.Decrement || kind.IsAssignment() || kind == syntax.LParen && s.Kind(i-1) == syntax.Name {
			return false
		}
	}
	return !s.hasComment(first, last)
}

// bridge replaces all that stands between two tokens.
func (s site) bridge(left, right int, text string) source.Edit {
	return source.Edit{Span: source.Span{Start: s.Tokens[left].End, End: s.Tokens[right].Start}, Text: text}
}
