package syntax

import (
	"math"
	"slices"
)

// naming says whether a declarator has a name.
type naming uint8

const (
	named naming = iota
	abstract
	maybeNamed
)

type declarator struct {
	name        *Token // nil if it has none
	typ         *Type
	first, last *Token // of the declaration so far
	// For a function, what its parameter list declares; or, in the old style, just names.
	parameters []*Symbol
	oldStyle   []*Token
}

func (d *declarator) symbol(class Class) *Symbol {
	return &Symbol{Class: class, Type: d.typ, TypeToken: int(d.first.Index), Last: int(d.last.Index)}
}

// derivation is one *, [...] or (...) of a declarator: a type whose Elem is still to be filled in.
type derivation struct {
	typ *Type
	at  *Token
}

// declarator reads one, and applies it to the specifiers' type.
func (p *parser) declarator(s specifiers, naming naming) declarator {
	d := declarator{typ: s.typ, first: s.first}
	steps := p.derivations(&d, naming)
	d.last = p.previous()
	name := ""
	if d.name != nil {
		name = d.name.Text
	}
	if d.typ.depth+len(steps) > MaxNesting {
		p.giveUp()
		return declarator{typ: basic(Invalid)}
	}
	for _, step := range slices.Backward(steps) {
		switch elem := d.typ; {
		case step.typ.Kind == Array && tooLarge(elem, step.typ.Length):
			p.report(BadArraySize, step.at, name)
		case step.typ.Kind == Array && elem.Kind == Array && !elem.isComplete():
			p.report(MissingArraySize, step.at, name)
		case step.typ.Kind == Array && !elem.isComplete():
			p.report(IncompleteType, step.at, name)
			d.typ = basic(Invalid)
		case step.typ.Kind != Pointer && elem.Kind == Function, step.typ.Kind == Function && elem.Kind == Array:
			p.report(BadType, step.at, name)
		}
		step.typ.Elem, step.typ.depth = d.typ, d.typ.depth+1
		d.typ = step.typ
	}
	p.skipAttributes()
	return d
}

// tooLarge says whether an array would have more bytes than an address can count.
func tooLarge(elem *Type, length int64) bool {
	size, _ := elem.layout()
	return size > 0 && length > math.MaxInt64/size
}

// derivations returns a declarator's steps from the name outwards.
//
// declarator: ( "*" qualifier* )* ( name | "(" declarator ")" )? ( "[" size? "]" | "(" parameters ")" )*
func (p *parser) derivations(d *declarator, naming naming) []derivation {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	var pointers, steps []derivation
	for p.kind() == Star {
		if len(pointers) > MaxNesting {
			p.giveUp()
		}
		at := p.next()
		pointers = append(pointers, derivation{&Type{Kind: Pointer, Const: p.qualifiers()}, at})
	}
	switch after := p.ahead(1); {
	case p.kind() == Name && naming != abstract:
		d.name = p.next()
	case p.kind() == LParen && (naming == named || after.Kind != RParen && after.Kind < KwVoid && !p.startsType(after)):
		p.next()
		steps = p.derivations(d, naming)
		p.expect(RParen)
	case naming == named:
		p.fail(ExpectedName, p.token().Text)
	}
	for p.kind() == LBracket || p.kind() == LParen {
		if at := p.next(); at.Kind == LBracket {
			steps = append(steps, derivation{p.array(), at})
			continue
		}
		own := d
		if len(steps) > 0 { // the list belongs to the type that the name returns or points to
			own = &declarator{}
		}
		at := p.previous()
		steps = append(steps, derivation{p.parameters(own), at})
	}
	slices.Reverse(pointers)
	return append(steps, pointers...)
}

func (p *parser) qualifiers() (isConst bool) {
	for p.skipAttributes(); KwConst <= p.kind() && p.kind() <= KwAtomic; p.skipAttributes() {
		isConst = p.next().Kind == KwConst || isConst
	}
	return isConst
}

// array: qualifier* "static"? ( assignment | "*" )? "]"
func (p *parser) array() *Type {
	typ := &Type{Kind: Array, Length: 1}
	inParameters := p.context == InParameters
	defer p.within(p.within(InSubscript))
	defer p.expect(RBracket)
	if inParameters {
		p.qualifiers()
		p.accept(KwStatic)
		p.qualifiers()
		if p.ahead(1).Kind == RBracket && p.accept(Star) {
			typ.Length = VariableLength
			return typ
		}
	}
	if p.kind() == RBracket {
		typ.Length = NoLength
		return typ
	}
	at := p.token()
	switch size := p.assignment(); {
	case size.invalid():
	case !size.typ.IsInteger() || size.known && size.value < 0:
		p.report(BadArraySize, at, at.Text)
	case size.known && !size.folded:
		typ.Length = size.value
	default:
		p.noteRead(size)
		typ.Length, typ.lengthFrom = VariableLength, amountOf(size)
	}
	return typ
}

// parameters: ( name,+ | parameter,+ ( "," "..." )? )? ")"
func (p *parser) parameters(d *declarator) *Type {
	defer p.within(p.within(InParameters))
	typ, start := &Type{Kind: Function}, p.position
	p.openScope()
	switch after := p.ahead(1).Kind; {
	case p.kind() == RParen:
	case after == RParen && (p.kind() == KwVoid || p.isTypedefName(p.token()) && p.lookup(p.token().Text).Type.Kind == Void):
		p.next()
		typ.Prototyped = true
	case p.kind() == Name && (after == Comma || after == RParen) && !p.isTypedefName(p.token()):
		for more := true; more; more = p.accept(Comma) {
			if p.kind() != Name {
				p.fail(ExpectedName, p.token().Text)
				break
			}
			d.oldStyle = append(d.oldStyle, p.next())
		}
	default:
		typ.Prototyped = true
		for more := true; more && !typ.Variadic; more = !typ.Variadic && p.accept(Comma) {
			if typ.Variadic = len(typ.Parameters) > 0 && p.accept(Ellipsis); !typ.Variadic {
				typ.Parameters = append(typ.Parameters, p.parameter(d))
			}
		}
	}
	if p.lost {
		typ.Prototyped, typ.Parameters = false, nil
	}
	typ.needsPrototype = typ.Variadic || slices.ContainsFunc(typ.Parameters, isPromoted)
	p.closeHeader(start)
	p.closeScope()
	return typ
}

// parameter: specifiers declarator
func (p *parser) parameter(function *declarator) *Type {
	s := p.specifiers()
	if s.empty {
		if p.kind() != Name {
			p.fail(ExpectedType, p.token().Text)
		}
		p.report(ExpectedType, p.token(), p.token().Text)
		s.typ = basic(Invalid)
	}
	d := p.declarator(s, maybeNamed)
	if s.storage != EOF && s.storage != KwRegister || d.typ.Kind == Void && d.name == nil {
		p.report(BadType, s.first, s.first.Text)
	}
	d.typ = d.typ.decayed()
	if d.name != nil {
		function.parameters = append(function.parameters, p.declare(d.name, d.symbol(Parameter)))
	}
	return d.typ
}

// typeName: specifiers abstract-declarator
func (p *parser) typeName() *Type {
	s := p.specifiers()
	if s.empty {
		p.fail(ExpectedType, p.token().Text)
	}
	return p.declarator(s, abstract).typ
}
