// Package natural looks at whole repaired programs: which of them mean the same, and what is odd about each.
package natural

import (
	"hash/fnv"
	"strconv"

	"cmend/internal/outline"
	"cmend/internal/syntax"
)

// Meaning is equal for programs that differ only in what makes no difference to them: needless parentheses,
// braces and semicolons, the names of variables, and where a variable is declared. It goes by tokens, so it is
// a good guess and no proof; nothing but the order of repairs depends on it.
func Meaning(o *outline.Outline) uint64 {
	needless := make([]bool, len(o.Tokens))
	for i := range o.Tokens {
		if end := o.Places[i].Partner; end > i && (needlessParentheses(o, i, end) || needlessBraces(o, i, end)) {
			needless[i], needless[end] = true, true
		}
	}
	for _, symbol := range o.Symbols {
		markDeclaration(o, symbol, needless)
	}
	text, numbers := make([]byte, 0, len(o.Text)), map[string]int{}
	ended := true // a statement has just ended
	for i, token := range o.Tokens {
		fact := o.Facts[i]
		separates := token.Kind == syntax.Semicolon && (o.Places[i].Bracket == outline.None && !isBody(o, i)) ||
			token.Kind == syntax.Comma && fact.Context == syntax.InDeclaration
		switch {
		case needless[i] || separates && ended:
			continue
		case separates:
			text = append(text, ';')
		case fact.Symbol != nil && fact.Symbol.Token >= 0 && fact.Symbol.Class <= syntax.FunctionName && !fact.Symbol.Implicit():
			if numbers[token.Text] == 0 {
				numbers[token.Text] = len(numbers) + 1
			}
			text = append(strconv.AppendInt(text, int64(numbers[token.Text]), 36), byte(fact.Symbol.Type.Kind))
		default:
			text = append(text, token.Text...)
		}
		text, ended = append(text, 0), separates || token.Kind == syntax.LBrace || token.Kind == syntax.RBrace
	}
	hash := fnv.New64a()
	_, _ = hash.Write(text) // a hash never fails
	return hash.Sum64()
}

// isBody says whether a statement is governed by another, as the ; of `if (a);` is.
func isBody(o *outline.Outline, i int) bool {
	return o.Facts[i].StartsStatement && !o.Facts[i].StartsItem
}

// markDeclaration marks a local variable's type, which each of its uses carries anyway, and its name if that stands alone.
func markDeclaration(o *outline.Outline, symbol *syntax.Symbol, needless []bool) {
	if symbol.Class != syntax.Variable || symbol.Depth == 0 || symbol.Token < 0 {
		return
	}
	for i := symbol.TypeToken; o.Kind(i).IsTypeWord(); i++ {
		needless[i] = true
	}
	if !symbol.Initialized && symbol.Type.Elem == nil {
		needless[symbol.Token] = true
	}
}

func needlessBraces(o *outline.Outline, open, end int) bool {
	if o.Kind(open) != syntax.LBrace || !o.Facts[open].StartsStatement {
		return false
	}
	items := 0
	for i := open + 1; i < end && items < 2; i++ {
		if o.Facts[i].StartsItem && o.Kind(i) != syntax.Semicolon {
			items++
		}
		if o.Kind(i) == syntax.LBrace {
			i = max(i, o.Places[i].Partner)
		}
	}
	return o.Facts[open].StartsItem || items == 1 && (o.Kind(end+1) != syntax.KwElse || o.Kind(open+1) != syntax.KwIf)
}

const (
	prefixLevel  = 20
	postfixLevel = 21
)

// binding says how tightly the token at i holds its operands, and is 0 if it is not an operator.
func binding(o *outline.Outline, i int) int {
	afterOperand := o.Kind(i-1) == syntax.RParen && !o.Facts[i].StartsStatement || i > 0 && o.Facts[i-1].Operand != nil
	switch kind := o.Kind(i); {
	case kind == syntax.Comma:
		return 1
	case kind.IsAssignment():
		return 2
	case kind == syntax.Question || kind == syntax.Colon:
		return 3
	case kind.IsBinary() && afterOperand:
		return 3 + kind.Precedence()
	case kind == syntax.Dot || kind == syntax.Arrow || afterOperand && (kind == syntax.LBracket || kind == syntax.Increment || kind == syntax.Decrement):
		return postfixLevel
	case kind.IsBinary() || syntax.Increment <= kind && kind <= syntax.Tilde:
		return prefixLevel
	}
	return 0
}

func needlessParentheses(o *outline.Outline, open, end int) bool {
	before := o.Kind(open - 1)
	if o.Kind(open) != syntax.LParen || o.Facts[end].Operand == nil || before.IsWord() && before != syntax.KwReturn {
		return false
	}
	loosest := postfixLevel + 1
	for i := open + 1; i < end; i++ {
		if level := binding(o, i); level > 0 {
			loosest = min(loosest, level)
		}
		i = max(i, o.Places[i].Partner)
	}
	left := binding(o, open-1)
	if before == syntax.RParen && !o.Facts[open].StartsStatement { // a cast
		left = prefixLevel
	}
	return loosest > max(left, 1) && loosest >= binding(o, end+1)
}
