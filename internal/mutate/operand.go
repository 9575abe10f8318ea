package mutate

import (
	"slices"
	"strconv"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/syntax"
)

const maxOthers = 5 // variables that are tried in the place of one

// ends are the characters at which input or a text ends.
var ends = []string{"EOF", `'\n'`, `'\0'`, "' '"}

// family is equal for types whose values can stand for one another.
func family(typ *syntax.Type) [2]syntax.TypeKind {
	switch {
	case typ.Elem != nil:
		return [2]syntax.TypeKind{syntax.Pointer, typ.Elem.Kind}
	case typ.IsInteger():
		return [2]syntax.TypeKind{syntax.Int}
	case typ.IsFloating():
		return [2]syntax.TypeKind{syntax.Double}
	}
	return [2]syntax.TypeKind{typ.Kind}
}

// others are the variables that could stand in the place of a name or a literal, those used nearest to it first.
func (g *generator) others(n *ast.Node) (found []*syntax.Symbol) {
	const reach = 400 // tokens
	own := g.Facts[n.First].Operand
	for distance := 1; own != nil && distance < reach && len(found) < maxOthers; distance++ {
		for _, token := range []int{n.First - distance, n.First + distance} {
			if token < 0 || token >= len(g.Facts) {
				continue
			}
			symbol := g.Facts[token].Symbol
			if symbol != nil && symbol.Class <= syntax.Parameter && symbol.Token >= 0 && symbol.Last < n.First && symbol.InScope(n.First) && symbol.Uses > 0 &&
				symbol.Name != g.Source(n) && family(symbol.Type) == family(own) && !slices.Contains(found, symbol) {
				found = append(found, symbol)
			}
		}
	}
	return found
}

func (g *generator) substitute(kind Kind, n *ast.Node, symbols []*syntax.Symbol) {
	parent := n.Parent
	for _, other := range symbols {
		pointless := parent.Kind == ast.Declarator && g.Variable(parent) == other || // as are x = x and x < x
			(parent.Kind == ast.Assign || parent.Kind == ast.Binary && g.Op(parent) != syntax.Star) &&
				slices.ContainsFunc(parent.Kids, func(kid *ast.Node) bool { return g.Variable(kid) == other })
		if !pointless {
			g.replace(kind, n, other.Name, ast.PostfixLevel, max(other.Type.Kind, syntax.Int) == max(n.Type, syntax.Int))
		}
	}
}

func (g *generator) name(n *ast.Node) {
	switch symbol := g.Facts[n.First].Symbol; {
	case g.isCharacter(n):
		g.character(n)
	case g.Variable(n) != nil:
		g.substitute(Variable, n, g.others(n))
	case symbol != nil && symbol.Token >= 0 && n.IsInteger(): // one named state for another, or a capacity for a count
		tried := 0
		for _, other := range g.Symbols[:min(len(g.Symbols), maxCopied)] {
			if other.Class == symbol.Class && other.Type.IsInteger() && other != symbol && other.InScope(n.First) && tried < maxOthers {
				g.substitute(Constant, n, []*syntax.Symbol{other})
				tried++
			}
		}
		g.generalize(n)
	}
}

// generalize tries variables for a constant that bounds, starts or measures something.
func (g *generator) generalize(n *ast.Node) {
	if parent := n.Wrapped().Parent; parent.Kind != ast.Jump && !g.IsLogical(parent) {
		others := g.others(n)
		g.substitute(General, n, others[:min(len(others), 3)])
	}
}

func (g *generator) literal(n *ast.Node) {
	text := g.Source(n)
	if statement := n.Statement(); statement.Kind == ast.Jump && g.inMain(n) {
		return // no test reads the exit code
	}
	switch g.Op(n) {
	case syntax.Character:
		g.character(n)
	case syntax.Integer:
		value, err := strconv.Atoi(text)
		if err != nil || g.Prints(n.Wrapped().Parent) { // another number there would be output that nothing computed
			return
		}
		others := []int{value + 1, value - 1, 0, 1}
		if n.Parent.Kind == ast.Binary && g.Level(n.Parent) >= sumLevel && value > 1 {
			others = others[:2]
		}
		for _, other := range others {
			g.replace(Constant, n, strconv.Itoa(other), ast.PrefixLevel, n.Type == syntax.Int)
		}
		if value <= 9 && n.Parent.Kind == ast.Binary && (n.Parent.Kids[0].Type == syntax.Char || g.Compares(n.Parent) && len(g.layout.Occurrences["getchar"]) > 0) {
			g.replace(Character, n, "'"+text+"'", ast.PostfixLevel, true)
		}
		g.generalize(n)
	case syntax.Floating:
		g.replace(Constant, n, "0.0", ast.PostfixLevel, true)
	}
}

func (g *generator) character(n *ast.Node) {
	text := g.Source(n)
	inside := strings.Trim(text, "'")
	if slices.Contains(ends, text) || text == "'0'" && !g.Prints(n.Parent) {
		for _, end := range ends {
			g.replace(Character, n, end, ast.PostfixLevel, true)
		}
	}
	if len(inside) != 1 || !isWordByte(inside[0]) || g.Prints(n.Parent) {
		return
	}
	if inside[0] <= '9' || len(g.layout.Occurrences[inside]) > 0 { // quotes around a number or a variable
		g.replace(Character, n, inside, ast.PostfixLevel, false)
	}
	if inside[0] > '9' && inside != "_" {
		g.replace(Constant, n, "'"+string(inside[0]^0x20)+"'", ast.PostfixLevel, true)
	}
}

func (g *generator) inMain(n *ast.Node) bool {
	function := g.FunctionOf(n)
	return function.Symbol != nil && function.Symbol.Name == "main"
}
