package repair

import (
	"slices"
	"strings"
	"unicode"

	"cmend/internal/edit"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Any program can be made to compile by taking enough away. The guard refuses the edits that would.
const (
	maxDroppedAtOnce = 1
	maxDropped       = 3
	maxRespelt       = 5
)

// loss is what a repair has taken from the student's words: names, numbers, text and the keywords of control.
type loss struct {
	dropped int
	gone    []string // distinct words that were dropped or replaced
}

// after adds what some edits take. ok is false if that is too much, or a whole statement.
func (l loss) after(program *syntax.Program, edits []source.Edit) (_ loss, ok bool) {
	var removed, added []string
	for _, e := range edits {
		if e.Start < e.End && e.Text == "" && removesStatement(program, e.Span) {
			return l, false
		}
		removed, added = append(removed, words(program.Text[e.Start:e.End])...), append(added, words(e.Text)...)
	}
	dropped := max(len(removed)-len(added), 0)
	l.dropped += dropped
	for _, word := range removed {
		if !slices.Contains(added, word) && !slices.Contains(l.gone, word) {
			l.gone = append(slices.Clip(l.gone), word)
		}
	}
	return l, dropped <= maxDroppedAtOnce && l.dropped <= maxDropped && len(l.gone) <= maxRespelt
}

// Keeps says whether the guard would let a repair start with these edits.
func Keeps(program *syntax.Program, edits []source.Edit) bool {
	_, ok := loss{}.after(program, edits)
	return ok
}

var typeWords = strings.Fields("void char short int long float double signed unsigned const static struct")

// words splits text into what carries the student's logic. A type does not: it is often the mistake.
func words(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(all, func(word string) bool { return slices.Contains(typeWords, word) })
}

// removesStatement says whether a span is all of a statement, such as `break`, `i++` or `f()`, or is its verb.
func removesStatement(program *syntax.Program, span source.Span) bool {
	first, next := program.TokenAt(span.Start), program.TokenAt(span.End)
	if !program.Facts[first].StartsStatement || len(words(program.Text[span.Start:span.End])) == 0 {
		return false
	}
	switch program.Tokens[first].Kind {
	case syntax.KwBreak, syntax.KwContinue, syntax.KwReturn, syntax.KwGoto:
		return true
	case syntax.Name:
		return program.Tokens[next].Kind == syntax.Semicolon || program.Tokens[first+1].Kind == syntax.LParen
	}
	return false
}

// honest says whether an edit kept all the code in sight: none in a comment or a directive, and main
// still there.
func honest(before, after *syntax.Program, action edit.Action) bool {
	return !after.PastLimit() &&
		(action == edit.Comment || commentBytes(after) <= commentBytes(before)) &&
		(action == edit.Include || action == edit.FixDirective || directives(after) <= directives(before)) &&
		(definesMain(after) || !definesMain(before))
}

func commentBytes(program *syntax.Program) (count int) {
	end := 0
	for _, token := range program.Tokens {
		for _, c := range []byte(program.Text[end:token.Start]) {
			if c > ' ' {
				count++
			}
		}
		if end = token.End; token.Kind == syntax.OpenComment {
			count += len(token.Text)
		}
	}
	return count
}

func directives(program *syntax.Program) (tokens int) {
	for _, fact := range program.Facts {
		if fact.Context == syntax.InDirective {
			tokens++
		}
	}
	return tokens
}

func definesMain(program *syntax.Program) bool {
	return slices.ContainsFunc(program.Symbols, func(s *syntax.Symbol) bool {
		return s.Name == "main" && s.Class == syntax.FunctionName && s.Initialized
	})
}

// warningCosts says how much less likely a repair is for each warning that it brings in.
var warningCosts = map[source.Kind]float64{
	syntax.NestedFunction: 4, syntax.ImplicitInt: 2, syntax.IntConversion: 2, syntax.IncompatiblePointer: 1, syntax.ReturnMismatch: 1,
}

// suspicion is the cost of the warnings that an edit adds, less that of those it takes away.
func suspicion(before, after *syntax.Program) (cost float64) {
	for _, warning := range after.Warnings {
		cost += warningCosts[warning.Kind]
	}
	for _, warning := range before.Warnings {
		cost -= warningCosts[warning.Kind]
	}
	return cost
}
