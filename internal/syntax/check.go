// Package syntax is the quick checker: it says what gcc would reject in a C program, fast enough to judge
// hundreds of candidates, and in pure Go so that it runs in a browser.
//
// It makes one pass and builds no tree. What it learns on the way stays in the Program, for the edits and
// the model's features.
package syntax

import (
	"cmp"
	"slices"
	"sync"

	"cmend/internal/source"
)

// Limits, far above any student's program.
const (
	MaxNesting   = 256     // brackets, statements, macros or headers inside one another
	MaxExpansion = 1 << 20 // tokens that come out of macros and headers; a long one counts as several
	maxProblems  = 100     // errors, or warnings, that are kept
)

// Program is a text and all that the checker learned of it.
type Program struct {
	Text    string
	Dialect source.Dialect
	Tokens  []Token
	Facts   []Fact // one for each token
	// Errors are in the order of the text. Link errors are reported only when there is no other error.
	Errors   []Problem
	Warnings []Problem
	// Symbols are the names that the program and the course's headers declare.
	Symbols      []*Symbol
	Declarations []Declaration
	Bodies       []Body // in the order in which they end
	enclosing    []int  // for each of Bodies, the index of the function that it is nested in, or 0 for none
}

// Problem is a diagnostic, with the index of the token at which the checker noticed it.
type Problem struct {
	source.Diagnostic
	Token int
}

// Fact is what the checker knows of one token.
type Fact struct {
	// Symbol is what a name declares or refers to.
	Symbol *Symbol
	// Operand is the type of the expression that ends at this token, if a postfix expression does.
	Operand *Type
	Role    Role
	Context Context
	// StartsStatement says that a statement or a declaration starts here, and StartsItem that it stands
	// directly in a block or in the file.
	StartsStatement, StartsItem bool
}

// Role is what a name is doing. Trained models know roles by number, so new ones go at the end.
type Role uint8

// The values of Role.
const (
	NoRole Role = iota
	Declares
	Refers
	Unknown       // an undeclared variable, type or member
	UnknownCallee // a function that is called without a declaration
	NamesTag
	NamesLabel
)

// Context is the construct that the parser was in. Trained models know contexts by number too.
type Context uint8

// The values of Context.
const (
	Skipped Context = iota // after an error, or in a false #if
	InDirective
	InFile
	InStatement
	InDeclaration
	InParameters
	InMembers
	InInitializer
	InCondition
	InForStart
	InForCondition
	InForStep
	InArguments
	InSubscript
)

// Declaration is a declaration of variables that stands directly in a block or in the file. Its fields are token indexes.
type Declaration struct {
	First, FirstDeclarator, Last int
}

// Body is a function's definition. Its fields are token indexes.
type Body struct {
	First, Open, Close int
}

// spareTokens has room for preprocessed tokens, which nothing reads once Check returns.
var spareTokens = sync.Pool{New: func() any { return new([]Token) }}

const mostSpareTokens = 1 << 14

// Check reads any text as a C program.
func Check(text string, dialect source.Dialect) *Program {
	program := &Program{Text: text, Dialect: dialect, Tokens: lex(text, lexisOf(dialect))}
	program.Facts = make([]Fact, len(program.Tokens))
	room := spareTokens.Get().(*[]Token)
	p := newParser(program, preprocess(program, *room))
	if !program.PastLimit() {
		p.translationUnit()
	}
	slices.SortStableFunc(program.Errors, func(a, b Problem) int { return a.Token - b.Token })
	program.sortWarnings()
	if len(program.Errors) == 0 {
		p.link()
	}
	if cap(p.tokens) <= mostSpareTokens {
		*room = p.tokens
		spareTokens.Put(room)
	}
	return program
}

// Links says whether the program passes, with every name that it uses defined in it or in the library.
func Links(text string, dialect source.Dialect) bool {
	return len(Check(text, dialect).Errors) == 0
}

// PastLimit says whether the checker gave up on the program.
func (p *Program) PastLimit() bool {
	return slices.ContainsFunc(p.Errors, func(e Problem) bool { return e.Kind == PastLimit })
}

// TokenAt returns the first token that ends after a byte, or EOF.
func (p *Program) TokenAt(offset int) int {
	i, _ := slices.BinarySearchFunc(p.Tokens, offset+1, func(t Token, end int) int { return t.End - end })
	return min(i, len(p.Tokens)-1)
}

// BodyAround returns the innermost function body that holds a token.
func (p *Program) BodyAround(token int) (Body, bool) {
	i, _ := slices.BinarySearchFunc(p.Bodies, token, func(b Body, token int) int { return b.Close - token })
	for ; i < len(p.Bodies); i = p.enclosing[i] {
		if body := p.Bodies[i]; body.Open < token && token <= body.Close {
			return body, true
		}
		if p.enclosing[i] == 0 {
			break
		}
	}
	return Body{}, false
}

// addBody lists a function that has ended. Those from index nested on are inside it.
func (p *Program) addBody(body Body, nested int) {
	for i := nested; i < len(p.Bodies); i++ {
		p.enclosing[i] = cmp.Or(p.enclosing[i], len(p.Bodies))
	}
	p.Bodies, p.enclosing = append(p.Bodies, body), append(p.enclosing, 0)
}

func (p *Program) problem(kind source.Kind, at *Token, name string) Problem {
	return Problem{source.Diagnostic{Kind: kind, Span: p.Tokens[at.Index].Span, Name: name}, int(at.Index)}
}

func (p *Program) addError(problem Problem) {
	if n := len(p.Errors); problem.Kind == PastLimit || n < maxProblems && (n == 0 || p.Errors[n-1].Token != problem.Token) {
		p.Errors = append(p.Errors, problem)
	}
}

func (p *Program) addWarning(problem Problem) {
	if len(p.Warnings) < maxProblems {
		p.Warnings = append(p.Warnings, problem)
	}
}
