package deepfix

import (
	"slices"

	"cmend/internal/deepfix"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// program is a correct one, ready to be mutated.
type program struct {
	listing   deepfix.Listing
	length    int
	variables []variable // none if it has more names than the pool
}

type place struct{ line, index int }

// variable is a local one, of a basic type, that is used, and whose declaration can be taken out of one line.
type variable struct {
	name                  deepfix.Symbol
	line                  int
	typeStart, start, end int // indexes in that line; start and end are the declarator's, with its value
	inFor                 bool
	header                int              // the line of its function's {
	declaration           []deepfix.Symbol // as a line of its own, with no value
}

// longestLine leaves room in an output for the line's number and its End.
const longestLine = 58

// newProgram reads a text. ok is false if it does not compile, or the networks could not read it once mutated.
func newProgram(text string) (_ program, ok bool) {
	checked := syntax.Check(text, source.Dialect{})
	if len(checked.Errors) > 0 || len(checked.Bodies) == 0 || len(checked.Tokens) > deepfix.Longest {
		return program{}, false
	}
	read := deepfix.Read(checked)
	p := program{listing: read.Listing, length: read.Listing.Length()}
	for _, symbol := range checked.Symbols {
		if v, ok := newVariable(read, symbol); ok && len(read.Names) <= deepfix.Pool {
			p.variables = append(p.variables, v)
		}
	}
	return p, p.length+mostMutations <= deepfix.Longest &&
		!slices.ContainsFunc(p.listing, func(line []deepfix.Symbol) bool { return len(line) > longestLine })
}

func newVariable(p *deepfix.Program, symbol *syntax.Symbol) (v variable, ok bool) {
	if symbol.Class != syntax.Variable || symbol.Token < 0 || symbol.Uses == 0 || hides(p, symbol) {
		return v, false
	}
	body, ok := p.BodyAround(symbol.Token)
	if !ok {
		return v, false
	}
	kind := func(i int) syntax.Kind { return p.Tokens[i].Kind }
	typeEnd, start, end := symbol.TypeToken, symbol.Token, declaratorEnd(p, symbol.Token)
	for kind(typeEnd).IsTypeWord() {
		typeEnd++
	}
	for kind(start-1) == syntax.Star {
		start--
	}
	v.line, v.typeStart = p.Place(symbol.TypeToken)
	v.header, _ = p.Place(body.Open)
	v.inFor = kind(symbol.TypeToken-1) == syntax.LParen
	first, line := p.Firsts[v.line], p.Listing[v.line]
	v.start, v.end = start-first, end-first
	plain := kind(typeEnd) == syntax.Name || kind(typeEnd) == syntax.Star
	if typeEnd == symbol.TypeToken || !plain || v.end >= len(line) || kind(symbol.Token) != syntax.Name ||
		start != typeEnd && (v.inFor || kind(start-1) != syntax.Comma) || v.inFor && kind(end) != syntax.Semicolon {
		return v, false
	}
	v.name = line[symbol.Token-first]
	v.declaration = slices.Concat(line[v.typeStart:typeEnd-first], line[v.start:symbol.Token-first+1])
	for t := symbol.Type; t.Kind == syntax.Array; t = t.Elem {
		v.declaration = slices.Concat(v.declaration, deepfix.Spell("["), []deepfix.Symbol{deepfix.Number}, deepfix.Spell("]"))
	}
	v.declaration = append(v.declaration, deepfix.Spell(";")...)
	return v, slices.Contains(p.Names, symbol.Name)
}

// hides says whether the name would still be declared without this symbol.
func hides(p *deepfix.Program, symbol *syntax.Symbol) bool {
	return slices.ContainsFunc(p.Symbols, func(s *syntax.Symbol) bool {
		return s != symbol && s.Name == symbol.Name && s.InScope(symbol.Token)
	})
}

// declaratorEnd returns the comma or semicolon after a name's declarator and value.
func declaratorEnd(p *deepfix.Program, name int) int {
	for i, depth := name, 0; ; i++ {
		switch kind := p.Tokens[i].Kind; {
		case kind == syntax.EOF, depth == 0 && (kind == syntax.Comma || kind == syntax.Semicolon):
			return i
		case kind == syntax.LParen || kind == syntax.LBracket || kind == syntax.LBrace:
			depth++
		case kind == syntax.RParen || kind == syntax.RBracket || kind == syntax.RBrace:
			depth--
		}
	}
}
