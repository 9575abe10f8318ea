package syntax

// Class is what a name stands for.
type Class uint8

// The values of Class.
const (
	Variable Class = iota
	Parameter
	FunctionName
	TypeName
	Enumerator
	Member
	MacroName
	TagName
)

// Symbol is one declared name.
type Symbol struct {
	Name string
	Type *Type
	// The name is in scope from the token at index Token, which is -1 for the library's names, up to End.
	Token, End int
	// TypeToken is where its declaration starts, and Last where its declarator ends.
	TypeToken, Last int
	Uses            int
	// Depth is 0 in the file, 1 in a function's outermost block, and so on.
	Depth int
	Class Class
	// Initialized says that the declaration gives a value, or a body.
	Initialized bool

	value    int64   // of an enumerator; for a member, its offset in bytes
	hides    *Symbol // the same name in an outer scope
	firstUse *Token  // in parser.tokens, so good only until Check returns
	static   bool    // it lives as long as the program
	linked   bool    // it can be declared again, and is one thing throughout the program
	internal bool    // it was declared static
	defined  bool
	implicit bool // it was declared by being used
	register bool
	bitField bool

	// For the warnings.
	unset        bool // a local variable that nothing has set so far
	neverReturns bool
	writes       int
	earlyRead    *earlyRead
}

// scopes maps each name to its innermost declaration. Tags have a space in front of their names.
type scopes struct {
	visible map[string]*Symbol
	stack   []*Symbol
	marks   []int // the length of stack when each open scope began
}

func (p *parser) depth() int { return len(p.marks) }

func (p *parser) openScope() { p.marks = append(p.marks, len(p.stack)) }

func (p *parser) closeScope() {
	mark := p.marks[len(p.marks)-1]
	for i := len(p.stack) - 1; i >= mark; i-- {
		symbol := p.stack[i]
		symbol.End = int(p.previous().Index)
		p.visible[symbol.Name] = symbol.hides
	}
	p.stack, p.marks = p.stack[:mark], p.marks[:len(p.marks)-1]
}

// bind makes a symbol visible in the innermost scope.
func (p *parser) bind(symbol *Symbol) {
	symbol.Depth, symbol.End, symbol.hides = p.depth(), len(p.program.Tokens), p.visible[symbol.Name]
	p.visible[symbol.Name] = symbol
	p.stack = append(p.stack, symbol)
}

// lookup finds a name in the open scopes or in the headers that have been included.
func (p *parser) lookup(name string) *Symbol {
	if symbol := p.visible[name]; symbol != nil {
		return symbol
	}
	return p.librarySymbol(name)
}

// declare adds a declaration to the innermost scope, and returns the symbol that stands for it from now on.
func (p *parser) declare(name *Token, symbol *Symbol) *Symbol {
	symbol.Name, symbol.Token = name.Text, int(name.Index)
	old := p.lookup(symbol.Name)
	sameScope := old != nil && old.Depth == p.depth() && !old.implicit
	if symbol.linked && !sameScope {
		if outer := p.linked[symbol.Name]; outer != nil {
			old = outer
		}
	}
	switch {
	case old != nil && old.linked && symbol.linked:
		if p.merge(name, old, symbol) {
			if !sameScope {
				p.bindAgain(old)
			}
			p.program.note(name, Declares, old)
			return old
		}
	case sameScope && (old.Class != TypeName || symbol.Class != TypeName || !p.compatible(old.Type, symbol.Type, true)):
		p.report(Redeclared, name, name.Text)
	}
	if symbol.linked {
		p.linked[symbol.Name] = symbol
	}
	p.bind(symbol)
	p.program.Symbols = append(p.program.Symbols, symbol)
	p.program.note(name, Declares, symbol)
	return symbol
}

// bindAgain makes a function or an extern variable visible in the innermost scope, if it is not visible.
func (p *parser) bindAgain(symbol *Symbol) {
	if p.lookup(symbol.Name) != symbol {
		alias := *symbol
		p.bind(&alias)
	}
}

// merge folds a new declaration of a function or a global variable into the old one, if they agree.
func (p *parser) merge(name *Token, old, symbol *Symbol) bool {
	// gcc lets a void function follow calls that guessed int, and a program define its own sqrt if it has no header.
	guessed := old.implicit && symbol.Class == FunctionName &&
		(old.Type.Prototyped || symbol.Type.Elem.Kind == Void && !symbol.Type.needsPrototype)
	switch {
	case old.Class != symbol.Class || old.Initialized && symbol.Initialized:
		p.report(Redeclared, name, name.Text)
		return false
	case !guessed && !p.compatible(old.Type, symbol.Type, true) || symbol.internal && !old.internal && old.Token >= 0,
		symbol.Class == Variable && (old.Type.Const != symbol.Type.Const || old.internal && !symbol.internal && symbol.defined):
		p.report(Conflicting, name, name.Text)
		old.defined = true
		return false
	}
	if old.implicit || symbol.Type.Prototyped || symbol.Type.Kind == Array && symbol.Type.isComplete() {
		old.Type = symbol.Type
	}
	if old.implicit {
		old.implicit, old.Token, old.TypeToken, old.Last = false, symbol.Token, symbol.TypeToken, symbol.Last
	}
	old.defined, old.neverReturns = old.defined || symbol.defined, old.neverReturns || symbol.neverReturns
	old.Initialized = old.Initialized || symbol.Initialized
	return true
}

// note records what a name in the program's own text is.
func (p *Program) note(name *Token, role Role, symbol *Symbol) {
	if !name.expanded {
		p.Facts[name.Index].Role, p.Facts[name.Index].Symbol = role, symbol
	}
}

// Implicit says that the program uses the name and never declares it.
func (s *Symbol) Implicit() bool { return s.implicit }

// InScope says whether the name can be used at a token.
func (s *Symbol) InScope(token int) bool {
	return !s.implicit && (s.Token < token || s.Class == FunctionName) && token <= s.End
}
