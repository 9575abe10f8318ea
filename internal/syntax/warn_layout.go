package syntax

import (
	"slices"
	"strings"
)

// farthest is how many tokens these rules look ahead. The statements that lack their braces are few.
const farthest = 200

// governed reads the body of the if, else, for or while at a position, and compares it with its layout.
func (p *parser) governed(keyword int) {
	body, headerActs := p.position, p.lastEffect > keyword
	p.body()
	if p.position == body || !p.mayWarn(&p.tokens[keyword]) || p.tokens[body].expanded || p.previous().expanded {
		return
	}
	switch p.tokens[body].Kind {
	case Semicolon:
		if p.emptyByMistake(keyword, body, headerActs) {
			p.warn(EmptyBody, &p.tokens[body], p.tokens[keyword].Text)
		}
	case LBrace, KwBreak, KwContinue, KwGoto, KwReturn: // nothing can be meant to follow a jump
	default:
		if p.looksGoverned(keyword, body) {
			// The token starts the statement that seems governed, and the span is the one before it.
			p.suspect(MisleadingIndentation, p.token(), phrase{first: int32(keyword), end: int32(p.position)}, p.tokens[keyword].Text)
		}
	}
}

// emptyByMistake tells `for (i = 0; i < n; i++);` from a loop that does its work in its head.
func (p *parser) emptyByMistake(keyword, semicolon int, headerActs bool) bool {
	kind := p.tokens[keyword].Kind
	switch {
	case p.tokens[semicolon].StartsLine || kind == KwElse || kind == KwDo || p.tokens[semicolon].Index != p.tokens[semicolon-1].Index+1:
		return false
	case kind == KwIf:
		return p.kind() != KwElse
	case !headerActs || p.kind() == LBrace:
		return true
	}
	return kind == KwFor && onlyCounts(p.tokens[keyword+2:max(semicolon-1, keyword+2)]) && p.kind() != RBrace
}

// onlyCounts says whether the inside of a for's parentheses steps one variable and looks nothing up.
func onlyCounts(head []Token) bool {
	part := 0
	for _, token := range head {
		switch kind := token.Kind; {
		case kind == Semicolon:
			part++
		case part == 1 && kind != Name && kind != Integer && kind != Plus && kind != Minus && (kind < Less || kind > GreaterEqual),
			part == 2 && kind != Name && kind != Increment && kind != Decrement:
			return false
		}
	}
	return true
}

// looksGoverned says whether the current token starts a statement that is laid out as part of the body just read.
func (p *parser) looksGoverned(keyword, body int) bool {
	next := p.token()
	if next.expanded || next.Kind != Name && next.Kind != KwIf && next.Kind != KwFor && next.Kind != KwWhile && next.Kind != KwBreak &&
		next.Kind != KwContinue && next.Kind != KwReturn && next.Kind != Star && next.Kind != Increment && next.Kind != Decrement {
		return false
	}
	if p.previous().Kind != Semicolon || next.Index != p.previous().Index+1 || p.tokens[body].Kind.IsKeyword() {
		return false
	}
	if kind := p.tokens[keyword].Kind; (kind == KwFor || kind == KwWhile) && !p.goesOnWith(p.tokens[keyword:body]) {
		return false
	}
	if keyword > 0 && p.tokens[keyword-1].Kind == KwElse && !p.tokens[keyword].StartsLine {
		keyword--
	}
	if !p.tokens[keyword].StartsLine {
		return false
	}
	if !next.StartsLine { // if (a > b) t = a; a = b;
		return next.Kind == KwBreak || p.ahead(1).Kind == Assign && mentions(p.tokens[body+1:p.position], next.Text)
	}
	if !p.tokens[body].StartsLine {
		return false
	}
	outer, inner := p.program.margin(&p.tokens[keyword]), p.program.margin(&p.tokens[body])
	step, deeper := strings.CutPrefix(inner, outer)
	return deeper && step != "" && step != " " && p.program.margin(next) == inner && p.returnsTo(outer, inner)
}

func mentions(tokens []Token, name string) bool {
	return slices.ContainsFunc(tokens, func(token Token) bool { return token.Text == name })
}

// goesOnWith says whether the current statement uses the first variable in a loop's head, short of starting it afresh.
// One that does not is most likely where it belongs, after the loop.
func (p *parser) goesOnWith(head []Token) bool {
	variable := slices.IndexFunc(head, func(token Token) bool { return token.Kind == Name })
	for i := 0; variable >= 0 && i < farthest && p.ahead(i).Kind != Semicolon; i++ {
		if p.ahead(i).Text == head[variable].Text {
			return p.ahead(i+1).Kind != Assign || head[0].Kind == KwWhile
		}
	}
	return false
}

// returnsTo says whether the lines from the current one on come back to the outer margin within the block.
// If they never do, the indentation has only drifted.
func (p *parser) returnsTo(outer, inner string) bool {
	for i := p.position; i < min(p.position+farthest, len(p.tokens)); i++ {
		token := &p.tokens[i]
		if !token.StartsLine || token.expanded {
			continue
		}
		if margin := p.program.margin(token); !strings.HasPrefix(margin, inner) {
			return margin == outer && token.Kind != RBrace || token.Kind == RBrace && len(margin) < len(outer)
		}
	}
	return false
}

// margin is the blanks in front of a token.
func (p *Program) margin(token *Token) string {
	before := p.Text[:token.Start]
	return before[len(strings.TrimRight(before, " \t")):]
}
