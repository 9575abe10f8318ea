package edit

import (
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Offer returns the edits that answer a warning, or nil if it has no one answer.
func Offer(o *outline.Outline, warning syntax.Problem) (Action, []source.Edit) {
	s := site{Outline: o, i: warning.Token}
	switch {
	case s.token().Text != warning.Name: // it came out of a macro
	case warning.Kind == syntax.ImplicitInt && (s.Facts[s.i].StartsItem || s.Kind(s.i-1) == syntax.LParen && s.Kind(s.i+1) == syntax.RParen):
		return Insert, edits(s.before(s.i, "int"))
	case warning.Kind == syntax.ImplicitFunction:
		if prototype := addPrototype(s); prototype != nil {
			return Prototype, prototype
		}
		return Include, addInclude(s)
	}
	return "", nil
}
