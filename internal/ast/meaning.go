package ast

import (
	"slices"

	"cmend/internal/syntax"
)

// typeOf takes the checker's word for a postfix expression, and works out the rest.
func (t *Tree) typeOf(n *Node) syntax.TypeKind {
	switch op := t.Op(n); {
	case n.Kind == Opaque:
	case t.Level(n) == PostfixLevel:
		if typ := t.Facts[n.Last].Operand; typ != nil {
			return typ.Kind
		}
	case t.IsTruth(n):
		return syntax.Int
	case n.Kind == Assign, n.Kind == Prefix && op != syntax.Star && op != syntax.And:
		return n.Kids[0].Type
	case n.Kind == Prefix && op == syntax.And:
		return syntax.Pointer
	case n.Kind == Prefix:
		if typ := t.Facts[n.Last].Operand; t.Level(n.Kids[0]) == PostfixLevel && typ != nil && typ.Elem != nil {
			return typ.Elem.Kind
		}
	case n.Kind == Cast:
		return plainCasts[t.Text[t.Tokens[n.First+1].Start:t.Tokens[n.Kids[0].First-2].End]]
	case n.Kind == Binary, n.Kind == Choice:
		if a, b := n.Kids[len(n.Kids)-2], n.Kids[len(n.Kids)-1]; a.IsNumber() && b.IsNumber() {
			return max(a.Type, b.Type, syntax.Int)
		}
	}
	return syntax.Invalid
}

var plainCasts = map[string]syntax.TypeKind{"char": syntax.Char, "int": syntax.Int, "long": syntax.Long, "float": syntax.Float, "double": syntax.Double}

// IsNumber says whether n is known to be of an integer or a real floating type.
func (n *Node) IsNumber() bool { return syntax.Bool <= n.Type && n.Type <= syntax.LongDouble }

// IsInteger says whether n is known to be of an integer type.
func (n *Node) IsInteger() bool { return n.IsNumber() && n.Type < syntax.Float }

// Compares says whether n is one of the six comparisons.
func (t *Tree) Compares(n *Node) bool {
	return n.Kind == Binary && syntax.Less <= t.Op(n) && t.Op(n) <= syntax.NotEqual
}

// IsLogical says whether n is an &&, an || or a !.
func (t *Tree) IsLogical(n *Node) bool {
	op := t.Op(n)
	return n.Kind == Binary && (op == syntax.AndAnd || op == syntax.OrOr) || n.Kind == Prefix && op == syntax.Not
}

// IsTruth says whether n's operator makes it 0 or 1.
func (t *Tree) IsTruth(n *Node) bool { return t.Compares(n) || t.IsLogical(n) }

// IsTested says that all that matters of n is whether it is zero.
func (t *Tree) IsTested(n *Node) bool {
	n = n.Wrapped()
	return n.Parent != nil && (n.Parent.Condition == n && n.Parent.Kind != Switch || t.IsLogical(n.Parent))
}

// IsDiscarded says that n's value is not used.
func (n *Node) IsDiscarded() bool {
	return n.IsExpression() && (n.Parent.Kind == Simple || n.Parent.Init == n || n.Parent.Step == n ||
		n.Parent.Kind == Comma && n.Parent.IsDiscarded())
}

// Steps says whether n is a ++ or a --.
func (t *Tree) Steps(n *Node) bool {
	return n.Kind == Postfix || n.Kind == Prefix && (t.Op(n) == syntax.Increment || t.Op(n) == syntax.Decrement)
}

// IsTarget says that n is assigned, stepped, or has its address taken.
func (t *Tree) IsTarget(n *Node) bool {
	n = n.Wrapped()
	parent := n.Parent
	return parent.Kind == Assign && parent.Kids[0] == n || t.Steps(parent) || parent.Kind == Prefix && t.Op(parent) == syntax.And
}

// IsPure says that n calls nothing and changes nothing.
func (t *Tree) IsPure(n *Node) bool {
	for part := range n.All() {
		if part.Kind == Call || part.Kind == Assign || t.Steps(part) {
			return false
		}
	}
	return true
}

// Prints says whether n is a call of one of the library's functions that write output.
func (t *Tree) Prints(n *Node) bool {
	return slices.Contains([]string{"printf", "puts", "putchar", "fprintf", "fputs", "putc", "fputc"}, t.Callee(n))
}

// Reads says whether n is a call of one of the library's functions that read input.
func (t *Tree) Reads(n *Node) bool {
	return slices.Contains([]string{"scanf", "getchar", "gets", "fgets", "fscanf", "getc", "fgetc"}, t.Callee(n))
}

// Holds says whether n or anything under it fits.
func (n *Node) Holds(fits func(*Node) bool) bool {
	for part := range n.All() {
		if fits(part) {
			return true
		}
	}
	return false
}

// Base is the variable that an expression such as a[i].x or *p is a part of, or nil.
func (t *Tree) Base(n *Node) *syntax.Symbol {
	for n.Kind != Name && n.Kind != Call && len(n.Kids) > 0 {
		n = n.Kids[0]
	}
	return t.Variable(n)
}

// FunctionOf returns the function that holds n.
func (t *Tree) FunctionOf(n *Node) Function {
	i, _ := slices.BinarySearchFunc(t.Functions, n.First, func(f Function, token int) int { return f.Body.Last - token })
	return t.Functions[i]
}

// Flanks are the lines of code on both sides of the gap before a token, passing over braces and else.
// There is only one if the function ends there, or both are the same.
func (t *Tree) Flanks(token int) []int {
	idle := func(i int) bool {
		kind := t.Tokens[i].Kind
		return kind == syntax.LBrace || kind == syntax.RBrace || kind == syntax.KwElse || kind == syntax.KwDo
	}
	before, after := token-1, token
	for before > 0 && idle(before) {
		before--
	}
	for idle(after) {
		after++
	}
	if body, _ := t.BodyAround(token); after > body.Close || t.Line(after) == t.Line(before) {
		return []int{t.Line(before)}
	}
	return []int{t.Line(before), t.Line(after)}
}
