package syntax

// specifiers is the part of a declaration before its declarators.
type specifiers struct {
	typ      *Type
	first    *Token
	storage  Kind // EOF if there is none
	inline   bool
	noReturn bool
	noType   bool // int is implied
	empty    bool
}

func (p *parser) isTypedefName(token *Token) bool {
	if token.Kind != Name {
		return false
	}
	symbol := p.lookup(token.Text)
	return symbol != nil && symbol.Class == TypeName
}

func (p *parser) startsType(token *Token) bool {
	return KwVoid <= token.Kind && token.Kind <= KwAttribute || p.isTypedefName(token)
}

// looksLikeType says whether the current token is an unknown name that stands where a type would.
func (p *parser) looksLikeType() bool {
	after := p.ahead(1)
	return p.kind() == Name && (after.Kind == Name && !after.StartsLine || after.Kind == Star && p.function == nil) &&
		p.lookup(p.token().Text) == nil
}

func (p *parser) startsDeclaration() bool {
	if p.kind() == KwExtension {
		return p.startsType(p.ahead(1))
	}
	return p.kind() >= KwVoid || p.kind() == KwStaticAssert || p.isTypedefName(p.token()) && !p.lost || p.looksLikeType()
}

// specifiers: ( storage-class | qualifier | type-word | struct-or-union | enum | typedef-name )*
func (p *parser) specifiers() specifiers {
	s := specifiers{first: p.token()}
	var words typeWords
	isConst := false
	for {
		token, kind := p.token(), p.kind()
		hasType := s.typ != nil || words != typeWords{}
		switch {
		case kind.IsTypeWord():
			p.next()
			if words[kind-KwVoid]++; s.typ != nil || words.kind() == Invalid {
				p.report(BadType, token, token.Text)
				words[kind-KwVoid]--
			}
		case KwStruct <= kind && kind <= KwTypeof:
			if hasType {
				p.report(BadType, token, token.Text)
			}
			s.typ = p.composedType()
		case KwTypedef <= kind && kind <= KwRegister:
			if p.next(); s.storage != EOF {
				p.report(BadType, token, token.Text)
			}
			s.storage = kind
		case kind == KwAttribute || kind == KwAlignas:
			p.next()
			p.skipParentheses()
		case kind == KwAtomic && p.ahead(1).Kind == LParen:
			s.typ = p.composedType()
		case kind >= KwConst || kind == KwExtension:
			p.next()
			isConst, s.inline = isConst || kind == KwConst, s.inline || kind == KwInline
			s.noReturn = s.noReturn || kind == KwNoreturn
		case kind == Name && !hasType && p.isTypedefName(token):
			s.typ = p.use(p.next(), p.lookup(token.Text)).Type
		case kind == Name && !hasType && p.looksLikeType():
			p.report(UnknownType, token, token.Text)
			p.program.note(p.next(), Unknown, nil)
			s.typ = basic(Invalid)
		default:
			s.noType, s.empty = !hasType, token == s.first
			if s.typ == nil {
				s.typ = basic(words.kind())
			}
			if isConst {
				s.typ = s.typ.withConst()
			}
			return s
		}
	}
}

// typeWords counts each of the keywords from void to __int128.
type typeWords [KwInt128 - KwVoid + 1]int8

// kind is the type that the words name together, or Invalid.
func (w typeWords) kind() TypeKind {
	count := func(words ...Kind) (n int8) {
		for _, word := range words {
			n += w[word-KwVoid]
		}
		return n
	}
	longs, shorts, signs := count(KwLong), count(KwShort), count(KwSigned, KwUnsigned)
	unsigned := TypeKind(count(KwUnsigned))
	switch {
	case count(KwVoid, KwChar, KwInt, KwFloat, KwDouble, KwBool, KwInt128) > 1,
		signs > 1, shorts > 1, longs > 2, shorts > 0 && longs > 0, count(KwComplex) > 1,
		count(KwVoid, KwFloat, KwBool) > 0 && longs+shorts+signs > 0,
		count(KwDouble) > 0 && (shorts+signs > 0 || longs > 1),
		count(KwChar, KwInt128) > 0 && longs+shorts > 0:
		return Invalid
	case count(KwVoid) > 0:
		return Void
	case count(KwComplex) > 0:
		return Complex
	case count(KwBool) > 0:
		return Bool
	case count(KwFloat) > 0:
		return Float
	case count(KwDouble) > 0:
		return Double + TypeKind(longs)
	case count(KwChar) > 0:
		return Char + TypeKind(signs) + unsigned
	case shorts > 0:
		return Short + unsigned
	case count(KwInt128) > 0:
		return LongLong + unsigned
	}
	return Int + 2*TypeKind(longs) + unsigned
}

// composedType: struct-or-union | enum | ( __typeof__ | _Atomic ) "(" ( type-name | expression ) ")"
func (p *parser) composedType() *Type {
	if !p.enter() {
		return basic(Invalid)
	}
	defer p.leave()
	switch keyword := p.next().Kind; keyword {
	case KwEnum:
		return p.enum()
	case KwStruct, KwUnion:
		return p.record(keyword)
	}
	p.expect(LParen)
	defer p.expect(RParen)
	if p.startsType(p.token()) {
		return p.typeName()
	}
	return p.expression().typ
}

// tag reads the name after struct, union or enum. It may be left out, and is then nil, before a {.
func (p *parser) tag() *Token {
	p.skipAttributes()
	if p.kind() == Name {
		p.program.note(p.token(), NamesTag, nil)
		return p.next()
	}
	if p.kind() != LBrace {
		p.fail(ExpectedName, p.token().Text)
	}
	return nil
}

// enum: "enum" tag? ( "{" ( name ( "=" constant )? ),+ ","? "}" )?
func (p *parser) enum() *Type {
	isLocal := p.context == InDeclaration && p.tokens[max(p.position-2, 0)].Kind != KwTypedef
	defer p.within(p.within(InMembers))
	tag := p.tag()
	if !p.accept(LBrace) {
		if tag != nil && isLocal && p.kind() == Name && p.visible[" "+tag.Text] == nil {
			p.report(IncompleteType, p.token(), p.token().Text)
		}
		return basic(Int)
	}
	if tag != nil {
		if old := p.visible[" "+tag.Text]; old != nil && old.Depth == p.depth() {
			p.report(Redeclared, tag, tag.Text)
		}
		p.bind(&Symbol{Name: " " + tag.Text, Class: TagName, Type: basic(Int)})
	}
	for value := int64(0); ; value++ {
		if p.kind() != Name {
			p.fail(ExpectedName, p.token().Text)
			break
		}
		name := p.next()
		if p.skipAttributes(); p.accept(Assign) {
			value = p.integerConstant().value
		}
		p.declare(name, &Symbol{Class: Enumerator, Type: basic(Int), value: value})
		if !p.accept(Comma) || p.kind() == RBrace {
			break
		}
	}
	p.expect(RBrace)
	return basic(Int)
}
