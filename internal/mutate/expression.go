package mutate

import (
	"cmend/internal/ast"
	"cmend/internal/syntax"
)

var (
	sumLevel     = syntax.Plus.Precedence()
	productLevel = syntax.Star.Precedence()
)

// rivals are the operators that students write for one another. A comparison's first rival only moves its boundary.
var rivals = map[syntax.Kind][]syntax.Kind{
	syntax.Less:         {syntax.LessEqual, syntax.Greater, syntax.GreaterEqual, syntax.Equal},
	syntax.LessEqual:    {syntax.Less, syntax.GreaterEqual, syntax.Greater, syntax.Equal},
	syntax.Greater:      {syntax.GreaterEqual, syntax.Less, syntax.LessEqual, syntax.NotEqual},
	syntax.GreaterEqual: {syntax.Greater, syntax.LessEqual, syntax.Less, syntax.Equal},
	syntax.Equal:        {syntax.NotEqual, syntax.LessEqual, syntax.GreaterEqual},
	syntax.NotEqual:     {syntax.Equal, syntax.Less, syntax.Greater},
	syntax.AndAnd:       {syntax.OrOr},
	syntax.OrOr:         {syntax.AndAnd},
	syntax.And:          {syntax.AndAnd, syntax.Percent},
	syntax.Or:           {syntax.OrOr},
	syntax.Plus:         {syntax.Minus, syntax.Star},
	syntax.Minus:        {syntax.Plus},
	syntax.Star:         {syntax.Slash, syntax.Plus},
	syntax.Slash:        {syntax.Percent, syntax.Star},
	syntax.Percent:      {syntax.Slash},
	syntax.Assign:       {syntax.PlusAssign},
	syntax.PlusAssign:   {syntax.Assign, syntax.MinusAssign, syntax.StarAssign},
	syntax.MinusAssign:  {syntax.PlusAssign},
	syntax.StarAssign:   {syntax.PlusAssign, syntax.Assign},
	syntax.SlashAssign:  {syntax.PercentAssign},
}

func (g *generator) expression(n *ast.Node) {
	switch {
	case n.Kind == ast.Name:
		g.name(n)
	case n.Kind == ast.Literal:
		g.literal(n)
	case n.Kind == ast.Call:
		g.call(n)
	case n.Kind == ast.Assign:
		g.assignment(n)
	case n.Kind == ast.Binary:
		g.binary(n)
	case g.Steps(n):
		g.step(n)
	case n.Kind == ast.Prefix && g.Op(n) != syntax.And:
		g.replace(Sign, n, g.Source(n.Kids[0]), g.Level(n.Kids[0]), g.Op(n) == syntax.Minus)
	}
	if g.IsTested(n) && n.Kind != ast.Paren {
		g.condition(n)
	} else if n.IsNumber() {
		g.value(n)
	}
}

// join writes two nodes around an operator, with the blanks that n has around its own.
func (g *generator) join(n, left *ast.Node, operator syntax.Kind, right *ast.Node) string {
	level := operator.Precedence()
	return g.operand(left, level) + g.layout.Gap(n.Operator) + operator.Spelling() + g.gapBefore(n.Operator+1, right) + g.operand(right, level+1)
}

// gapBefore keeps a sign from running into the operator before it.
func (g *generator) gapBefore(token int, operand *ast.Node) string {
	if gap := g.layout.Gap(token); gap != "" || g.Tokens[operand.First].Kind.IsWord() || g.Tokens[operand.First].Kind.IsLiteral() || operand.Kind == ast.Paren {
		return gap
	}
	return " "
}

func (g *generator) binary(n *ast.Node) {
	op, left, right := g.Op(n), n.Kids[0], n.Kids[1]
	for i, rival := range rivals[op] {
		kind := Operator
		switch {
		case g.IsLogical(n):
			kind = Logic
		case g.Compares(n) && i == 0 && op < syntax.Equal:
			kind = Boundary
		case g.Compares(n):
			kind = Comparison
		case !n.IsNumber() || rival == syntax.Percent && !n.IsInteger():
			continue
		}
		g.replace(kind, n, g.join(n, left, rival, right), rival.Precedence(), true)
	}
	switch {
	case g.IsLogical(n):
		g.logical(n)
	case g.Compares(n):
		g.crossMultiply(n)
	case n.IsNumber():
		g.arithmetic(n)
	}
}

func (g *generator) arithmetic(n *ast.Node) {
	op, left, right := g.Op(n), n.Kids[0], n.Kids[1]
	if op == syntax.Minus || op == syntax.Slash || op == syntax.Percent {
		g.replace(Order, n, g.join(n, right, op, left), g.Level(n), true)
	}
	if g.Level(n) == sumLevel && right.First == right.Last { // n - 1 for n
		g.replace(Constant, n, g.Source(left), g.Level(left), left.Type == n.Type)
	}
	if op == syntax.Slash && n.IsInteger() && n.Around(func(outer *ast.Node) bool { return outer.Type >= syntax.Float && outer.IsNumber() || g.Compares(outer) }) != nil {
		g.replace(Formula, n, "(double)"+g.operand(left, ast.PrefixLevel)+g.spaced("/")+g.Source(right), productLevel, false)
	}
	regroup := func(first, last int) {
		span, from, to := g.Span(n), g.Tokens[first].Start, g.Tokens[last].End
		g.replace(Formula, n, g.Text[span.Start:from]+"("+g.Text[from:to]+")"+g.Text[to:span.End], productLevel, true)
	}
	if right.Kind == ast.Binary && g.Level(right) == productLevel && g.Level(n) == sumLevel { // a + b/2
		regroup(left.First, right.Kids[0].Last)
	}
	if left.Kind == ast.Binary && g.Level(left) == productLevel && (g.Level(n) == sumLevel || g.Op(left) == syntax.Slash) { // a/2*b
		regroup(left.Kids[1].First, right.Last)
	}
}

// crossMultiply compares two fractions without dividing.
func (g *generator) crossMultiply(n *ast.Node) {
	left, right := n.Kids[0].Bare(), n.Kids[1].Bare()
	if g.Op(n) >= syntax.Equal && left.Kind == ast.Binary && right.Kind == ast.Binary && g.Op(left) == syntax.Slash && g.Op(right) == syntax.Slash {
		g.replace(Formula, n, g.join(left, left.Kids[0], syntax.Star, right.Kids[1])+g.spaced(g.Op(n).Spelling())+
			g.join(right, right.Kids[0], syntax.Star, left.Kids[1]), g.Level(n), true)
	}
}

func (g *generator) assignment(n *ast.Node) {
	target, value := n.Kids[0], n.Kids[1]
	if !n.IsNumber() {
		return
	}
	for _, rival := range rivals[g.Op(n)] {
		if n.Parent.Init != n && (value.Kind != ast.Literal || rival != syntax.PlusAssign || n.Around((*ast.Node).IsLoop) != nil) && (n.IsInteger() || rival != syntax.PercentAssign) {
			g.replace(Operator, n, g.Source(target)+g.spaced(rival.Spelling())+g.Source(value), ast.AssignLevel, true)
		}
	}
	if g.Op(n) == syntax.Assign && (value.Kind == ast.Index || g.Variable(value) != nil) {
		g.replace(Order, n, g.Source(value)+g.spaced("=")+g.Source(target), ast.AssignLevel, false)
	}
}

func (g *generator) step(n *ast.Node) {
	operand, own, other := g.Source(n.Kids[0]), "++", "--"
	if g.Op(n) == syntax.Decrement {
		own, other = other, own
	}
	turned, moved := operand+other, own+operand
	if n.Kind == ast.Prefix {
		turned, moved = other+operand, g.operand(n.Kids[0], ast.PostfixLevel)+own
	}
	g.replace(Operator, n, turned, g.Level(n), true)
	if !n.IsDiscarded() {
		g.replace(Order, n, moved, ast.PrefixLevel, true)
	} else if n.Parent.IsLoop() {
		g.replace(Removed, n, "0", ast.PostfixLevel, false)
	}
}

// value changes a whole number that is compared, stored, passed, returned or used as an index.
func (g *generator) value(n *ast.Node) {
	parent := n.Parent
	last := parent.Kids[len(parent.Kids)-1] == n
	stored := last && (parent.Kind == ast.Assign || parent.Kind == ast.Declarator || parent.Kind == ast.Jump) || parent.Kind == ast.Call
	if n.Kind == ast.Literal || n.Bare().Kind == ast.Assign || g.Reads(n) || g.IsTruth(n.Bare()) || g.Source(n) == "EOF" {
		return
	}
	if n.IsInteger() && (stored || last && (parent.Kind == ast.Index || g.Compares(parent))) {
		for _, sign := range []string{"+", "-"} {
			g.replace(OffByOne, n, g.operand(n, sumLevel)+g.spaced(sign)+"1", sumLevel, true)
		}
	}
	if stored && (n.Type >= syntax.Float || n.Bare().Kind == ast.Binary && g.Op(n.Bare()) == syntax.Minus) {
		g.replace(Sign, n, "-"+g.operand(n, ast.PostfixLevel), ast.PrefixLevel, true)
		if n.IsInteger() {
			g.addCalling("abs", "stdlib.h", g.rewrite(Sign, n, "abs("+g.Source(n.Bare())+")", true))
		} else {
			g.addCalling("fabs", "math.h", g.rewrite(Sign, n, "fabs("+g.Source(n.Bare())+")", false))
		}
	}
	if stored && n.Type == syntax.Char && parent.Kind == ast.Assign && parent.Type != syntax.Char { // a digit's value
		g.replace(Character, n, g.operand(n, sumLevel)+g.spaced("-")+"'0'", sumLevel, true)
	}
}
