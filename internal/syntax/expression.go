package syntax

import "cmend/internal/syntax/library"

// expression: assignment,+
func (p *parser) expression() operand {
	value := p.assignment()
	for p.kind() == Comma {
		p.discard(value)
		p.next()
		last := p.assignment()
		value = operand{typ: last.typ.decayed(), phrase: last.phrase} // the last part is what gets used or not
	}
	return value
}

// assignment: conditional ( assignment-operator assignment )?
func (p *parser) assignment() operand {
	if !p.enter() {
		return invalid()
	}
	defer p.leave()
	left := p.conditional()
	if !p.kind().IsAssignment() {
		return left
	}
	operator := p.next()
	right := p.assignment()
	result := p.assign(operator, left, right)
	p.reviewAssignment(operator, left, right)
	p.noteEffect()
	return p.written(result, int(left.first), operator)
}

// conditional: binary ( "?" expression? ":" conditional )?
func (p *parser) conditional() operand {
	condition := p.binary(1)
	if p.kind() != Question || !p.enter() {
		return condition
	}
	defer p.leave()
	question := p.next()
	p.requireScalar(condition, question)
	p.openRegion(false)
	defer p.closeRegion()
	then := condition
	if p.kind() != Colon {
		then = p.expression()
	}
	colon := p.token()
	p.expect(Colon)
	return p.written(p.choose(colon, condition, then, p.conditional()), int(condition.first), question)
}

func (p *parser) integerConstant() operand {
	at := p.token()
	value := p.conditional()
	if !value.invalid() && (!value.typ.IsInteger() || !value.constant) {
		p.report(NotConstant, at, at.Text)
	}
	return value
}

var precedence = [kindCount]int8{
	OrOr: 1, AndAnd: 2, Or: 3, Xor: 4, And: 5, Equal: 6, NotEqual: 6, Less: 7, Greater: 7, LessEqual: 7, GreaterEqual: 7,
	ShiftLeft: 8, ShiftRight: 8, Plus: 9, Minus: 9, Star: 10, Slash: 10, Percent: 10,
}

// binary: unary ( operator unary )*, for the operators of at least the given precedence
func (p *parser) binary(lowest int8) operand {
	left := p.unary()
	for precedence[p.kind()] >= lowest {
		operator := p.next()
		if operator.Kind == AndAnd || operator.Kind == OrOr {
			p.noteRead(left)
			p.openRegion(false)
		}
		right := p.binary(precedence[operator.Kind] + 1)
		result := p.written(p.operate(operator, operator.Kind, left, right), int(left.first), operator)
		if operator.Kind == AndAnd || operator.Kind == OrOr {
			p.closeRegion()
		}
		p.reviewBinary(left, right, &result)
		left = result
	}
	return left
}

// unary: postfix | prefix-operator unary | "(" type-name ")" unary | "sizeof" ( unary | "(" type-name ")" )
func (p *parser) unary() operand {
	start := p.position
	switch kind := p.kind(); {
	case kind == LParen && p.startsType(p.ahead(1)), kind == KwSizeof, kind == KwAlignof, kind == KwExtension,
		kind == Star, kind == And, kind == Plus, kind == Minus, Increment <= kind && kind <= Tilde:
	default:
		return p.postfix(p.primary(), start)
	}
	if !p.enter() {
		return invalid()
	}
	defer p.leave()
	operator := p.next()
	value := p.written(p.prefixed(operator), start, operator)
	value.prefixed = true
	return value
}

// prefixed reads what follows a unary operator, or the ( of a cast.
func (p *parser) prefixed(operator *Token) operand {
	switch operator.Kind {
	case LParen:
		typ := p.typeName()
		if p.expect(RParen); p.kind() == LBrace {
			return p.compoundLiteral(typ)
		}
		return p.cast(operator, typ, p.unary())
	case KwSizeof, KwAlignof:
		return p.sizeof(operator)
	case KwExtension:
		return p.unary()
	default:
		return p.prefix(operator, p.unary())
	}
}

func (p *parser) compoundLiteral(typ *Type) operand {
	static, start := p.function == nil, p.position
	return p.postfix(operand{typ: p.initializer(typ, static), lvalue: true, static: static, constant: static}, start)
}

func (p *parser) sizeof(operator *Token) operand {
	p.unevaluated++
	var typ *Type
	if p.kind() == LParen && p.startsType(p.ahead(1)) {
		p.next()
		typ = p.typeName()
		if p.expect(RParen); p.kind() == LBrace {
			typ = p.compoundLiteral(typ).typ
		}
	} else {
		typ = p.unary().typ
	}
	p.unevaluated--
	size, align := typ.layout()
	switch {
	case typ.Kind != Void && !typ.isComplete():
		p.report(IncompleteType, p.previous(), p.previous().Text)
	case operator.Kind == KwAlignof:
		size = align
	case typ.isVariable():
		return operand{typ: basic(UnsignedLong)}
	}
	return integer(UnsignedLong, size)
}

// postfix: primary ( "[" expression "]" | "(" arguments ")" | ( "." | "->" ) name | "++" | "--" )*
func (p *parser) postfix(value operand, start int) operand {
	for value.first, value.end = int32(start), int32(p.position); ; {
		if !p.lost {
			p.program.Facts[p.previous().Index].Operand = value.typ
		}
		operator := p.token()
		switch p.kind() {
		case LBracket:
			p.next()
			outer := p.within(InSubscript)
			index := p.expression()
			p.expect(RBracket)
			p.within(outer)
			p.reviewSubscript(value, index)
			value = p.subscript(operator, value, index)
		case LParen:
			value = p.call(value)
		case Dot, Arrow:
			if p.next(); p.kind() != Name {
				p.fail(ExpectedName, p.token().Text)
				return invalid()
			}
			value = p.selectMember(operator, value, p.next())
		case Increment, Decrement:
			value = p.step(p.next(), value)
		default:
			return value
		}
		value = p.written(value, start, operator)
	}
}

// call: "(" assignment,* ")"
func (p *parser) call(callee operand) operand {
	defer p.within(p.within(InArguments))
	name, open := p.previous().Text, p.next()
	typ := callee.typ
	if typ.Kind == Pointer {
		typ = typ.Elem
	}
	if typ.Kind != Function {
		if !callee.invalid() {
			p.report(NotFunction, open, name)
		}
		typ = derived(Function, basic(Invalid))
	}
	count, constant := 0, callee.symbol != nil && isFolded(name, typ)
	outer := len(p.arguments)
	for more := p.kind() != RParen; more; more = p.accept(Comma) {
		at := p.token()
		argument := p.assignment()
		if name == "floor" { // it would drop the remainder anyway
			argument.quotient = nil
		}
		p.arguments = append(p.arguments, argument)
		switch {
		case count < len(typ.Parameters):
			p.convert(typ.Parameters[count], argument, at)
		case count == len(typ.Parameters) && typ.Prototyped && !typ.Variadic:
			p.report(TooManyArguments, at, name)
		case argument.typ.Kind == Void:
			p.report(VoidValue, at, at.Text)
		}
		count, constant = count+1, constant && (argument.constant || argument.isString)
	}
	if p.kind() == RParen && count < len(typ.Parameters) {
		p.report(TooFewArguments, p.token(), name)
	}
	p.expect(RParen)
	p.reviewCall(callee, p.arguments[outer:])
	p.arguments = p.arguments[:outer]
	return operand{typ: typ.Elem, constant: constant || typ.Elem.Kind == Invalid}
}

// isFolded says whether gcc works out a call of the function as it compiles, if its arguments are constants.
func isFolded(name string, typ *Type) bool {
	return name == "strlen" || name == "abs" || typ.Elem.IsFloating() && library.Home(name) == "math.h"
}

// primary: name | number | character | string+ | "(" expression ")" | "(" block ")" | generic
func (p *parser) primary() operand {
	switch p.kind() {
	case Name:
		return p.name()
	case Integer, Floating:
		return numberOperand(p.next())
	case Character:
		token := p.next()
		length, value, ok := decode(token.Text)
		if !ok || length == 0 {
			p.report(MalformedLiteral, token, token.Text)
		}
		if length == 1 && token.Text[0] == '\'' {
			value = narrow(value, basic(Char))
		}
		return integer(Int, value)
	case String:
		return p.stringLiteral()
	case KwGeneric:
		return p.generic()
	case LParen:
		p.next()
		defer p.expect(RParen)
		if p.kind() == LBrace && p.function != nil {
			p.block()
			p.noteEffect()
			return operand{typ: p.function.lastValue.typ.decayed()}
		}
		value := p.expression()
		value.bracketed = true
		return value
	}
	if p.startsLabelAddress() {
		return p.labelAddress()
	}
	p.fail(ExpectedExpression, p.token().Text)
	return invalid()
}

func (p *parser) stringLiteral() operand {
	elem, total := Char, 1
	for p.kind() == String {
		token := p.next()
		length, _, ok := decode(token.Text)
		if !ok {
			p.report(MalformedLiteral, token, token.Text)
		}
		switch total += length; token.Text[:2] {
		case `L"`:
			elem = Int
		case `u"`:
			elem = UnsignedShort
		case `U"`:
			elem = UnsignedInt
		}
	}
	return operand{typ: arrayOf(basic(elem), int64(total)), lvalue: true, static: true, isString: true}
}

// generic: "_Generic" "(" assignment ( "," ( type-name | "default" ) ":" assignment )+ ")"
func (p *parser) generic() operand {
	keyword := p.next()
	p.expect(LParen)
	typ, result, matched, chosen := p.assignment().typ.decayed(), invalid(), false, false
	for p.accept(Comma) {
		isDefault := p.accept(KwDefault)
		matches := !isDefault && p.compatible(p.typeName(), typ, true)
		p.expect(Colon)
		if value := p.assignment(); matches || isDefault && !matched {
			result, matched, chosen = value, matches, true
		}
	}
	if p.expect(RParen); !chosen {
		p.report(Incompatible, keyword, keyword.Text)
	}
	result.bracketed = true
	return result
}

func (p *parser) name() operand {
	token := p.token()
	symbol := p.lookup(token.Text)
	switch called := p.ahead(1).Kind == LParen; {
	case symbol != nil && symbol.Class == TypeName:
		p.fail(ExpectedExpression, token.Text)
		return invalid()
	case symbol == nil && called:
		if value, ok := p.specialForm(); ok {
			return value
		}
		symbol = p.implicitFunction(token)
	case symbol == nil:
		p.undeclared(p.next())
		return invalid()
	}
	symbol = p.use(p.next(), symbol)
	if symbol.Class == Enumerator {
		return integer(Int, symbol.value)
	}
	// gcc takes a const variable's value where C asks for a constant, except as the length of an array.
	folded := symbol.Type.Const && symbol.Initialized && p.context != InStatement && p.context != InSubscript
	return operand{typ: symbol.Type, symbol: symbol, lvalue: symbol.Class != FunctionName, static: symbol.static, constant: folded, folded: folded}
}

// use counts a use of a symbol.
func (p *parser) use(name *Token, symbol *Symbol) *Symbol {
	if original := p.linked[symbol.Name]; symbol.linked && original != nil {
		symbol = original
	}
	symbol.Uses++
	if symbol.firstUse == nil && p.unevaluated == 0 && !p.flow.dead {
		symbol.firstUse = name
	}
	if symbol.implicit {
		p.program.note(name, UnknownCallee, symbol)
	} else {
		p.program.note(name, Refers, symbol)
	}
	return symbol
}

// undeclared reports a name once in each function.
func (p *parser) undeclared(name *Token) {
	p.program.note(name, Unknown, nil)
	if p.function != nil {
		if p.function.unknown[name.Text] {
			return
		}
		p.function.unknown[name.Text] = true
	}
	p.report(Undeclared, name, name.Text)
}

// implicitFunction declares a function by its first call, as C did before 1999 and gcc did before version 14.
func (p *parser) implicitFunction(name *Token) *Symbol {
	symbol := p.linked[name.Text]
	if symbol != nil {
		return symbol
	}
	symbol = &Symbol{
		Name: name.Text, Class: FunctionName, Type: p.implicitType(name.Text), Token: int(name.Index), End: len(p.program.Tokens),
		linked: true, static: true, implicit: true,
	}
	p.linked[name.Text] = symbol
	p.program.Symbols = append(p.program.Symbols, symbol)
	if symbol.Type.Elem.Kind != Invalid && !p.unknownHeader {
		problem := p.program.problem(ImplicitFunction, name, name.Text)
		problem.Detail = library.Home(name.Text)
		p.program.addWarning(problem)
	}
	return symbol
}
