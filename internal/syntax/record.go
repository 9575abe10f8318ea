package syntax

// Record is the definition of a struct or union.
type Record struct {
	Members  []*Symbol
	byName   map[string]int // the index of the member, or of the anonymous member that holds it
	bits     int64          // that the members take up so far
	size     int64
	align    int64
	union    bool
	complete bool
	hasConst bool
}

// find returns the member of that name, or nil, and its offset in bytes.
func (r *Record) find(name string) (member *Symbol, offset int64) {
	i, ok := r.byName[name]
	if !ok {
		return nil, 0
	}
	if member = r.Members[i]; member.Name != "" {
		return member, member.value
	}
	inner, offset := member.Type.Record.find(name)
	return inner, member.value + offset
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
	record.byName = map[string]int{}
	for p.kind() != RBrace && p.kind() != EOF {
		start := p.position
		p.memberDeclaration(record)
		if p.resumeAtStatement(start); p.position == start {
			break
		}
	}
	record.size = roundUp((record.bits+7)/8, max(record.align, 1))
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
		p.anonymousMember(record, s.typ)
	}
	for more := p.kind() != Semicolon; more; more = p.accept(Comma) {
		typ, member := s.typ, (*Symbol)(nil)
		if p.kind() != Colon {
			d := p.declarator(s, named)
			typ, member = d.typ, p.member(record, d)
		}
		if p.kind() == Colon {
			p.bitField(record, typ, member)
		} else if member != nil {
			member.value = record.place(member.Type, wholeType)
		}
	}
	if p.kind() != RBrace { // gcc forgives the last ;
		p.expect(Semicolon)
	}
}

func (p *parser) member(record *Record, d declarator) *Symbol {
	if d.name == nil {
		return nil
	}
	symbol := d.symbol(Member)
	symbol.Name, symbol.Token, symbol.End = d.name.Text, int(d.name.Index), len(p.program.Tokens)
	switch _, taken := record.byName[symbol.Name]; {
	case taken:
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
	record.byName[symbol.Name], record.Members = len(record.Members), append(record.Members, symbol)
	p.program.Symbols = append(p.program.Symbols, symbol)
	p.program.note(d.name, Declares, symbol)
	return symbol
}

// anonymousMember adds a struct or union whose members count as the record's own.
func (p *parser) anonymousMember(record *Record, typ *Type) {
	clash := ""
	for name := range typ.Record.byName {
		if _, taken := record.byName[name]; taken {
			clash = max(clash, name) // the same one each time, whatever the map's order
		}
		record.byName[name] = len(record.Members)
	}
	if clash != "" {
		p.report(Redeclared, p.previous(), clash)
	}
	record.Members = append(record.Members, &Symbol{Class: Member, Type: typ, value: record.place(typ, wholeType)})
}

// bitField: ":" constant
func (p *parser) bitField(record *Record, typ *Type, member *Symbol) {
	colon := p.next()
	width := p.integerConstant()
	p.skipAttributes()
	size, _ := typ.layout()
	if typ.Kind != Invalid && !typ.IsInteger() ||
		typ.IsInteger() && width.known && (width.value < truth(member != nil) || width.value > 8*size) {
		p.report(BadType, colon, colon.Text)
	}
	if offset := record.place(typ, max(width.value, 0)); member != nil {
		member.value, member.bitField = offset, true
	}
}

// wholeType is the width of a member that is not a bit-field.
const wholeType = -1

// place makes room for a member of a width in bits, and returns its offset in bytes.
func (r *Record) place(typ *Type, width int64) int64 {
	size, align := typ.layout()
	start := r.bits
	if width == wholeType {
		width = 8 * size
	}
	switch {
	case r.union:
		start = 0
	case width == 0 || start%(8*align)+width > 8*size: // a bit-field never straddles two units
		start = roundUp(start, 8*align)
	}
	r.bits, r.align = max(r.bits, start+width), max(r.align, align)
	r.hasConst = r.hasConst || typ.Const || typ.Kind == Struct && typ.Record.hasConst
	return start / 8
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }
