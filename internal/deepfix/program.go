package deepfix

import (
	"slices"

	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// Program is a text with its listing, in which names enter the pool in the order of their first use.
type Program struct {
	*syntax.Program
	Listing Listing
	// Firsts has the first token of each line. The others follow it, one for each symbol.
	Firsts []int
	// Names are the program's own. Those past the pool are ID.
	Names []string
}

// Read makes a program's listing. A line with nothing but braces and semicolons goes with the line before.
func Read(program *syntax.Program) *Program {
	p, tokens := &Program{Program: program}, program.Tokens[:len(program.Tokens)-1]
	called := map[string]bool{}
	for i, token := range tokens {
		called[token.Text] = called[token.Text] || program.Tokens[i+1].Kind == syntax.LParen
	}
	names := map[string]Symbol{}
	for i, token := range tokens {
		if i == 0 || token.StartsLine && !onlyCloses(program.Tokens[i:]) {
			p.Listing, p.Firsts = append(p.Listing, nil), append(p.Firsts, i)
		}
		symbol := classify(token, called[token.Text])
		if symbol == ID {
			if _, ok := names[token.Text]; !ok {
				if names[token.Text] = ID; len(p.Names) < Pool {
					names[token.Text] = firstName + Symbol(len(p.Names))
				}
				p.Names = append(p.Names, token.Text)
			}
			symbol = names[token.Text]
		}
		p.Listing[len(p.Listing)-1] = append(p.Listing[len(p.Listing)-1], symbol)
	}
	return p
}

// onlyCloses says whether the first line of the tokens has only braces and semicolons.
func onlyCloses(tokens []syntax.Token) bool {
	for i, token := range tokens {
		if i > 0 && token.StartsLine || token.Kind == syntax.EOF {
			break
		}
		if token.Kind != syntax.LBrace && token.Kind != syntax.RBrace && token.Kind != syntax.Semicolon {
			return false
		}
	}
	return true
}

func classify(token syntax.Token, called bool) Symbol {
	if symbol, ok := spelt[token.Text]; ok {
		return symbol
	}
	switch token.Kind {
	case syntax.Integer, syntax.Floating, syntax.Character:
		return Number
	case syntax.String, syntax.HeaderName:
		return str
	case syntax.Name:
		// Students call their variables time, index and I.
		if slices.ContainsFunc(library.Lookup(token.Text), func(e library.Entry) bool {
			return called || e.Kind != library.Function && len(e.Name) > 2
		}) {
			return builtIn
		}
		return ID
	}
	return other
}

// Place returns the line of a token, and its index in that line.
func (p *Program) Place(token int) (line, index int) {
	line, _ = slices.BinarySearch(p.Firsts, token+1)
	return line - 1, token - p.Firsts[line-1]
}
