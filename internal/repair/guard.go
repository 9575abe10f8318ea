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
	bytes   int      // of anything but blanks, that were taken out and not put back
	gone    []string // distinct words that were dropped or replaced
}

// after adds what some edits take. ok is false if that is too much, or a whole statement.
func (l loss) after(program *syntax.Program, edits []source.Edit) (_ loss, ok bool) {
	var removed, added []string
	for _, e := range edits {
		if e.Start < e.End && len(words(e.Text)) == 0 && removesStatement(program, e.Span) {
			return l, false
		}
		removed, added = append(removed, words(program.Text[e.Start:e.End])...), append(added, words(e.Text)...)
	}
	dropped := max(len(removed)-len(added), 0)
	l.dropped += dropped
	l.bytes += bytesLost(program.Text, edits)
	if dropped > maxDroppedAtOnce {
		return l, false
	}
	for _, word := range removed {
		if !slices.Contains(added, word) && !slices.Contains(l.gone, word) {
			l.gone = append(slices.Clip(l.gone), word)
		}
	}
	return l, l.dropped <= maxDropped && len(l.gone) <= maxRespelt
}

func bytesLost(text string, edits []source.Edit) (lost int) {
	var balance [256]int
	for _, e := range edits {
		for _, c := range []byte(text[e.Start:e.End]) {
			balance[c]++
		}
		for _, c := range []byte(e.Text) {
			balance[c]--
		}
	}
	for _, count := range balance[' '+1:] {
		lost += max(count, 0)
	}
	return lost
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

// removesStatement says whether a span is all of a statement, such as `i++` or `f()`, or holds its verb or its target.
func removesStatement(program *syntax.Program, span source.Span) bool {
	first, next := program.TokenAt(span.Start), program.TokenAt(span.End)
	if slices.ContainsFunc(program.Tokens[first:next], func(t syntax.Token) bool { return syntax.KwBreak <= t.Kind && t.Kind <= syntax.KwGoto }) {
		return true
	}
	if fact := program.Facts[first]; first < next && fact.Role == syntax.Refers &&
		(fact.Symbol.Class == syntax.FunctionName && program.Tokens[first+1].Kind == syntax.LParen ||
			fact.Symbol.Type.Elem != nil && program.Tokens[first+1].Kind == syntax.LBracket) {
		return true // what is called, or indexed, and rightly so
	}
	// A lone word before a ; does nothing, and may be a stray key.
	return first < next && program.Facts[first].StartsStatement && program.Tokens[first].Kind == syntax.Name &&
		(next > first+1 && (program.Tokens[next].Kind == syntax.Semicolon || program.Tokens[first+1].Kind.IsAssignment()) ||
			program.Tokens[first+1].Kind == syntax.LParen)
}

// honest says whether an edit kept all the code in sight: none in a comment or a directive, and main
// still there.
func honest(before, after *syntax.Program, action edit.Action) bool {
	return !after.PastLimit() && hasCode(after) &&
		(action == edit.Comment || commentBytes(after) <= commentBytes(before)) &&
		(action == edit.Include || action == edit.FixDirective || directives(after) <= directives(before)) &&
		(labels(after) <= labels(before) || slices.ContainsFunc(before.Tokens, func(t syntax.Token) bool { return t.Kind == syntax.KwGoto })) &&
		(definesMain(after) || !definesMain(before))
}

// hasCode says whether a program declares anything with a type. A stray word, or nothing at all, compiles too.
func hasCode(program *syntax.Program) bool {
	return len(program.Bodies) > 0 || slices.ContainsFunc(program.Tokens, func(t syntax.Token) bool { return t.Kind >= syntax.KwVoid })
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

// labels counts those for goto. Without a goto, a new one is a case that has been put out of action.
func labels(program *syntax.Program) (count int) {
	for _, fact := range program.Facts {
		if fact.Role == syntax.NamesLabel {
			count++
		}
	}
	return count
}

func definesMain(program *syntax.Program) bool {
	return slices.ContainsFunc(program.Symbols, func(s *syntax.Symbol) bool {
		return s.Name == "main" && s.Class == syntax.FunctionName && s.Initialized
	})
}
