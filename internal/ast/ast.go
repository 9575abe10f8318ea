// Package ast builds a tree of the statements and expressions in a program's functions, over the tokens that the
// quick checker has already resolved and typed. It reads the text as the student wrote it: a macro is a name or a call.
package ast

import (
	"iter"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Kind is a kind of node.
type Kind uint8

// The kinds of expression. Each comment gives the node's Kids.
const (
	Name    Kind = iota
	Literal      // none; strings that stand side by side are one
	Opaque       // none: sizeof, a list in braces, or whatever else is not looked into
	Paren        // the expression
	Call         // the function, and then its arguments
	Index        // the array and the index
	Member       // the struct
	Postfix      // the operand
	Prefix       // the operand
	Cast         // the operand
	Binary       // left and right
	Assign       // the target and the value
	Choice       // the condition and both values
	Comma        // left and right
)

// The kinds of statement, and their parts.
const (
	Block       Kind = Comma + 1 + iota // its statements
	Simple                              // the expression, unless it is a lone semicolon
	Declaration                         // its declarators
	Declarator                          // the first value, if there is one
	If
	While
	Do
	For
	Switch
	Label // a case, a default or a goto's label, with the statement after it as Body
	Jump  // break, continue, goto, or return with its value
)

// Node is a statement or an expression.
type Node struct {
	Kind Kind
	// First, Last and Operator are token indexes. Operator is a statement's keyword, and a declarator's name.
	First, Last, Operator int
	Parent                *Node
	// Kids are in the order of the text. The parts that have a name below are among them.
	Kids                              []*Node
	Init, Condition, Step, Body, Else *Node
	// Type is an expression's, or syntax.Invalid where it is not known.
	Type syntax.TypeKind
}

// Tree is a program and its functions.
type Tree struct {
	*syntax.Program
	Lines     source.Lines
	Functions []Function
}

// Function is a definition. One that only parses once its macros are expanded is not in the tree.
type Function struct {
	Symbol *syntax.Symbol // nil if the name is not in plain sight
	First  int            // its first token
	Body   *Node
}

// All yields the nodes of every function, parents first.
func (t *Tree) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, function := range t.Functions {
			if !function.Body.walk(yield) {
				return
			}
		}
	}
}

// All yields a node and all under it, parents first. A nil node yields nothing.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { _ = n == nil || n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.walk(yield) {
			return false
		}
	}
	return true
}

// IsExpression says whether n is one.
func (n *Node) IsExpression() bool { return n.Kind <= Comma }

// IsLoop says whether n is a while, a do or a for.
func (n *Node) IsLoop() bool { return While <= n.Kind && n.Kind <= For }

// Bare is n without the parentheses around it.
func (n *Node) Bare() *Node {
	for n.Kind == Paren {
		n = n.Kids[0]
	}
	return n
}

// Wrapped is n with the parentheses around it.
func (n *Node) Wrapped() *Node {
	for n.Parent != nil && n.Parent.Kind == Paren {
		n = n.Parent
	}
	return n
}

// Around returns n or its nearest ancestor that fits, or nil.
func (n *Node) Around(fits func(*Node) bool) *Node {
	for n != nil && !fits(n) {
		n = n.Parent
	}
	return n
}

// Statement is the innermost statement that holds n, or n itself.
func (n *Node) Statement() *Node {
	return n.Around(func(n *Node) bool { return !n.IsExpression() && n.Kind != Declarator })
}

// Root is the body of the function that holds n.
func (n *Node) Root() *Node { return n.Around(func(n *Node) bool { return n.Parent == nil }) }

// Span is the bytes of a node.
func (t *Tree) Span(n *Node) source.Span {
	return source.Span{Start: t.Tokens[n.First].Start, End: t.Tokens[n.Last].End}
}

// Source is the text of a node.
func (t *Tree) Source(n *Node) string { return t.Text[t.Tokens[n.First].Start:t.Tokens[n.Last].End] }

// Line is the line of a token, from 1.
func (t *Tree) Line(token int) int { return t.Lines.LineOf(t.Tokens[token].Start) }

// Op is the kind of a node's operator or keyword, or of its one token.
func (t *Tree) Op(n *Node) syntax.Kind { return t.Tokens[n.Operator].Kind }

// Variable is the variable or parameter that a name or a declarator stands for, or nil.
func (t *Tree) Variable(n *Node) *syntax.Symbol {
	if symbol := t.Facts[n.Operator].Symbol; (n.Kind == Name || n.Kind == Declarator) && symbol != nil && symbol.Class <= syntax.Parameter {
		return symbol
	}
	return nil
}

// Callee is the name of the function that n calls, or empty.
func (t *Tree) Callee(n *Node) string {
	if n.Kind != Call || n.Kids[0].Kind != Name {
		return ""
	}
	return t.Tokens[n.First].Text
}

// Enclosing returns the innermost node that holds a span, or nil if no function does.
func (t *Tree) Enclosing(span source.Span) *Node {
	var found *Node
	descend := func(n *Node) bool {
		own := t.Span(n)
		if own.Start <= span.Start && span.End <= own.End {
			found = n
		}
		return found == n
	}
	for _, function := range t.Functions {
		if descend(function.Body) {
			break
		}
	}
	for outer := (*Node)(nil); outer != found; {
		outer = found
		for _, kid := range outer.Kids {
			if descend(kid) {
				break
			}
		}
	}
	return found
}
