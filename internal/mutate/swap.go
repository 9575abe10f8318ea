package mutate

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// form is a way to choose, as the program runs, between a node and a mutant's text. Outer forms come first.
type form uint8

const (
	before    form = iota // a statement that runs before the node
	after                 // and one that runs after it
	instead               // a statement in its place
	discarded             // an expression whose value is not used
	tested                // one that counts as true or false
	converted             // the first value of a variable
	sameType              // a value of the node's type
	declared              // an expression that runs once the node, a declarator, has made its variable
	formCount
)

// swap is what a mutant does at one node.
type swap struct {
	at   *ast.Node
	form form
	text string
}

// swapFor finds the smallest node around n that can be chosen at run time. It has no node if that one is too large.
func (g *generator) swapFor(n *ast.Node, edits []source.Edit, keepsType bool) swap {
	how := instead
	for ; n.Parent != nil; n, keepsType = n.Parent, g.Compares(n.Parent) {
		switch {
		case n.Kind == ast.Declarator || n.Kind == ast.Declaration || n.Kind == ast.Label:
			continue
		case !n.IsExpression():
		case n.IsDiscarded():
			how = discarded
		case g.IsTested(n):
			how = tested
		case keepsType && !g.IsTarget(n) && (n.IsNumber() || g.isFormat(n)):
			how = sameType
		case n.Parent.Kind == ast.Declarator && n.Parent.IsNumber():
			how = converted
		default:
			continue
		}
		break
	}
	if n.Parent == nil || n.Kind == ast.Block {
		if g.retyped++; g.retyped > maxRetyped {
			return swap{}
		}
	}
	if n.Last-n.First > maxBody {
		return swap{}
	}
	return swap{n, how, g.edited(n, edits)}
}

// isFormat says that n is a string that is passed to a function, where only its address counts.
func (g *generator) isFormat(n *ast.Node) bool {
	return g.Op(n) == syntax.String && (n.Parent.Kind == ast.Call || n.Parent.Kind == ast.Choice)
}

// runsHere is false for an expression that must be a constant, or that a macro of the student's may put anywhere.
func (g *generator) runsHere(n *ast.Node) bool {
	return n.Around(func(outer *ast.Node) bool {
		symbol := g.Facts[outer.First].Symbol
		return outer.Kind == ast.Call && outer != n && symbol != nil && symbol.Class == syntax.MacroName && symbol.Token >= 0 ||
			outer.Kind == ast.Declaration && g.Op(outer) == syntax.KwStatic
	}) == nil
}

// Reach lists stretches of lines, each by its first and last. The mutant changes nothing in a run that enters none.
func (m Mutant) Reach(tree *ast.Tree) (stretches [][2]int) {
	for _, s := range m.swaps {
		statement := s.at.Statement()
		if statement.Kind == ast.Declaration || len(statement.Kids) == 0 && statement.Parent != nil { // its line may not be counted
			statement = statement.Parent
		}
		stretches = append(stretches, [2]int{tree.Line(statement.First), tree.Line(statement.Last)})
	}
	return stretches
}

// together makes one mutant of several that touch different nodes.
func (g *generator) together(parts []Mutant) Mutant {
	m, changes := Mutant{Kind: Spacing}, map[[2]string]bool{}
	var orders []string
	for _, part := range parts {
		m.Edits, m.Lines, m.swaps = append(m.Edits, part.Edits...), append(m.Lines, part.Lines...), append(m.swaps, part.swaps...)
		if e := part.Edits[0]; !changes[[2]string{g.Text[e.Start:e.End], e.Text}] {
			changes[[2]string{g.Text[e.Start:e.End], e.Text}], orders = true, append(orders, part.Order)
		}
		if part.Kind != Spacing {
			m.Kind = part.Kind
		}
	}
	m.Lines, m.Extra, m.Order = slices.Compact(m.Lines), len(orders)-1, strings.Join(orders[:min(len(orders), 3)], " and ")
	if more := len(parts) - min(len(orders), 3); more > 0 {
		m.Order += fmt.Sprintf(" and likewise in %d more of the texts", more)
	}
	return m
}
