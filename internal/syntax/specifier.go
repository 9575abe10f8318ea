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

// record: ( "struct" | "union" ) tag? members?
func (p *parser) record(keyword Kind) *Type {
	typ := &Type{Kind: Struct, Record: &Record{union: keyword == KwUnion}}
	if tag := p.tag(); tag != nil {
		old := p.visible[" "+tag.Text]
		if old == nil {
			old = p.libraryTag(keyword, tag.Text)
		}
		declares := p.kind() == LBrace || p.kind() == Semicolon
		switch {
		case old == nil || declares && old.Depth != p.depth():
			symbol := &Symbol{Name: " " + tag.Text, Class: TagName, Type: typ, Token: int(tag.Index)}
			p.bind(symbol)
			p.program.Symbols = append(p.program.Symbols, symbol)
		case old.Type.Kind != Struct || old.Type.Record.union != typ.Record.union || old.Type.Record.byName != nil && p.kind() == LBrace:
			p.report(Redeclared, tag, tag.Text)
		default:
			typ = old.Type
		}
	}
	if p.kind() == LBrace {
		p.members(typ.Record)
	}
	return typ
}

// members: "{" member-declaration* "}"
func (p *parser) members(record *Record) {
	defer p.within(p.within(InMembers))
	p.expect(LBrace)
	record.byName = map[string]*Symbol{}
	for p.kind() != RBrace && p.kind() != EOF {
		start := p.position
		p.memberDeclaration(record)
		if p.resumeAtStatement(start); p.position == start {
			break
		}
	}
	record.size = roundUp(record.size, max(record.align, 1))
	record.complete = true
	p.expect(RBrace)
}

// member-declaration: specifiers ( declarator? ( ":" constant )? ),* ";"
func (p *parser) memberDeclaration(record *Record) {
	switch {
	case p.accept(Semicolon):
		return
	case p.kind() == KwStaticAssert:
		p.staticAssert()
		return
	}
	s := p.specifiers()
	if s.empty || s.storage != EOF {
		p.fail(ExpectedType, p.token().Text)
		return
	}
	if p.kind() == Semicolon && s.typ.Kind == Struct && s.typ.Record.complete && p.previous().Kind == RBrace {
		record.add(&Symbol{Class: Member, Type: s.typ})
	}
	for more := p.kind() != Semicolon; more; more = p.accept(Comma) {
		if p.kind() != Colon {
			p.member(record, p.declarator(s, named))
		}
		if p.accept(Colon) {
			p.integerConstant()
		}
	}
	if p.kind() != RBrace { // gcc forgives the last ;
		p.expect(Semicolon)
	}
}

func (p *parser) member(record *Record, d declarator) {
	if d.name == nil {
		return
	}
	symbol := d.symbol(Member)
	symbol.Name, symbol.Token, symbol.End = d.name.Text, int(d.name.Index), len(p.program.Tokens)
	switch {
	case record.byName[symbol.Name] != nil:
		p.report(Redeclared, d.name, symbol.Name)
	case d.typ.Kind == Function:
		p.report(BadType, d.name, symbol.Name)
	case d.typ.Kind == Array && d.typ.Length == NoLength:
		if len(record.Members) == 0 || record.union || p.kind() != RBrace && p.ahead(1).Kind != RBrace {
			p.report(MissingArraySize, d.name, symbol.Name)
		}
	case !d.typ.isComplete():
		p.report(IncompleteType, d.name, symbol.Name)
		symbol.Type = basic(Invalid)
	case d.typ.isVariable() && p.function == nil:
		p.report(NotConstant, d.name, symbol.Name)
	}
	record.add(symbol)
	p.program.Symbols = append(p.program.Symbols, symbol)
	p.program.note(d.name, Declares, symbol)
}

func (r *Record) add(member *Symbol) {
	r.Members = append(r.Members, member)
	if member.Name != "" {
		r.byName[member.Name] = member
	} else {
		for name, inner := range member.Type.Record.byName {
			r.byName[name] = inner
		}
	}
	size, align := member.Type.layout()
	if !r.union {
		size += roundUp(r.size, align)
	}
	r.size, r.align = max(r.size, size), max(r.align, align)
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// enum: "enum" tag? ( "{" ( name ( "=" constant )? ),+ ","? "}" )?
func (p *parser) enum() *Type {
	defer p.within(p.within(InMembers))
	tag := p.tag()
	if !p.accept(LBrace) {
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
		if p.accept(Assign) {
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
