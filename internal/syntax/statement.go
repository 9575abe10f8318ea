package syntax

// function is the state of the function whose body is being read.
type function struct {
	result  *Type
	first   int // the index of its first token
	labels  map[string]jump
	gotos   []jump
	unknown map[string]bool // the undeclared names that have been reported
	loops   int
	cases   *cases
	// variableArray is the last variable-length array declared, and lastValue the last expression statement.
	variableArray *Symbol
	lastValue     operand
}

// jump is a goto or a label, with the last variable-length array before it.
type jump struct {
	name          *Token
	variableArray *Symbol
}

// cases is the state of a switch.
type cases struct {
	keyword    *Token
	seen       map[int64]bool
	hasDefault bool
}

func newFunction(result *Type) *function {
	return &function{result: result, labels: map[string]jump{}, unknown: map[string]bool{}}
}

func (p *parser) markStatement(item bool) {
	fact := &p.program.Facts[p.token().Index]
	if p.position == 0 || p.previous().Index != p.token().Index {
		fact.StartsStatement, fact.StartsItem = true, fact.StartsItem || item
	}
}

// block: "{" block-item* "}"
func (p *parser) block() {
	p.openScope()
	p.blockItems()
	p.closeScope()
}

func (p *parser) blockItems() {
	defer p.within(p.within(InStatement))
	open := p.token()
	if p.expect(LBrace); !p.enter() {
		return
	}
	defer p.leave()
	for p.kind() != RBrace && p.kind() != EOF {
		p.blockItem()
	}
	if !p.lost && !p.accept(RBrace) {
		problem := p.program.problem(UnclosedBrace, p.token(), "}")
		problem.Span = p.program.Tokens[open.Index].Span
		p.program.addError(problem)
	}
}

// blockItem: label* ( declaration | statement ). gcc also lets a label end a block.
func (p *parser) blockItem() {
	start := p.position
	p.markStatement(true)
	p.function.lastValue = operand{typ: basic(Void)}
	switch {
	case p.label():
	case p.startsDeclaration():
		p.declaration()
	default:
		p.statement()
	}
	if p.resumeAtStatement(start); p.position == start && p.kind() != RBrace {
		p.next()
	}
}

// label: ( name | "case" constant ( "..." constant )? | "default" ) ":"
func (p *parser) label() bool {
	at, f := p.token(), p.function
	switch {
	case p.kind() == Name && p.ahead(1).Kind == Colon:
		if _, ok := f.labels[at.Text]; ok {
			p.report(Redeclared, at, at.Text)
		}
		f.labels[at.Text] = jump{at, f.variableArray}
		p.program.note(p.next(), NamesLabel, nil)
	case p.kind() == KwCase || p.kind() == KwDefault:
		p.caseLabel()
	default:
		return false
	}
	p.expect(Colon)
	p.noteLabel()
	return true
}

func (p *parser) caseLabel() {
	at, c := p.next(), p.function.cases
	if c == nil {
		p.report(Misplaced, at, at.Text)
		c = &cases{keyword: at, seen: map[int64]bool{}}
	}
	if entersScope(p.function.variableArray, c.keyword, at) {
		p.report(JumpPastVLA, at, p.function.variableArray.Name)
	}
	duplicate := at.Kind == KwDefault && c.hasDefault
	if at.Kind == KwDefault {
		c.hasDefault = true
	} else if value := p.integerConstant(); p.accept(Ellipsis) {
		p.integerConstant()
	} else if value.known {
		duplicate, c.seen[value.value] = c.seen[value.value], true
	}
	if duplicate {
		p.report(DuplicateCase, at, at.Text)
	}
}

// entersScope says whether a jump passes the declaration of a variable-length array and lands in its scope.
func entersScope(array *Symbol, from, to *Token) bool {
	return array != nil && array.InScope(int(to.Index)) && !array.InScope(int(from.Index))
}

func (p *parser) checkJumps() {
	for _, from := range p.function.gotos {
		if to, ok := p.function.labels[from.name.Text]; !ok {
			p.report(UndefinedLabel, from.name, from.name.Text)
		} else if entersScope(to.variableArray, from.name, to.name) {
			p.report(JumpPastVLA, from.name, to.variableArray.Name)
		}
	}
}

// statement: label* ( block | if | switch | while | do | for | jump | expression? ";" )
func (p *parser) statement() {
	if p.lost {
		return
	}
	start := p.position
	for p.markStatement(false); p.label(); {
		p.markStatement(false)
	}
	switch p.kind() {
	case LBrace:
		p.block()
	case KwIf:
		p.ifStatement()
	case KwSwitch:
		p.switchStatement()
	case KwWhile:
		p.whileStatement()
	case KwDo:
		p.doStatement()
	case KwFor:
		p.forStatement()
	case KwElse:
		p.report(ElseWithoutIf, p.next(), "else")
	case KwBreak, KwContinue, KwGoto, KwReturn:
		p.jumpStatement()
	case KwAsm:
		p.next()
		p.qualifiers()
		p.skipParentheses()
		p.expect(Semicolon)
	case Semicolon:
		p.next()
	default:
		p.expressionStatement()
	}
	p.resumeAtStatement(start)
}

// expressionStatement: expression ";"
func (p *parser) expressionStatement() {
	value := p.expression()
	// The last statement of gcc's ({ ... }) gives it its value.
	if p.kind() == Semicolon && (p.ahead(1).Kind != RBrace || p.ahead(2).Kind != RParen) {
		p.discard(value)
	}
	p.function.lastValue, p.flow.exits = value, 0
	p.expect(Semicolon)
}

// body reads the statement that another one governs.
func (p *parser) body() {
	if p.kind() == LBrace { // a block counts its own nesting
		p.statement()
	} else if p.enter() {
		p.statement()
		p.leave()
	}
}

func (p *parser) loopBody(keyword int) {
	p.function.loops++
	p.governed(keyword)
	p.function.loops--
}

// condition: "(" expression ")"
func (p *parser) condition(keyword Kind) operand {
	if p.lost {
		return invalid()
	}
	defer p.within(p.within(InCondition))
	p.expect(LParen)
	start, at := p.position, p.token()
	value := p.expression()
	p.requireScalar(value, at)
	p.reviewCondition(keyword, value)
	p.closeHeader(start)
	return value
}

// ifStatement: "if" condition statement ( "else" statement )?
func (p *parser) ifStatement() {
	fork := p.fork()
	defer p.join(&fork)
	for p.accept(KwIf) { // a chain of else-ifs is no deeper than one
		keyword := p.position - 1
		p.condition(KwIf)
		if p.arm(&fork, keyword); !p.accept(KwElse) {
			return
		}
	}
	fork.hasElse = true
	p.arm(&fork, p.position-1)
}

// whileStatement: "while" condition statement
func (p *parser) whileStatement() {
	keyword, outer := p.position, p.openBreakable(true)
	p.next()
	condition := p.condition(KwWhile)
	p.loopBody(keyword)
	p.closeBreakable(outer, alwaysTrue(condition))
}

// doStatement: "do" statement "while" condition ";"
func (p *parser) doStatement() {
	keyword, outer := p.position, p.openBreakable(true)
	p.next()
	p.loopBody(keyword)
	leaves := p.flow.leaves()
	p.flow.dead = p.flow.dead && outer.dead // a continue leads to the condition
	p.expect(KwWhile)
	p.closeBreakable(outer, alwaysTrue(p.condition(KwWhile)) || leaves)
	p.expect(Semicolon)
}

// switchStatement: "switch" condition statement
func (p *parser) switchStatement() {
	keyword, outer := p.next(), p.function.cases
	if value := p.condition(KwSwitch); !value.invalid() && !value.typ.IsInteger() {
		p.report(NotInteger, p.previous(), "switch")
	}
	p.function.cases = &cases{keyword: keyword, seen: map[int64]bool{}}
	before := p.openBreakable(false)
	p.body()
	p.closeBreakable(before, p.flow.leaves()) // without a default too: the cases are taken to cover all
	p.function.cases = outer
}

// forStatement: "for" "(" ( declaration | expression? ";" ) expression? ";" expression? ")" statement
func (p *parser) forStatement() {
	keyword := p.position
	p.next()
	p.openScope()
	outer := p.within(InForStart)
	p.expect(LParen)
	start := p.position
	if p.startsDeclaration() {
		if p.program.Dialect.Year() == "89" {
			p.report(NotInC89, p.token(), p.token().Text)
		}
		p.declaration()
	} else {
		p.discard(p.optionalExpression(Semicolon))
		p.expect(Semicolon)
	}
	p.within(InForCondition)
	at, before := p.token(), p.openBreakable(true)
	condition := p.optionalExpression(Semicolon)
	p.requireScalar(condition, at)
	p.reviewCondition(KwFor, condition)
	p.expect(Semicolon)
	p.within(InForStep)
	p.openRegion(false) // the step runs after the body
	step := p.optionalExpression(RParen)
	p.closeRegion()
	p.discard(step)
	p.closeHeader(start)
	p.within(outer)
	p.noteCounter(condition, step)
	p.loopBody(keyword)
	p.closeBreakable(before, alwaysTrue(condition))
	p.closeScope()
}

func (p *parser) optionalExpression(end Kind) operand {
	if p.kind() == end {
		return invalid()
	}
	return p.expression()
}

// jumpStatement: ( "break" | "continue" | "goto" name | "return" expression? ) ";"
func (p *parser) jumpStatement() {
	f := p.function
	defer p.noteJump(p.kind())
	switch at := p.next(); {
	case at.Kind == KwReturn:
		p.returnValue(at)
	case at.Kind == KwGoto && p.kind() == Name:
		f.gotos = append(f.gotos, jump{name: p.token()})
		p.program.note(p.next(), NamesLabel, nil)
	case at.Kind == KwGoto && p.accept(Star): // gcc's jump to a label's address
		p.expression()
	case at.Kind == KwGoto:
		p.fail(ExpectedName, p.token().Text)
	case f.loops == 0 && (at.Kind == KwContinue || f.cases == nil):
		p.report(Misplaced, at, at.Text)
	}
	p.expect(Semicolon)
}

func (p *parser) returnValue(keyword *Token) {
	result, at := p.function.result, p.token()
	if p.kind() == Semicolon {
		if result.Kind > Void {
			p.warn(ReturnMismatch, keyword, "")
		}
	} else if value := p.expression(); result.Kind != Void {
		p.convert(result, value, at)
	} else if value.typ.Kind > Void {
		p.warn(ReturnMismatch, keyword, at.Text)
	}
}
