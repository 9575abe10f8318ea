package syntax

import (
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// parser checks the grammar and the types in one pass. There is one method for each rule of the grammar.
//
// After a syntax error it is lost: every token reads as EOF, so that the rules return at once, until one
// that knows where to go on calls resume.
type parser struct {
	unit
	scopes
	program  *Program
	position int
	lost     bool
	gaveUp   bool // lost for good, past MaxNesting
	nesting  int
	context  Context

	linked      map[string]*Symbol // functions and global variables, wherever they were declared
	headers     library.HeaderSet
	library     libraryTypes
	inLibrary   bool // the tokens are an entry of the library's table
	compared    map[typePair]bool
	function    *function
	unevaluated int // how many sizeofs the current token is in

	// For the warnings.
	flow           flow
	lastEffect     int // the position after the latest call, assignment, ++ or --
	lastAssignment assignmentParts
	lastBound      counter
	arguments      []operand // of the calls that are being read
}

func newParser(program *Program, u unit) *parser {
	return &parser{
		unit: u, program: program, context: InFile,
		scopes:  scopes{visible: map[string]*Symbol{}},
		linked:  map[string]*Symbol{},
		library: libraryTypes{map[string]*Symbol{}},
	}
}

// fragmentParser reads tokens that are no part of the program's own grammar. It takes them over.
func fragmentParser(tokens []Token) *parser {
	tokens = append(tokens, Token{})
	for i := range tokens {
		tokens[i].Index, tokens[i].expanded = 0, true
	}
	return newParser(&Program{Tokens: tokens, Facts: make([]Fact, 1)}, unit{tokens: tokens})
}

func (p *parser) token() *Token    { return &p.tokens[p.position] }
func (p *parser) previous() *Token { return &p.tokens[max(p.position-1, 0)] }
func (p *parser) ahead(n int) *Token {
	return &p.tokens[min(p.position+n, len(p.tokens)-1)]
}

func (p *parser) kind() Kind {
	if p.lost {
		return EOF
	}
	return p.token().Kind
}

func (p *parser) next() *Token {
	token := p.token()
	if p.kind() != EOF {
		if fact := &p.program.Facts[token.Index]; fact.Context == Skipped {
			fact.Context = p.context
		}
		p.position++
	}
	return token
}

func (p *parser) accept(kind Kind) bool {
	found := p.kind() == kind
	if found {
		p.next()
	}
	return found
}

// within sets the context of the tokens that follow, and returns the old one: defer p.within(p.within(c)).
func (p *parser) within(context Context) Context {
	old := p.context
	p.context = context
	return old
}

// enter counts one level of nesting. If it agrees, leave must follow.
func (p *parser) enter() bool {
	if p.nesting >= MaxNesting {
		p.giveUp()
		return false
	}
	p.nesting++
	return true
}

func (p *parser) leave() { p.nesting-- }

func (p *parser) giveUp() {
	if !p.gaveUp {
		p.program.addError(p.program.problem(PastLimit, p.token(), ""))
	}
	p.lost, p.gaveUp = true, true
}

// report notes an error after which parsing goes on.
func (p *parser) report(kind source.Kind, at *Token, name string) {
	if p.unknownHeader && (kind == Undeclared || kind == UnknownType || kind == IncompleteType || kind == source.Undefined) {
		return
	}
	if !p.lost {
		p.program.addError(p.program.problem(kind, at, name))
	}
}

func (p *parser) warn(kind source.Kind, at *Token, name string) {
	if !p.lost {
		p.program.addWarning(p.program.problem(kind, at, name))
	}
}

var malformedTokens = map[Kind]source.Kind{
	BadNumber: MalformedNumber, Stray: StrayCharacter, Backslash: StrayCharacter, Hash: StrayCharacter, HashHash: StrayCharacter,
	OpenComment: UnclosedComment, Quote: UnclosedString, Apostrophe: UnclosedCharacter,
}

// fail notes a syntax error at the current token, and leaves the parser lost.
func (p *parser) fail(kind source.Kind, name string) {
	if p.lost {
		return
	}
	problem := p.program.problem(kind, p.token(), name)
	if malformed, ok := malformedTokens[p.token().Kind]; ok {
		problem.Kind, problem.Name = malformed, p.token().Text
	} else if kind == Expected || p.token().Kind == EOF {
		problem.Span = p.program.Tokens[p.previous().Index].Span // where the student has to look
	}
	p.program.addError(problem)
	p.lost = true
}

// expect reads one token of the given kind. Where it has plainly just been left out, parsing goes on as if it were there.
func (p *parser) expect(kind Kind) {
	if p.accept(kind) || p.lost {
		return
	}
	p.fail(Expected, kind.Spelling())
	switch token := p.token(); kind {
	case Semicolon:
		p.lost = !token.StartsLine && token.Kind != RBrace && !token.Kind.IsKeyword()
	case RParen, RBracket:
		p.lost = token.Kind != Semicolon && token.Kind != LBrace && (!token.StartsLine || !token.Kind.IsWord())
	}
}

// resume skips to the first token that stop accepts, given how many ( and [ have opened on the way, and
// ends being lost. It never passes a brace.
func (p *parser) resume(stop func(token *Token, depth int) bool) {
	if p.gaveUp {
		return
	}
	for depth := 0; ; p.position++ {
		token := p.token()
		if token.Kind == EOF || token.Kind == LBrace || token.Kind == RBrace || stop(token, depth) {
			break
		}
		switch token.Kind {
		case LParen, LBracket:
			depth++
		case RParen, RBracket:
			depth--
		case Name:
			p.noteSkipped(token)
		}
	}
	p.lost = false
}

// noteSkipped looks up a name that the parser passes over, since an edit nearby depends on what it is.
func (p *parser) noteSkipped(name *Token) {
	if symbol := p.lookup(name.Text); symbol != nil && symbol.Type.Kind != Invalid {
		symbol.Uses++
		symbol.forget()
		p.program.note(name, Refers, symbol)
	} else {
		p.program.note(name, Unknown, nil)
	}
}

// resumeAtStatement goes on after a syntax error in the statement or declaration that began at start.
func (p *parser) resumeAtStatement(start int) {
	if !p.lost {
		return
	}
	first := &p.tokens[start]
	p.resume(func(token *Token, _ int) bool {
		return token.Kind == Semicolon || token != first && token.StartsLine && token.Kind.IsKeyword()
	})
	p.accept(Semicolon)
}

// closeHeader reads the ) that ends a condition or a parameter list that began at start, after a syntax error too.
func (p *parser) closeHeader(start int) {
	p.expect(RParen)
	if !p.lost || p.gaveUp {
		return
	}
	open := 0
	for _, token := range p.tokens[start:p.position] {
		switch token.Kind {
		case LParen, LBracket:
			open++
		case RParen, RBracket:
			open--
		}
	}
	p.resume(func(token *Token, depth int) bool {
		return token.StartsLine || token.Kind == RParen && open+depth <= 0
	})
	p.accept(RParen)
}

// skipParentheses passes a balanced ( ... ), as after __attribute__.
func (p *parser) skipParentheses() {
	p.expect(LParen)
	for depth := 1; depth > 0 && p.kind() != EOF; {
		switch token := p.next(); token.Kind {
		case LParen:
			depth++
		case RParen:
			depth--
		case Name:
			if symbol := p.visible[token.Text]; symbol != nil {
				symbol.forget()
			}
		}
	}
}

func (p *parser) skipAttributes() {
	for p.accept(KwAttribute) || p.accept(KwAsm) {
		p.skipParentheses()
	}
}
