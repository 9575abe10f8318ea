package syntax

// operand is what the type rules need to know of an expression.
type operand struct {
	typ    *Type
	symbol *Symbol // if the expression is just a name
	value  int64   // if known
	lvalue bool
	static bool // an lvalue whose address is a constant
	// constant says that it can initialize a static variable, and known that it is an integer whose value is known.
	constant, known    bool
	folded             bool // constant by gcc's grace, not by C's rules
	isString, bitField bool

	// For the warnings.
	cast bool
	phrase
	quotient *phrase // a division of integers that the value is, or is a multiple of
}

func invalid() operand { return operand{typ: basic(Invalid), constant: true} }

func integer(kind TypeKind, value int64) operand {
	return operand{typ: basic(kind), value: value, constant: true, known: true}
}

func (o operand) invalid() bool { return o.typ.Kind == Invalid }
func (o operand) isNull() bool  { return o.known && o.value == 0 }

// load is the operand as a value: an array or a function becomes its address.
func (p *parser) load(o operand) operand {
	p.noteRead(o)
	if o.typ.Kind == Array || o.typ.Kind == Function {
		return operand{typ: o.typ.decayed(), constant: o.static}
	}
	return o
}

// mismatch reports that an operator does not take its operands, unless one of them already had an error.
func (p *parser) mismatch(operator *Token, operands ...operand) operand {
	kind := BadOperands
	for _, o := range operands {
		switch o.typ.Kind {
		case Invalid:
			return invalid()
		case Void:
			kind = VoidValue
		}
	}
	p.report(kind, operator, operator.Text)
	return invalid()
}

func (p *parser) requireScalar(o operand, at *Token) {
	if !p.load(o).typ.isScalar() {
		p.mismatch(at, o)
	}
}

// requireStride checks that a pointer can be stepped: the size of what it points to is known.
func (p *parser) requireStride(typ *Type, at *Token) {
	if typ.Kind == Pointer && typ.Elem.Kind == Struct && !typ.Elem.isComplete() {
		p.report(IncompleteType, at, "")
	}
}

// convert checks that a value can be assigned, passed or returned as the given type.
func (p *parser) convert(to *Type, value operand, at *Token) {
	switch from := p.load(value).typ; {
	case to.Kind == Invalid || from.Kind == Invalid:
	case to.isArithmetic() && from.isArithmetic():
		if to.IsFloating() {
			p.reviewQuotient(value)
		}
	case from.Kind == Void:
		p.report(VoidValue, at, at.Text)
	case to.Kind == Pointer && from.Kind == Pointer:
		if !p.pointersAgree(to.Elem, from.Elem) {
			p.warn(IncompatiblePointer, at, at.Text)
		}
	case to.Kind == Pointer && from.IsInteger(), to.IsInteger() && from.Kind == Pointer:
		if !p.uncalled(value) && !value.isNull() && to.Kind != Bool {
			p.warn(IntConversion, at, at.Text)
		}
	case to.Kind != Struct || to.Record != from.Record:
		p.report(Incompatible, at, at.Text)
	}
}

func (p *parser) modifiable(operator *Token, target operand) bool {
	name := operator.Text
	if target.symbol != nil {
		name = target.symbol.Name
	}
	switch {
	case target.invalid():
	case target.typ.Kind == Array && operator.Kind.IsAssignment():
		p.report(ArrayAssigned, operator, name)
	case !target.lvalue || target.typ.Kind == Array || target.typ.Kind == Function:
		p.report(NotAssignable, operator, operator.Text)
	case target.typ.Const || target.typ.Kind == Struct && target.typ.Record.hasConst:
		p.report(ReadOnly, operator, name)
	default:
		return true
	}
	return false
}

var compoundOperators = [...]Kind{Star, Slash, Percent, Plus, Minus, ShiftLeft, ShiftRight, And, Xor, Or}

func (p *parser) assign(operator *Token, target, value operand) operand {
	if !p.modifiable(operator, target) {
		return invalid()
	}
	if operator.Kind != Assign {
		value = p.operate(operator, compoundOperators[operator.Kind-StarAssign], target, value)
	}
	p.convert(target.typ, value, operator)
	return operand{typ: target.typ}
}

// step checks ++ and --.
func (p *parser) step(operator *Token, target operand) operand {
	p.noteEffect()
	if !p.modifiable(operator, target) {
		return invalid()
	}
	p.requireScalar(target, operator)
	p.requireStride(target.typ, operator)
	p.noteWrite(target)
	return operand{typ: target.typ}
}

func (p *parser) prefix(operator *Token, o operand) operand {
	if operator.Kind == And {
		p.noteWrite(o)
		return p.addressOf(operator, o)
	}
	value := p.load(o)
	switch kind := operator.Kind; {
	case o.invalid():
		return o
	case kind == Increment || kind == Decrement:
		return p.step(operator, o)
	case kind == Star:
		if value.typ.Kind != Pointer {
			p.report(NotPointer, operator, "*")
			return invalid()
		}
		return operand{typ: value.typ.Elem, lvalue: true, static: value.constant}
	case kind == Not && value.typ.isScalar():
		return p.operate(operator, Equal, value, integer(Int, 0))
	case kind == Tilde && value.typ.Kind == Complex:
		return operand{typ: value.typ, constant: value.constant}
	case kind == Tilde && value.typ.IsInteger():
		return p.operate(operator, Xor, value, integer(Int, -1))
	case (kind == Plus || kind == Minus) && value.typ.isArithmetic():
		return p.operate(operator, kind, integer(Int, 0), value)
	}
	return p.mismatch(operator, o)
}

func (p *parser) addressOf(operator *Token, o operand) operand {
	switch {
	case o.invalid():
		return o
	case !o.lvalue && o.typ.Kind != Function || o.bitField || o.symbol != nil && o.symbol.register:
		p.report(NotAssignable, operator, "&")
		return invalid()
	}
	return operand{typ: derived(Pointer, o.typ), constant: o.static}
}

// operate checks a binary operator, and folds it if its operands are known.
func (p *parser) operate(at *Token, operator Kind, left, right operand) operand {
	left, right = p.load(left), p.load(right)
	typ := p.binaryType(operator, left.typ, right.typ)
	if typ == nil {
		return p.mismatch(at, left, right)
	}
	p.requireStride(typ, at)
	result := operand{typ: typ, constant: left.constant && right.constant, folded: left.folded || right.folded}
	switch {
	case left.known && right.known:
		result.value, result.known = fold(operator, left, right)
		result.constant = result.known
	case left.known && (operator == AndAnd && left.value == 0 || operator == OrOr && left.value != 0):
		return integer(Int, truth(left.value != 0))
	}
	return result
}

// binaryType is the type of `a operator b`, or nil if C has no such operation.
func (p *parser) binaryType(operator Kind, a, b *Type) *Type {
	arithmetic := a.isArithmetic() && b.isArithmetic()
	switch operator {
	case AndAnd, OrOr:
		if a.isScalar() && b.isScalar() {
			return basic(Int)
		}
	case Less, Greater, LessEqual, GreaterEqual, Equal, NotEqual:
		if arithmetic || a.isScalar() && b.isScalar() && !a.IsFloating() && !b.IsFloating() {
			return basic(Int)
		}
	case Plus, Minus, Star, Slash:
		switch additive := operator == Plus || operator == Minus; {
		case arithmetic:
			return common(a, b)
		case additive && a.Kind == Pointer && b.IsInteger():
			return a
		case operator == Plus && a.IsInteger() && b.Kind == Pointer:
			return b
		case operator == Minus && a.Kind == Pointer && b.Kind == Pointer && p.compatible(a.Elem, b.Elem, false):
			return basic(Long)
		}
	case ShiftLeft, ShiftRight:
		if a.IsInteger() && b.IsInteger() {
			return common(a, a)
		}
	default:
		if a.IsInteger() && b.IsInteger() {
			return common(a, b)
		}
	}
	return nil
}

func (p *parser) choose(colon *Token, condition, then, otherwise operand) operand {
	a, b := p.load(then), p.load(otherwise)
	result := operand{constant: condition.constant && a.constant && b.constant}
	switch {
	case a.invalid() || b.invalid():
		return invalid()
	case a.typ.isArithmetic() && b.typ.isArithmetic():
		if condition.known && a.typ.IsInteger() && b.typ.IsInteger() {
			if result = b; condition.value != 0 {
				result = a
			}
			result.lvalue, result.symbol, result.quotient = false, nil, nil
		}
		result.typ = common(a.typ, b.typ)
	case a.typ.Kind == Void || b.typ.Kind == Void:
		result.typ = basic(Void)
	case a.typ.Kind == Pointer && (b.typ.IsInteger() || b.typ.Kind == Pointer && a.typ.Elem.Kind != Void),
		a.typ.Kind == Struct && a.typ.Record == b.typ.Record:
		result.typ = a.typ
	case b.typ.Kind == Pointer && (a.typ.IsInteger() || a.typ.Kind == Pointer):
		result.typ = b.typ
	default:
		p.report(Incompatible, colon, ":")
		return invalid()
	}
	return result
}

func (p *parser) cast(at *Token, to *Type, o operand) operand {
	if to.Kind == Void {
		o.symbol = nil // (void)x does not read x
	} else if to.IsFloating() {
		p.reviewQuotient(o)
	}
	value := p.load(o)
	switch from := value.typ; {
	case to.Kind == Void || to.Kind == Invalid || from.Kind == Invalid:
	case to.Kind == Struct && (to.Record == from.Record || to.Record.union):
	case from.Kind == Void:
		p.report(VoidValue, at, at.Text)
	case !to.isScalar() || !from.isScalar() || to.Kind == Pointer && from.IsFloating() || to.IsFloating() && from.Kind == Pointer:
		p.report(Incompatible, at, at.Text)
		return invalid()
	}
	result := operand{typ: to, constant: value.constant, folded: value.folded, cast: true}
	if to.IsInteger() && value.constant && !value.folded {
		isLiteral := o.operator == nil && p.tokens[o.first].Kind == Floating // its value is already cut to an integer
		result.value, result.known = narrow(value.value, to), value.known || isLiteral
	}
	return result
}

func (p *parser) subscript(open *Token, base, index operand) operand {
	a, b := p.load(base), p.load(index)
	if a.typ.Kind != Pointer && b.typ.Kind == Pointer {
		a, b = b, a
	}
	switch {
	case a.invalid() || b.invalid() && a.typ.Kind != Pointer:
		return invalid()
	case a.typ.Kind != Pointer || a.typ.Elem.Kind == Function:
		name := ""
		if base.symbol != nil {
			name = base.symbol.Name
		}
		p.report(NotArray, open, name)
		return invalid()
	case !b.invalid() && !b.typ.IsInteger():
		p.report(NotInteger, open, "[")
	case a.typ.Elem.Kind == Struct && !a.typ.Elem.isComplete():
		p.report(IncompleteType, open, "")
		return invalid()
	}
	return operand{typ: a.typ.Elem, lvalue: true, static: a.constant && b.constant}
}

func (p *parser) selectMember(operator *Token, o operand, name *Token) operand {
	if o.invalid() {
		return o
	}
	if operator.Kind == Arrow {
		pointer := p.load(o)
		if pointer.typ.Kind != Pointer {
			p.report(NotPointer, operator, "->")
			return invalid()
		}
		o = operand{typ: pointer.typ.Elem, lvalue: true, static: pointer.constant}
	}
	switch {
	case o.invalid():
	case o.typ.Kind != Struct:
		p.report(NotStruct, operator, name.Text)
	case !o.typ.isComplete():
		p.report(IncompleteType, operator, name.Text)
	default:
		member, _ := o.typ.Record.find(name.Text)
		if member == nil {
			p.program.note(name, Unknown, nil)
			p.report(NoMember, name, name.Text)
			break
		}
		member.Uses++
		p.program.note(name, Refers, member)
		typ := member.Type
		if o.typ.Const {
			typ = typ.withConst()
		}
		return operand{typ: typ, lvalue: o.lvalue, static: o.static, bitField: member.bitField}
	}
	return invalid()
}
