package explain

import (
	"cmp"
	"slices"
	"strings"

	"cmend/internal/syntax"
)

// tokens diagnoses an edit that adds, takes or swaps a token or two, by what they are and where they stand.
func (s site) tokens() string {
	switch {
	case s.old == "":
		return s.insertion()
	case s.new == "":
		return s.deletion()
	}
	return s.replacement()
}

func (s site) insertion() string {
	added, previous, next := kindOf(s.new), s.Kind(s.i-1), s.Kind(s.i)
	between := endsValue(previous) && (startsValue(next) || next == syntax.LBrace)
	switch added {
	case syntax.Semicolon:
		return cmp.Or(
			when(s.inFor() && s.forSemicolons() < 2, "for-semicolons"),
			when(s.endsDoWhile(), "missing-semicolon/do-while"),
			when(s.endsType(), "missing-semicolon/struct"),
			"missing-semicolon")
	case syntax.Comma:
		return cmp.Or(when(s.inCall(), "missing-comma/call"), "missing-comma")
	case syntax.LBrace:
		return "missing-brace/open"
	case syntax.RBrace:
		return when(s.Places[s.i].Brace >= 0, "missing-brace"+when(!s.Tokens[s.i].StartsLine, "/inline"))
	case syntax.LParen:
		return "missing-parenthesis/open"
	case syntax.RParen:
		return "missing-parenthesis"
	case syntax.LBracket:
		return "missing-bracket/open"
	case syntax.RBracket:
		return "missing-bracket"
	case syntax.Colon:
		return "missing-colon"
	case syntax.KwIf, syntax.KwFor, syntax.KwWhile:
		return cmp.Or(when(added == syntax.KwIf && previous == syntax.KwElse, "condition-after-else"), when(next == syntax.LParen, "missing-keyword"))
	case syntax.Name, syntax.Integer:
		return cmp.Or(when(previous == syntax.LBracket && next == syntax.RBracket, "empty-index"),
			when(s.Problem.Kind == syntax.ExpectedExpression, "missing-value"))
	}
	return cmp.Or(
		when(added.IsTypeWord() && s.inParameters(), "parameter-type"),
		when(added.IsTypeWord() && s.Problem.Kind == syntax.Undeclared && s.Problem.Token == s.i, "undeclared/new"),
		when(added.IsTypeWord() && next == syntax.Name || added == syntax.KwStruct, "missing-type"),
		when(added == syntax.Star && between && s.Problem.Kind != syntax.IncompleteType, "missing-multiplication"),
		when(isOperator(added) && between, "missing-operator"),
		when(s.new == "()", "call-parentheses"),
		when(strings.HasPrefix(s.new, "[") && s.new != "[]" && s.followsArray(), "missing-index"),
	)
}

func (s site) deletion() string {
	kind, previous, next := s.Kind(s.i), s.Kind(s.i-1), s.Kind(s.i+1)
	if s.old != s.Word(s.i) { // more than one token
		brackets := kind == syntax.LBracket && next == syntax.RBracket && s.Problem.Kind == syntax.ExpectedExpression
		return cmp.Or(when(brackets && s.inCall(), "brackets-in-call"), when(brackets, "empty-index"), s.deletedWord())
	}
	switch {
	case !s.uniform():
		return when(isBracket(kind), "extra-bracket/pair")
	case kind == syntax.Semicolon:
		return s.extraSemicolon()
	case kind == syntax.Comma:
		return when(!endsValue(previous) || !startsValue(next), "extra-comma")
	case kind == syntax.RBrace:
		return cmp.Or(when(s.Places[s.i].Partner < 0, "extra-brace/unopened"), "extra-brace")
	case kind == syntax.LBrace:
		return "extra-brace/open"
	case isBracket(kind):
		return "extra-bracket"
	}
	return s.deletedWord()
}

// deletedWord diagnoses a deletion by its first token.
func (s site) deletedWord() string {
	kind, previous, next := s.Kind(s.i), s.Kind(s.i-1), s.Kind(s.i+1)
	if !slices.Contains(vague, s.Problem.Kind) || s.old != s.Word(s.i) && !kind.IsKeyword() {
		return ""
	}
	if kind.IsTypeWord() && s.old == s.Word(s.i) {
		return cmp.Or(
			when(s.inCall(), "type-in-call"),
			when(previous == syntax.Comma && s.Problem.Kind == syntax.ExpectedName, "repeated-type"),
			when(s.Problem.Kind == syntax.ExpectedExpression, "misplaced-type"))
	}
	statement := kind.IsKeyword() && kind <= syntax.KwGoto
	return cmp.Or(
		when((takesCondition(kind) || kind == syntax.KwFor) && (next != syntax.LParen || s.Kind(s.i+2) == syntax.RParen), "missing-condition"),
		when(statement && s.old == s.Word(s.i) && !s.Facts[s.i].StartsStatement && !s.Tokens[s.i].StartsLine, "misplaced-keyword"),
		when(isOperator(kind) && (!endsValue(previous) || !startsValue(next)), "extra-operator"),
	)
}

func (s site) extraSemicolon() string {
	return cmp.Or(
		when(s.Problem.Kind == syntax.ElseWithoutIf, "semicolon-after-if"),
		when(s.endsHeader(), "semicolon-after-header"),
		when(s.inFor() && s.forSemicolons() > 2, "for-semicolons"),
		when(s.Problem.Kind != syntax.Misplaced, "misplaced-semicolon"),
	)
}

var digitsForLetters = map[string]string{"o": "0", "O": "0", "l": "1", "I": "1"}

// foreignOperators are how mathematics and other languages write C's.
var foreignOperators = strings.Fields(`=< => =! <> === !== -< := \ and or not mod AND OR NOT MOD`)

func (s site) replacement() string {
	old, written := kindOf(s.old), kindOf(s.new)
	control := func(kind syntax.Kind) bool { return syntax.KwIf <= kind && kind <= syntax.KwDo }
	mark := old == syntax.Comma || old == syntax.Colon || old == syntax.Dot || old == syntax.Semicolon || old == syntax.Apostrophe
	return cmp.Or(
		when(old == syntax.Assign && written == syntax.Equal && s.Problem.Kind == syntax.NotAssignable, "assignment-for-comparison"),
		when(old == syntax.Equal && written == syntax.Assign, "comparison-for-assignment"),
		when(slices.Contains(foreignOperators, strings.ReplaceAll(s.old, " ", "")) && (isOperator(written) || written == syntax.Arrow), "unknown-operator"),
		when(old == syntax.Xor && s.Problem.Kind == syntax.BadOperands, "power"),
		when(digitsForLetters[s.old] == s.new, "letter-for-digit"),
		when(old == syntax.Dot && written == syntax.Arrow || old == syntax.Arrow && written == syntax.Dot, "dot-or-arrow"),
		when(s.new == "else if", "condition-after-else/elif"),
		when(old == syntax.Name && written.IsKeyword(), s.rename()),
		when(control(old) && control(written), "wrong-keyword"),
		when(isBracket(old) && isBracket(written), "wrong-bracket"),
		when(s.inFor() && (written == syntax.Semicolon && s.forSemicolons() < 2 || old == syntax.Semicolon && s.forSemicolons() > 2), "for-semicolons"),
		when(old == syntax.Semicolon && written == syntax.LBrace && s.endsHeader(), "semicolon-after-header"),
		when(written == syntax.Semicolon && old == syntax.Comma && s.Kind(s.i+1).IsTypeWord() && !s.Tokens[s.i+1].StartsLine, "repeated-type"),
		when(written == syntax.Semicolon && (mark || s.Kind(s.i) != syntax.EOF && s.Tokens[s.i+1].StartsLine), "mistyped-semicolon"),
		when(written == syntax.Comma && mark, "mistyped-comma"),
		when(written == syntax.Colon && mark, "missing-colon"),
		when(written == syntax.And && s.Kind(s.i-1) == syntax.Comma && s.inCall() && old != syntax.Name, "address-sign"),
	)
}

// The site's surroundings. They go by brackets, since the parser may have been lost here.

func (s site) opener() int {
	if open := s.Places[s.i].Bracket; s.Kind(open) == syntax.LParen {
		return open
	}
	return -1
}

func (s site) inFor() bool { return s.Kind(s.opener()-1) == syntax.KwFor }

// forSemicolons counts those between the parentheses around the site.
func (s site) forSemicolons() (count int) {
	for i, open := s.opener()+1, s.opener(); i < len(s.Tokens) && s.Places[i].BracketDepth > s.Places[open].BracketDepth; i++ {
		if s.Kind(i) == syntax.Semicolon {
			count++
		}
	}
	return count
}

func (s site) inParameters() bool {
	open := s.opener()
	return s.Kind(open-1) == syntax.Name && (s.Places[open].BraceDepth == 0 || s.Facts[open-1].Role == syntax.Declares)
}

func (s site) inCall() bool { return s.Kind(s.opener()-1) == syntax.Name && !s.inParameters() }

// beforeParentheses returns the token in front of the ( ) that end just before the site, or a negative number.
func (s site) beforeParentheses() int {
	if s.Kind(s.i-1) != syntax.RParen {
		return -1
	}
	return s.Places[s.i-1].Partner - 1
}

func (s site) endsHeader() bool {
	name := s.beforeParentheses()
	return s.Kind(name) == syntax.Name && (s.Places[name].BraceDepth == 0 || s.Facts[name].Role == syntax.Declares)
}

func (s site) endsDoWhile() bool {
	word := s.beforeParentheses()
	return s.Kind(word) == syntax.KwWhile && s.Kind(word-1) == syntax.RBrace && s.Kind(s.Places[word-1].Partner-1) == syntax.KwDo
}

func (s site) endsType() bool {
	if s.Kind(s.i-1) != syntax.RBrace {
		return false
	}
	word := s.Places[s.i-1].Partner - 1
	if s.Kind(word) == syntax.Name {
		word--
	}
	return syntax.KwStruct <= s.Kind(word) && s.Kind(word) <= syntax.KwEnum
}

func (s site) followsArray() bool {
	return s.i > 0 && s.Facts[s.i-1].Operand != nil && s.Facts[s.i-1].Operand.Kind == syntax.Array
}

func takesCondition(kind syntax.Kind) bool {
	return kind == syntax.KwIf || kind == syntax.KwWhile || kind == syntax.KwSwitch
}

func isBracket(kind syntax.Kind) bool { return syntax.LParen <= kind && kind <= syntax.RBrace }
func isCloser(kind syntax.Kind) bool  { return kind == syntax.RParen || kind == syntax.RBracket }

func isOperator(kind syntax.Kind) bool {
	return kind.IsBinary() || kind.IsAssignment() || kind == syntax.Not
}

func endsValue(kind syntax.Kind) bool {
	return kind == syntax.Name || kind.IsLiteral() || isCloser(kind) || kind == syntax.Increment || kind == syntax.Decrement
}

func startsValue(kind syntax.Kind) bool {
	return kind == syntax.Name || kind.IsLiteral() || kind == syntax.LParen
}
