package ast

import (
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// maxDepth bounds the height of the tree, which a long sum or a long chain of else-ifs adds to.
const maxDepth = 1000

// Parse builds the tree of a program that the checker has read.
func Parse(program *syntax.Program) *Tree {
	tree := &Tree{Program: program, Lines: source.NewLines(program.Text)}
	for _, body := range program.Bodies {
		if _, nested := program.BodyAround(body.First); nested || program.Tokens[body.Open].Kind != syntax.LBrace {
			continue
		}
		p := parser{Tree: tree, at: body.Open, end: body.Close}
		function := Function{First: body.First, Body: p.statement()}
		for i := body.Open - 1; i >= body.First; i-- {
			if fact := program.Facts[i]; fact.Role == syntax.Declares && fact.Symbol.Class == syntax.FunctionName {
				function.Symbol = fact.Symbol
			}
		}
		if !p.lost && p.last == body.Close {
			tree.Functions = append(tree.Functions, function)
		}
	}
	return tree
}

// parser reads one function. Once it is lost it sees only the end of the text.
type parser struct {
	*Tree
	at, last, end int // the next token, the one before it, and the function's closing brace
	depth         int
	lost          bool
}

func (p *parser) kind() syntax.Kind {
	if p.lost || p.at > p.end {
		return syntax.EOF
	}
	return p.Tokens[p.at].Kind
}

func (p *parser) next() int {
	if p.kind() == syntax.EOF {
		p.lost = true
		return p.last
	}
	p.last = p.at
	for p.at++; p.Facts[p.at].Context == syntax.InDirective && p.at <= p.end; {
		p.at++
	}
	return p.last
}

func (p *parser) accept(kind syntax.Kind) bool {
	found := p.kind() == kind
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(kind syntax.Kind) { p.lost = !p.accept(kind) }

// skip passes one token or, if it opens a bracket, all up to its partner.
func (p *parser) skip() {
	for open := 0; !p.lost; {
		switch p.Tokens[p.next()].Kind {
		case syntax.LParen, syntax.LBracket, syntax.LBrace:
			open++
		case syntax.RParen, syntax.RBracket, syntax.RBrace:
			open--
		}
		if open <= 0 {
			return
		}
	}
}

// deeper adds a level to the tree. The caller puts depth back.
func (p *parser) deeper() {
	p.depth++
	p.lost = p.lost || p.depth > maxDepth
}

func (p *parser) start(kind Kind) *Node { return &Node{Kind: kind, First: p.at, Operator: p.at} }

func (n *Node) adopt(kid *Node) *Node {
	kid.Parent, n.Kids = n, append(n.Kids, kid)
	return kid
}

func (p *parser) statement() *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	n := p.start(Simple)
	switch kind := p.kind(); {
	case p.accept(syntax.LBrace):
		for n.Kind = Block; !p.lost && !p.accept(syntax.RBrace); {
			n.adopt(p.statement())
		}
	case p.accept(syntax.KwIf):
		if p.guarded(n, If); p.accept(syntax.KwElse) {
			n.Else = n.adopt(p.statement())
		}
	case p.accept(syntax.KwWhile):
		p.guarded(n, While)
	case p.accept(syntax.KwSwitch):
		p.guarded(n, Switch)
	case p.accept(syntax.KwDo):
		n.Kind, n.Body = Do, n.adopt(p.statement())
		p.expect(syntax.KwWhile)
		p.expect(syntax.LParen)
		n.Condition = p.until(n, syntax.RParen)
		p.expect(syntax.Semicolon)
	case p.accept(syntax.KwFor):
		p.forLoop(n)
	case kind == syntax.KwCase || kind == syntax.KwDefault || kind == syntax.Name && p.Tokens[p.at+1].Kind == syntax.Colon:
		for n.Kind = Label; !p.lost && !p.accept(syntax.Colon); {
			p.skip()
		}
		if p.kind() != syntax.RBrace {
			n.Body = n.adopt(p.statement())
		}
	case syntax.KwBreak <= kind && kind <= syntax.KwGoto:
		n.Kind = Jump
		p.next()
		p.until(n, syntax.Semicolon)
	case p.startsType(p.at):
		p.declaration(n)
	default:
		p.until(n, syntax.Semicolon)
	}
	n.Last = p.last
	return n
}

// until: expression? closer
func (p *parser) until(parent *Node, closer syntax.Kind) (n *Node) {
	if p.kind() != closer {
		n = parent.adopt(p.expression())
	}
	p.expect(closer)
	return n
}

// guarded: "(" expression ")" statement
func (p *parser) guarded(n *Node, kind Kind) {
	p.expect(syntax.LParen)
	n.Kind, n.Condition = kind, n.adopt(p.expression())
	p.expect(syntax.RParen)
	n.Body = n.adopt(p.statement())
}

// forLoop: "(" ( declaration | expression? ";" ) expression? ";" expression? ")" statement
func (p *parser) forLoop(n *Node) {
	n.Kind = For
	if p.expect(syntax.LParen); p.startsType(p.at) {
		n.Init = n.adopt(p.statement())
	} else {
		n.Init = p.until(n, syntax.Semicolon)
	}
	n.Condition = p.until(n, syntax.Semicolon)
	n.Step = p.until(n, syntax.RParen)
	n.Body = n.adopt(p.statement())
}

func (p *parser) startsType(token int) bool {
	kind, symbol := p.Tokens[token].Kind, p.Facts[token].Symbol
	if symbol != nil && symbol.Class == syntax.MacroName { // bool, or #define ll long long
		after := p.Tokens[token+1].Kind
		return after.IsWord() || symbol.Name == "bool" || after == syntax.Star && p.Facts[token].Operand == nil
	}
	return kind >= syntax.KwVoid || symbol != nil && symbol.Class == syntax.TypeName
}

// declaration: specifiers ( declarator ( "=" initializer )? ),* ";"
// A Declarator starts at its name, and so lacks the stars before it.
func (p *parser) declaration(n *Node) {
	for n.Kind = Declaration; !p.lost && !p.accept(syntax.Semicolon); {
		if fact := p.Facts[p.at]; fact.Role != syntax.Declares || fact.Symbol.Class != syntax.Variable {
			p.skip()
			continue
		}
		declarator := n.adopt(p.start(Declarator))
		for !p.lost && p.kind() != syntax.Assign && p.kind() != syntax.Comma && p.kind() != syntax.Semicolon {
			p.skip()
		}
		if p.accept(syntax.Assign) {
			declarator.adopt(p.assignment())
		}
		declarator.Last, declarator.Type = p.last, p.Facts[declarator.First].Symbol.Type.Kind
	}
}
