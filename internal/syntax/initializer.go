package syntax

// initializer: assignment | "{" ( designator* "="? initializer ),* ","? "}"
//
// It returns typ, with the length that the initializer gives to an array that had none.
func (p *parser) initializer(typ *Type, static bool) *Type {
	defer p.within(p.within(InInitializer))
	at := p.token()
	var length int64
	if at.Kind == LBrace {
		length = p.initializerList(typ, static)
	} else {
		value := p.assignment()
		p.initialize(typ, value, at, static)
		length = max(value.typ.Length, 1)
	}
	if typ.Kind != Array || typ.Length != NoLength {
		return typ
	}
	if length == 0 {
		p.report(MissingArraySize, at, "")
	}
	return arrayOf(typ.Elem, length)
}

func isStringFor(typ *Type, value operand) bool {
	return typ.Kind == Array && value.isString && typ.Elem.IsInteger()
}

func (p *parser) initialize(typ *Type, value operand, at *Token, static bool) {
	switch {
	case value.invalid() || typ.Kind == Invalid:
	case typ.Kind == Array:
		if !isStringFor(typ, value) || typ.Elem.IsCharacter() != value.typ.Elem.IsCharacter() {
			p.report(BadInitializer, at, "")
		}
	default:
		p.convert(typ, value, at)
		if static && !p.load(value).constant {
			p.report(NotConstant, at, at.Text)
		}
	}
}

// slot is a place in an aggregate that is being filled.
type slot struct {
	typ   *Type
	index int64
}

// element returns the type at the slot, or nil past the end.
func (s slot) element() *Type {
	switch typ := s.typ; {
	case typ.Kind == Array && (typ.Length < 0 || s.index < typ.Length):
		return typ.Elem
	case typ.Kind == Struct && s.index < int64(len(typ.Record.Members)):
		return typ.Record.Members[s.index].Type
	case typ.Kind != Array && typ.Kind != Struct && s.index == 0:
		return typ
	}
	return nil
}

// cursor is the path from the braces' own aggregate to the next element. Inner braces may be left out.
type cursor []slot

// element returns the next element's type. Past the end it is Invalid, as gcc only warns of excess elements.
func (c cursor) element() *Type {
	if typ := c[len(c)-1].element(); typ != nil {
		return typ
	}
	return basic(Invalid)
}

func (c cursor) advance() cursor {
	for {
		top := &c[len(c)-1]
		if top.index++; top.typ.Kind == Struct && top.typ.Record.union {
			top.index = int64(len(top.typ.Record.Members))
		}
		if len(c) == 1 || top.element() != nil {
			return c
		}
		c = c[:len(c)-1]
	}
}

// initializerList returns how many elements the list gives to an array.
func (p *parser) initializerList(typ *Type, static bool) (length int64) {
	if !p.enter() {
		return 1
	}
	defer p.leave()
	start := p.position
	p.expect(LBrace)
	if p.kind() == RBrace && typ.isScalar() {
		p.report(BadInitializer, p.token(), "")
	}
	for c := (cursor{{typ: typ}}); p.kind() != RBrace && p.kind() != EOF; c = c.advance() {
		c = p.designation(c)
		length = max(length, c[0].index+1)
		if at := p.token(); at.Kind == LBrace {
			p.initializerList(c.element(), static)
		} else if value := p.assignment(); at == &p.tokens[start+1] && isStringFor(typ, value) {
			p.initialize(typ, value, at, static) // char s[] = {"text"};
			if length = value.typ.Length; p.accept(Comma) && p.kind() != RBrace {
				p.fail(BadInitializer, "")
			}
			break
		} else {
			for elem := c.element(); len(c) < MaxNesting && takesElements(elem, value); elem = c.element() {
				c = append(c, slot{typ: elem})
			}
			p.initialize(c.element(), value, at, static)
		}
		if !p.accept(Comma) {
			break
		}
	}
	if p.expect(RBrace); p.lost {
		p.resume(func(token *Token, _ int) bool { return token.Kind == Semicolon })
		p.accept(RBrace)
	}
	return length
}

// takesElements says whether a value starts to fill an aggregate, as opposed to being all of it.
func takesElements(typ *Type, value operand) bool {
	return typ.Kind == Array && !isStringFor(typ, value) || typ.Kind == Struct && typ.Record != value.typ.Record
}

// designation: ( "[" constant ( "..." constant )? "]" | "." name )+ "="
func (p *parser) designation(c cursor) cursor {
	if p.kind() != LBracket && p.kind() != Dot {
		return c
	}
	typ := c[0].typ
	for c = c[:0]; p.kind() == LBracket || p.kind() == Dot; typ = c.element() {
		at, index := p.next(), int64(-1)
		if at.Kind == LBracket {
			value := p.integerConstant()
			if p.accept(Ellipsis) {
				value = p.integerConstant()
			}
			if p.expect(RBracket); typ.Kind == Array {
				index = value.value
			}
		} else if name := p.token(); p.accept(Name) && typ.Kind == Struct {
			c, typ, index = memberSlot(c, typ, name.Text)
		}
		if index < 0 || (slot{typ, index}).element() == nil {
			if typ.Kind != Invalid {
				p.report(BadInitializer, at, "")
			}
			typ, index = basic(Invalid), 0
		}
		c = append(c, slot{typ, index})
	}
	p.expect(Assign)
	return c
}

// memberSlot finds a member's index, going through anonymous members. It is -1 if there is no such member.
func memberSlot(c cursor, typ *Type, name string) (_ cursor, owner *Type, index int64) {
	i, ok := typ.Record.byName[name]
	if !ok {
		return c, typ, -1
	}
	if member := typ.Record.Members[i]; member.Name == "" {
		return memberSlot(append(c, slot{typ, int64(i)}), member.Type, name)
	}
	return c, typ, int64(i)
}
