package syntax

import "slices"

// translationUnit: ( declaration | ";" )*
func (p *parser) translationUnit() {
	for p.kind() != EOF {
		start := p.position
		p.markStatement(true)
		switch kind := p.kind(); {
		case kind == Semicolon:
			p.next()
		case kind == RBrace:
			p.report(UnopenedBrace, p.next(), "}")
		case kind == KwAsm:
			p.skipAttributes()
		case p.startsDeclaration() || kind == KwExtension || p.startsImplicitInt():
			p.declaration()
		default:
			p.strayStatements()
		}
		if p.resumeAtStatement(start); p.position == start {
			p.next()
		}
	}
	for _, symbol := range p.stack {
		if symbol.Class == Variable && symbol.defined && symbol.Type.Kind != Array && !symbol.Type.isComplete() {
			p.report(IncompleteType, &p.program.Tokens[symbol.Token], symbol.Name)
		}
	}
}

// startsImplicitInt tells `main() {` and `count = 0;`, which declare ints, from a call outside any function.
func (p *parser) startsImplicitInt() bool {
	if p.kind() != Name {
		return p.kind() == Star || p.kind() == LParen
	}
	return p.ahead(1).Kind != LParen || !p.ahead(2).Kind.IsLiteral()
}

// strayStatements reads statements that stand outside any function, as one error.
func (p *parser) strayStatements() {
	if p.fail(OutsideFunction, p.token().Text); p.gaveUp {
		return
	}
	p.lost = false
	p.function = newFunction(basic(Invalid))
	for p.kind() != EOF && p.kind() != RBrace && !p.startsDeclaration() {
		block := p.kind() == LBrace
		if p.blockItem(); block {
			break
		}
	}
	p.function = nil
}

// declaration: specifiers ( declarator ( "=" initializer )? ),* ";" | specifiers declarator function-body
func (p *parser) declaration() {
	if p.kind() == KwStaticAssert {
		p.staticAssert()
		return
	}
	inFor := p.context == InForStart
	if p.function != nil && !inFor {
		defer p.within(p.within(InDeclaration))
	}
	s := p.specifiers()
	if inFor && s.storage != EOF && s.storage != KwAuto && s.storage != KwRegister ||
		p.function == nil && (s.storage == KwAuto || s.storage == KwRegister) {
		p.report(BadType, s.first, s.first.Text)
	}
	if p.accept(Semicolon) {
		return
	}
	firstDeclarator, variables := p.token(), false
	for first := true; ; first = false {
		d := p.declarator(s, named)
		if d.name != nil {
			if s.noType && first {
				p.warn(ImplicitInt, d.name, d.name.Text)
			}
			if first && d.typ.Kind == Function && (p.kind() == LBrace || len(d.oldStyle) > 0 && p.startsDeclaration()) {
				p.functionDefinition(s, d)
				return
			}
			variables = p.initDeclarator(s, d).Class == Variable
		}
		if !p.moreDeclarators(inFor) {
			break
		}
	}
	if variables && !inFor && !p.lost && s.storage == EOF && !s.first.expanded {
		p.program.Declarations = append(p.program.Declarations,
			Declaration{int(s.first.Index), int(firstDeclarator.Index), int(p.previous().Index)})
	}
	p.expect(Semicolon)
}

// moreDeclarators reads the comma between declarators. After a mistake it goes on along the line, so that
// the names there are declared all the same.
func (p *parser) moreDeclarators(inFor bool) bool {
	if p.kind() == Name && !p.token().StartsLine && !inFor {
		p.fail(Expected, ";")
		p.lost = p.gaveUp
		return true
	}
	if p.lost && !inFor {
		p.resume(func(token *Token, depth int) bool {
			return token.Kind == Semicolon || token.StartsLine || token.Kind == Comma && depth <= 0
		})
		p.lost = p.kind() != Comma
	}
	return p.accept(Comma)
}

func (p *parser) initDeclarator(s specifiers, d declarator) *Symbol {
	symbol := p.declare(d.name, p.newSymbol(s, d, p.kind() == Assign))
	name := d.name.Text
	if symbol.Class == FunctionName && s.storage == KwStatic && p.function != nil {
		p.report(BadType, d.name, s.first.Text)
	}
	if d.typ.isVariable() {
		if symbol.static || p.function == nil {
			p.report(NotConstant, d.name, name)
		} else {
			p.function.variableArray = symbol
		}
	}
	if p.kind() == Assign {
		at := p.next()
		switch {
		case symbol.Class != Variable || s.storage == KwExtern && p.function != nil:
			p.report(BadInitializer, at, name)
			d.typ = basic(Invalid)
		case d.typ.isVariable():
			p.report(InitializedVLA, at, name)
		case d.typ.Kind != Array && !d.typ.isComplete():
			p.report(IncompleteType, d.name, name)
			d.typ, symbol.Type = basic(Invalid), basic(Invalid)
		}
		if typ := p.initializer(d.typ, symbol.static); typ != d.typ {
			symbol.Type = typ
		}
		return symbol
	}
	p.watch(symbol)
	if symbol.Class == Variable && !symbol.linked && !d.typ.isComplete() {
		if d.typ.Kind == Array {
			p.report(MissingArraySize, d.name, name)
		} else {
			p.report(IncompleteType, d.name, name)
			symbol.Type = basic(Invalid)
		}
	}
	return symbol
}

func (p *parser) newSymbol(s specifiers, d declarator, initialized bool) *Symbol {
	symbol := d.symbol(Variable)
	symbol.Initialized, symbol.register = initialized, s.storage == KwRegister
	switch {
	case s.storage == KwTypedef:
		symbol.Class = TypeName
		return symbol
	case d.typ.Kind == Function:
		symbol.Class, symbol.neverReturns = FunctionName, s.noReturn
		symbol.linked = p.function == nil || !initialized && s.storage != KwAuto
		// An inline definition alone gives the linker nothing, from C99 on.
		symbol.defined = initialized && (!s.inline || s.storage != EOF || p.program.Dialect.Year() == "89")
		if old := p.linked[d.name.Text]; old != nil && s.inline && initialized {
			symbol.defined = true
		}
	default:
		symbol.linked = p.function == nil || s.storage == KwExtern
		symbol.defined = initialized || s.storage != KwExtern
	}
	inCourseHeader := p.program.Facts[d.name.Index].Context == InDirective
	symbol.defined = symbol.defined || inCourseHeader
	symbol.internal = s.storage == KwStatic
	symbol.static = symbol.linked || symbol.internal
	return symbol
}

// functionDefinition: specifiers declarator declaration* block
func (p *parser) functionDefinition(s specifiers, d declarator) {
	if p.function != nil {
		p.warn(NestedFunction, d.name, d.name.Text)
	}
	if old := p.linked[d.name.Text]; old != nil && !old.implicit && old.Type.Kind == Function &&
		!d.typ.Prototyped && len(old.Type.Parameters) != len(d.oldStyle) && old.Type.Prototyped {
		p.report(Conflicting, d.name, d.name.Text)
	}
	if result := d.typ.Elem; result.Kind != Void && !result.isComplete() || s.storage == KwTypedef {
		p.report(IncompleteType, d.name, d.name.Text)
	}
	symbol := p.newSymbol(s, d, true)
	if old := p.visible[d.name.Text]; !symbol.linked && old != nil && !old.linked && old.Class == FunctionName && !old.Initialized {
		old.Initialized = true // a nested function that was declared auto
	} else {
		symbol = p.declare(d.name, symbol)
	}

	outer, outerFlow, errors := p.function, p.flow, len(p.program.Errors)
	p.function, p.flow = newFunction(d.typ.Elem), flow{}
	p.function.first = int(s.first.Index)
	p.openScope()
	for _, parameter := range d.parameters {
		if !parameter.Type.isComplete() {
			p.report(IncompleteType, &p.program.Tokens[parameter.Token], parameter.Name)
		}
		p.bind(parameter)
	}
	p.oldStyleParameters(d.oldStyle)
	open, nested := p.token(), len(p.program.Bodies)
	p.blockItems()
	p.closeScope()
	p.checkJumps()
	if p.reviewReads(); len(p.program.Errors) == errors {
		p.reviewFunction(s, d, symbol)
	}
	p.function, p.flow = outer, outerFlow
	end := p.previous()
	if end.Kind != RBrace || p.lost {
		end = p.token()
	}
	p.program.addBody(Body{int(s.first.Index), int(open.Index), int(end.Index)}, nested)
}

// oldStyleParameters reads the declarations in `f(a, b) int a, b; {`. A name without one is an int.
func (p *parser) oldStyleParameters(names []*Token) {
	for len(names) > 0 && p.startsDeclaration() {
		s := p.specifiers()
		for more := true; more; more = p.accept(Comma) {
			if d := p.declarator(s, named); d.name != nil {
				if !slices.ContainsFunc(names[:min(len(names), MaxNesting)], func(name *Token) bool { return name.Text == d.name.Text }) {
					p.fail(Expected, "{")
				}
				d.typ = d.typ.decayed()
				p.declare(d.name, d.symbol(Parameter))
			}
		}
		p.expect(Semicolon)
	}
	for _, name := range names {
		if old := p.visible[name.Text]; old == nil || old.Depth != p.depth() {
			p.warn(ImplicitInt, name, name.Text)
			p.declare(name, &Symbol{Class: Parameter, Type: basic(Int), TypeToken: int(name.Index), Last: int(name.Index)})
		}
	}
}

// staticAssert: "_Static_assert" "(" constant ( "," string )? ")" ";"
func (p *parser) staticAssert() {
	at := p.next()
	p.expect(LParen)
	if condition := p.integerConstant(); condition.known && condition.value == 0 {
		p.report(ErrorDirective, at, at.Text)
	}
	if p.accept(Comma) {
		p.assignment()
	}
	p.expect(RParen)
	p.expect(Semicolon)
}
