package syntax

// specialForm reads one of gcc's built-in functions that take a type, if the current token names one.
func (p *parser) specialForm() (value operand, ok bool) {
	switch p.token().Text {
	case "__builtin_va_arg":
		return p.nextArgument(), true
	case "__builtin_offsetof":
		return p.offsetof(), true
	case "__builtin_types_compatible_p":
		p.next()
		p.skipParentheses()
		return invalid(), true
	}
	return value, false
}

// nextArgument: "__builtin_va_arg" "(" assignment "," type-name ")"
func (p *parser) nextArgument() operand {
	p.next()
	p.expect(LParen)
	p.assignment()
	p.expect(Comma)
	typ := p.typeName()
	p.expect(RParen)
	p.noteEffect()
	return operand{typ: typ}
}

// offsetof: "__builtin_offsetof" "(" type-name "," name ( "." name | "[" expression "]" )* ")"
func (p *parser) offsetof() operand {
	at := p.next()
	p.expect(LParen)
	place, result := operand{typ: p.typeName(), lvalue: true}, integer(UnsignedLong, 0)
	for p.expect(Comma); p.kind() == Name; {
		name, whole := p.next(), place.typ
		if place = p.selectMember(at, place, name); !place.invalid() {
			_, offset := whole.Record.find(name.Text)
			result.value += offset
		}
		for p.accept(LBracket) {
			index := p.expression()
			p.expect(RBracket)
			place = p.subscript(at, place, index)
			size, _ := place.typ.layout()
			result.value, result.known = result.value+size*index.value, result.known && index.known
		}
		if !p.accept(Dot) {
			break
		}
	}
	p.expect(RParen)
	return result
}

// startsLabelAddress says whether gcc's `&&label` comes next. Anywhere but at the start of a value, && is more likely a slip.
func (p *parser) startsLabelAddress() bool {
	before := p.previous().Kind
	return p.kind() == AndAnd && p.function != nil && (before == Assign || before == LBrace || before == Comma && p.context == InInitializer) &&
		p.ahead(1).Kind == Name && p.lookup(p.ahead(1).Text) == nil
}

// labelAddress: "&&" name
func (p *parser) labelAddress() operand {
	p.next()
	p.function.gotos = append(p.function.gotos, jump{name: p.token()})
	p.program.note(p.next(), NamesLabel, nil)
	return operand{typ: derived(Pointer, basic(Void)), constant: true}
}
