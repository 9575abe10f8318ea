package ast

import "cmend/internal/syntax"

// The levels of precedence beyond those of the binary operators, which are 1 to 10.
const (
	CommaLevel   = -2
	AssignLevel  = -1
	ChoiceLevel  = 0
	PrefixLevel  = 11
	PostfixLevel = 12
)

// Level is how tightly an expression holds together.
func (t *Tree) Level(n *Node) int {
	switch n.Kind {
	case Comma:
		return CommaLevel
	case Assign:
		return AssignLevel
	case Choice:
		return ChoiceLevel
	case Binary:
		return t.Op(n).Precedence()
	case Prefix, Cast, Opaque:
		return PrefixLevel
	}
	return PostfixLevel
}

// after starts a node at its operator, with left as its first kid.
func (p *parser) after(left *Node, kind Kind) *Node {
	p.deeper()
	n := &Node{Kind: kind, First: left.First, Operator: p.next()}
	n.adopt(left)
	return n
}

func (p *parser) finish(n *Node) *Node {
	if n.Last = p.last; !p.lost {
		n.Type = p.typeOf(n)
	}
	return n
}

// expression: assignment,+
func (p *parser) expression() *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	n := p.assignment()
	for p.kind() == syntax.Comma {
		n = p.after(n, Comma)
		n.adopt(p.assignment())
		p.finish(n)
	}
	return n
}

// assignment: binary ( "?" expression ":" assignment | assignment-operator assignment )?
func (p *parser) assignment() *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	n := p.binary(1)
	switch {
	case p.kind() == syntax.Question:
		n = p.after(n, Choice)
		n.Condition = n.Kids[0]
		n.adopt(p.expression())
		p.expect(syntax.Colon)
	case p.kind().IsAssignment():
		n = p.after(n, Assign)
	default:
		return n
	}
	n.adopt(p.assignment())
	return p.finish(n)
}

// binary: unary ( operator unary )*, for the operators of at least the given precedence
func (p *parser) binary(lowest int) *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	n := p.unary()
	for p.kind().Precedence() >= lowest {
		n = p.after(n, Binary)
		n.adopt(p.binary(p.Op(n).Precedence() + 1))
		p.finish(n)
	}
	return n
}

// unary: postfix | prefix-operator unary | "(" type-name ")" unary | "sizeof" unary
func (p *parser) unary() *Node {
	n := p.start(Prefix)
	switch kind := p.kind(); {
	case kind == syntax.LParen && p.startsType(p.at+1):
		n.Kind = Cast
		p.skip()
		n.adopt(p.unary())
	case p.accept(syntax.KwSizeof):
		if n.Kind = Opaque; p.kind() == syntax.LParen {
			p.skip()
		} else {
			p.unary()
		}
	case kind == syntax.Star, kind == syntax.And, kind == syntax.Plus, kind == syntax.Minus, syntax.Increment <= kind && kind <= syntax.Tilde:
		p.next()
		n.adopt(p.unary())
	default:
		return p.postfix(p.primary())
	}
	return p.finish(n)
}

// primary: name | literal | "(" expression ")" | "{" anything "}"
func (p *parser) primary() *Node {
	n := p.start(Name)
	switch kind := p.kind(); {
	case p.accept(syntax.Name):
	case kind.IsLiteral():
		n.Kind = Literal
		for p.next(); kind == syntax.String && p.kind() == syntax.String; {
			p.next()
		}
	case p.accept(syntax.LParen):
		n.Kind = Paren
		n.adopt(p.expression())
		p.expect(syntax.RParen)
	case kind == syntax.LBrace:
		n.Kind = Opaque
		p.skip()
	default:
		p.lost = true
	}
	return p.finish(n)
}

// postfix: primary ( "[" expression "]" | "(" assignment,* ")" | ( "." | "->" ) name | "++" | "--" )*
func (p *parser) postfix(n *Node) *Node {
	for {
		switch p.kind() {
		case syntax.LBracket:
			n = p.after(n, Index)
			n.adopt(p.expression())
			p.expect(syntax.RBracket)
		case syntax.LParen:
			for n = p.after(n, Call); !p.lost && !p.accept(syntax.RParen); p.accept(syntax.Comma) {
				n.adopt(p.assignment())
			}
		case syntax.Dot, syntax.Arrow:
			n = p.after(n, Member)
			p.expect(syntax.Name)
		case syntax.Increment, syntax.Decrement:
			n = p.after(n, Postfix)
		default:
			return n
		}
		p.finish(n)
	}
}
