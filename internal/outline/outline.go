// Package outline sees a program as its author does: lines, indentation, brackets that pair up, and habits of
// spacing. Unlike the parser it is never lost, so it still describes the text around a syntax error.
package outline

import (
	"slices"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// None stands for no token.
const None = -1

const tabWidth = 4

// Outline is a checked program with its layout.
type Outline struct {
	*syntax.Program
	Places []Place // one for each token
	Lines  []Line  // the lines that have tokens
	Style  Style
	// Occurrences lists the tokens of each word.
	Occurrences map[string][]int
	// OpenBraces is the number of { less the number of }.
	OpenBraces int
}

// Place says where a token stands. Its fields are indexes.
type Place struct {
	Line int
	// Partner is the bracket that pairs with this one. A ( may be paired with a ].
	Partner int
	// Brace is the { that the token is in, and Bracket the ( or [. A closing bracket is in the one it closes.
	Brace, Bracket           int
	BraceDepth, BracketDepth int
}

// Line is the tokens from First up to End.
type Line struct {
	First, End int
	Margin     string // the blanks that start it
	Indent     int    // their width
}

// New outlines a program.
func New(program *syntax.Program) *Outline {
	o := &Outline{Program: program, Places: make([]Place, len(program.Tokens)), Occurrences: map[string][]int{}}
	for i, token := range o.Tokens {
		if token.StartsLine {
			margin := o.margin(i)
			o.Lines = append(o.Lines, Line{First: i, Margin: margin, Indent: width(margin)})
		}
		o.Places[i].Line = len(o.Lines) - 1
		o.Lines[len(o.Lines)-1].End = i + 1
		if token.Kind.IsWord() {
			o.Occurrences[token.Text] = append(o.Occurrences[token.Text], i)
		}
	}
	o.pairBrackets()
	o.Style = o.style()
	return o
}

func (o *Outline) margin(i int) string {
	gap := o.Gap(i)
	line := gap[strings.LastIndexAny(gap, "\r\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func width(margin string) (columns int) {
	for _, c := range margin {
		if columns++; c == '\t' {
			columns += (tabWidth - columns%tabWidth) % tabWidth
		}
	}
	return columns
}

// pairBrackets pairs braces throughout the file, and other brackets within a statement.
func (o *Outline) pairBrackets() {
	braces, brackets := []int{None}, []int{None}
	pair := func(stack []int, i int) []int {
		if top := stack[len(stack)-1]; top != None {
			o.Places[i].Partner, o.Places[top].Partner = top, i
			return stack[:len(stack)-1]
		}
		return stack
	}
	for i, token := range o.Tokens {
		inFor := len(brackets) > 1 && o.Kind(brackets[1]-1) == syntax.KwFor
		if token.Kind == syntax.Semicolon && !inFor && o.Kind(i+1) != syntax.RParen ||
			token.StartsLine && (token.Kind.IsKeyword() && token.Kind <= syntax.KwGoto || o.Facts[i].StartsStatement) ||
			token.Kind == syntax.LBrace || token.Kind == syntax.RBrace {
			brackets = brackets[:1]
		}
		place := &o.Places[i]
		place.Partner, place.Brace, place.Bracket = None, braces[len(braces)-1], brackets[len(brackets)-1]
		place.BraceDepth, place.BracketDepth = len(braces)-1, len(brackets)-1
		switch token.Kind {
		case syntax.LBrace:
			braces = append(braces, i)
			o.OpenBraces++
		case syntax.RBrace:
			braces = pair(braces, i)
			o.OpenBraces--
		case syntax.LParen, syntax.LBracket:
			brackets = append(brackets, i)
		case syntax.RParen, syntax.RBracket:
			if n := len(brackets); n > 2 && o.Kind(brackets[n-1])+1 != token.Kind && o.Kind(brackets[n-2])+1 == token.Kind {
				brackets = brackets[:n-1] // the inner one was never closed
			}
			brackets = pair(brackets, i)
		}
	}
}

// Kind is the kind of token i, or EOF outside the program.
func (o *Outline) Kind(i int) syntax.Kind {
	if i < 0 || i >= len(o.Tokens) {
		return syntax.EOF
	}
	return o.Tokens[i].Kind
}

// Word is the text of token i, or empty outside the program.
func (o *Outline) Word(i int) string {
	if i < 0 || i >= len(o.Tokens) {
		return ""
	}
	return o.Tokens[i].Text
}

// Gap is the blanks and comments before token i.
func (o *Outline) Gap(i int) string {
	if i == 0 {
		return o.Text[:o.Tokens[0].Start]
	}
	return o.Text[o.Tokens[i-1].End:o.Tokens[i].Start]
}

// Line is the line of token i.
func (o *Outline) Line(i int) Line { return o.Lines[o.Places[i].Line] }

// InDirective says whether token i is on a # line.
func (o *Outline) InDirective(i int) bool { return o.Facts[i].Context == syntax.InDirective }

// Header returns the first token of what a { belongs to, such as the if or the function's type.
func (o *Outline) Header(brace int) int {
	i := brace - 1
	switch o.Kind(i) {
	case syntax.RParen:
		if open := o.Places[i].Partner; open > 0 {
			return open - 1
		}
	case syntax.KwElse, syntax.KwDo:
		return i
	}
	return brace
}

// OperandEnd returns the last token of the simple operand, such as a[i].x or (a+b), that starts at i, or None.
func (o *Outline) OperandEnd(i int) int {
	if o.Kind(i) == syntax.LParen {
		i = o.Places[i].Partner
	} else if kind := o.Kind(i); kind != syntax.Name && !kind.IsLiteral() {
		return None
	}
	for i != None {
		switch next := o.Kind(i + 1); {
		case next == syntax.LBracket || next == syntax.LParen && o.Kind(i) == syntax.Name:
			i = o.Places[i+1].Partner
		case (next == syntax.Dot || next == syntax.Arrow) && o.Kind(i+2) == syntax.Name:
			i += 2
		default:
			return i
		}
	}
	return None
}

// OperandStart returns the first token of the simple operand that ends at i, or None.
func (o *Outline) OperandStart(i int) int {
	for i >= 0 {
		switch kind := o.Kind(i); {
		case kind == syntax.RBracket:
			i = o.Places[i].Partner - 1
		case kind == syntax.RParen:
			if i = o.Places[i].Partner; o.Kind(i-1) != syntax.Name {
				return i
			}
			i--
		case kind == syntax.Name && (o.Kind(i-1) == syntax.Dot || o.Kind(i-1) == syntax.Arrow):
			i -= 2
		case kind == syntax.Name || kind.IsLiteral():
			return i
		default:
			return None
		}
	}
	return None
}

// Unresolved returns the tokens, in the function around token i, that spell its name and refer to nothing.
func (o *Outline) Unresolved(i int) []int {
	body, inBody := o.BodyAround(i)
	var uses []int
	for _, use := range o.Occurrences[o.Word(i)] {
		role := o.Facts[use].Role
		if (role == syntax.Unknown || role == syntax.UnknownCallee) && (!inBody || body.Open < use && use <= body.Close) {
			uses = append(uses, use)
		}
	}
	return uses
}

// Argument returns the ( of the call that token i is directly in, and how many commas come before i there.
func (o *Outline) Argument(i int) (open, index int) {
	open = o.Places[i].Bracket
	if o.Kind(open) != syntax.LParen || o.Kind(open-1) != syntax.Name {
		return None, 0
	}
	for k := open + 1; k < i; k++ {
		if o.Kind(k) == syntax.Comma && o.Places[k].Bracket == open {
			index++
		}
	}
	return open, index
}

// LinesAround returns the whole lines that some edits touch, which can be split into tokens by themselves.
func (o *Outline) LinesAround(edits []source.Edit) source.Span {
	span := source.Span{Start: len(o.Text)}
	for _, e := range edits {
		span = source.Span{Start: min(span.Start, e.Start), End: max(span.End, e.End)}
	}
	first, last := o.Line(max(o.TokenAt(span.Start)-1, 0)).First, o.Line(o.TokenAt(span.End)).End-1
	return source.Span{Start: min(span.Start, o.Tokens[first].Start), End: o.Tokens[last].End}
}

// Excerpt returns a span of the text with some edits made, which must lie within it.
func (o *Outline) Excerpt(span source.Span, edits []source.Edit) string {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Span = source.Span{Start: edits[i].Start - span.Start, End: edits[i].End - span.Start}
	}
	return source.Apply(o.Text[span.Start:span.End], edits)
}
