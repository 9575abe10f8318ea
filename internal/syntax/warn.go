package syntax

import (
	"cmp"
	"slices"

	"cmend/internal/source"
)

// The files warn*.go hold the warnings about code that compiles and is probably wrong. The parser calls
// them as it goes; they never report an error. In doubt they keep quiet.

// phrase is how an expression is written.
type phrase struct {
	operator   *Token // the outermost, or nil for a name or a literal; the ( of a call or a cast
	first, end int32  // positions in parser.tokens
	bracketed  bool
	prefixed   bool // the operator comes first
}

func (f phrase) is(operator Kind) bool { return f.operator != nil && f.operator.Kind == operator }

// written notes that a value is the tokens from a position up to the current one.
func (p *parser) written(value operand, first int, operator *Token) operand {
	value.phrase = phrase{operator: operator, first: int32(first), end: int32(p.position)}
	return value
}

// tokenAt is the phrase of one token.
func tokenAt(position int) phrase { return phrase{first: int32(position), end: int32(position) + 1} }

// anchor is the token that stands for a phrase.
func (p *parser) anchor(f phrase) *Token {
	if f.operator != nil {
		return f.operator
	}
	return &p.tokens[f.first]
}

// longestPhrase is the most tokens that a warning is about.
const longestPhrase = 500

// span finds a phrase in the program's text. It is not there if it starts or ends inside a macro's use.
func (p *parser) span(f phrase) (span source.Span, ok bool) {
	if f.first >= f.end {
		return span, false
	}
	text, first, last := p.program.Tokens, &p.tokens[f.first], &p.tokens[f.end-1]
	if first.Index > last.Index || last.Index-first.Index > longestPhrase || last.expanded && text[last.Index+1].Kind == LParen {
		return span, false
	}
	depth := 0
	for i := first.Index; i <= last.Index && depth >= 0; i++ {
		depth += nesting(text[i].Kind)
	}
	return source.Span{Start: text[first.Index].Start, End: text[last.Index].End}, depth == 0
}

// nesting is 1 for ( and [, and -1 for ) and ].
func nesting(kind Kind) int {
	switch kind {
	case LParen, LBracket:
		return 1
	case RParen, RBracket:
		return -1
	}
	return 0
}

// mayWarn says whether a warning at a token would be kept. What a macro or a header wrote is not the student's to mend.
func (p *parser) mayWarn(at *Token) bool {
	return !p.lost && !at.expanded && len(p.program.Warnings) < maxProblems
}

// suspect warns about a phrase, noticed at a token. An empty name stands for the phrase's text.
func (p *parser) suspect(kind source.Kind, at *Token, about phrase, name string) {
	if !p.mayWarn(at) {
		return
	}
	if span, ok := p.span(about); ok {
		name = cmp.Or(name, p.program.Text[span.Start:span.End])
		p.program.addWarning(Problem{source.Diagnostic{Kind: kind, Span: span, Name: name}, int(at.Index)})
	}
}

// guessed says whether a phrase calls an undeclared function, so that its type may be other than it seems.
func (p *parser) guessed(f phrase) bool {
	return slices.ContainsFunc(p.tokens[f.first:f.end], func(token Token) bool {
		fact := p.program.Facts[token.Index]
		return fact.Role == UnknownCallee && !fact.Symbol.Type.Prototyped
	})
}

// sortWarnings puts the warnings in the order of the text, less those repeated by a macro that uses its argument twice.
func (p *Program) sortWarnings() {
	slices.SortStableFunc(p.Warnings, func(a, b Problem) int { return a.Token - b.Token })
	p.Warnings = slices.Compact(p.Warnings)
}
