package feature

import (
	"slices"

	"cmend/internal/outline"
	"cmend/internal/syntax"
)

// The window's size in tokens.
const (
	before    = 28
	after     = 15
	maxWindow = 112
)

// Window returns the tokens that the model reads for an error, in order.
//
// A brace can be missing, or one too many, far above the place where it shows. So for such an error the
// window goes on backwards over the program's skeleton: braces, and the tokens that start lines and statements.
func Window(o *outline.Outline, problem syntax.Problem) []int {
	at := problem.Token
	first, end := max(at-before, 0), min(at+after+1, len(o.Tokens))
	var window []int
	if aboutBraces(o, problem) {
		first = max(at-before/2, 0)
		for i := first - 1; i >= 0 && len(window) < maxWindow-(end-first); i-- {
			if inSkeleton(o, i) {
				window = append(window, i)
			}
		}
		slices.Reverse(window)
	}
	for i := first; i < end; i++ {
		window = append(window, i)
	}
	return window
}

func aboutBraces(o *outline.Outline, problem syntax.Problem) bool {
	switch problem.Kind {
	case syntax.UnclosedBrace, syntax.UnopenedBrace, syntax.OutsideFunction, syntax.ElseWithoutIf, syntax.Misplaced:
		return true
	case syntax.Expected:
		return problem.Name == "while"
	}
	return o.OpenBraces < 0 && o.Places[problem.Token].BraceDepth == 0 && len(o.Bodies) > 0 && o.Bodies[0].Close < problem.Token
}

func inSkeleton(o *outline.Outline, i int) bool {
	switch kind, previous := o.Kind(i), o.Kind(i-1); {
	case o.InDirective(i):
		return false
	case kind == syntax.LBrace || kind == syntax.RBrace || kind == syntax.KwElse || kind == syntax.KwIf:
		return true
	case kind == syntax.Semicolon:
		return previous == syntax.RBrace || o.Facts[i].StartsStatement
	default:
		return o.Tokens[i].StartsLine || o.Facts[i].StartsStatement || previous == syntax.RBrace
	}
}
