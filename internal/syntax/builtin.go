package syntax

import (
	"slices"
	"strings"
	"sync"

	"cmend/internal/syntax/library"
)

// visibleEntry finds the library's macro, or its other entry, for a name that the given headers declare.
func visibleEntry(name string, included library.HeaderSet, extended, macro bool) (library.Entry, bool) {
	for _, entry := range library.Lookup(name) {
		headers := entry.Headers
		if extended {
			headers = entry.GNUHeaders
		}
		if isMacro(entry) == macro && headers.Meets(included) {
			return entry, true
		}
	}
	return library.Entry{}, false
}

// included returns the library's headers that have been included before the current token.
func (p *parser) included() library.HeaderSet {
	for len(p.includes) > 0 && p.includes[0].position <= p.position {
		p.headers, p.includes = p.includes[0].headers, p.includes[1:]
	}
	return p.headers
}

// librarySymbol returns what the included headers declare a name to be, or nil.
func (p *parser) librarySymbol(name string) *Symbol {
	if symbol := p.library.symbols[name]; symbol != nil {
		return symbol
	}
	if name == "__builtin_va_list" {
		return &Symbol{Name: name, Class: TypeName, Type: derived(Pointer, basic(Void)), Token: -1}
	}
	entry, ok := visibleEntry(name, p.included(), p.extended, false)
	if !ok {
		return nil
	}
	symbol := &Symbol{Name: name, Token: -1, End: len(p.program.Tokens), defined: true, static: true}
	switch entry.Kind {
	case library.Constant:
		symbol.Class, symbol.Type = Enumerator, basic(Int)
		symbol.value = p.library.parser(entry.Text).expression().value
	case library.Typedef:
		symbol.Class, symbol.Type = TypeName, p.library.typeOf(entry.Text)
	default:
		symbol.Type, symbol.linked = p.library.typeOf(entry.Text), true
		if symbol.Type.Kind == Function {
			symbol.Class = FunctionName
		}
	}
	p.library.symbols[name] = symbol
	return symbol
}

// libraryTypes holds the library's entries that one program has used, read from their text in the table.
type libraryTypes struct {
	symbols map[string]*Symbol
}

func (l libraryTypes) parser(text string) *parser {
	tokens := Lex(text)
	p := fragmentParser(tokens[:len(tokens)-1])
	p.library, p.inLibrary = l, true
	return p
}

// sharedTypes holds the library's types by their text, for all programs. Those with a struct in them are not here,
// since each program counts the uses of its members.
var sharedTypes sync.Map

func (l libraryTypes) typeOf(text string) *Type {
	if typ, ok := sharedTypes.Load(text); ok {
		return typ.(*Type)
	}
	typ := l.parser(text).typeName()
	if !strings.Contains(text, "struct") && !strings.Contains(text, "union") {
		sharedTypes.Store(text, typ)
	}
	return typ
}

// libraryTag returns the library's struct or union of that tag, if it is visible, or nil.
func (p *parser) libraryTag(keyword Kind, tag string) *Symbol {
	name := keyword.Spelling() + " " + tag
	if symbol := p.library.symbols[name]; symbol != nil {
		return symbol
	}
	entries := library.Lookup(name)
	if _, visible := visibleEntry(name, p.included(), p.extended, false); !visible && !p.inLibrary {
		return nil
	}
	symbol := &Symbol{Name: name, Class: TagName, Token: -1, Type: &Type{Kind: Struct, Record: &Record{union: keyword == KwUnion}}}
	p.library.symbols[name] = symbol
	if len(entries) > 0 {
		p.library.parser(entries[0].Text).members(symbol.Type.Record)
	}
	return symbol
}

// gccBuiltins are the functions outside <math.h> whose types gcc knows without a header.
var gccBuiltins = strings.Fields(`printf fprintf sprintf snprintf scanf fscanf sscanf fwrite
	malloc calloc realloc free exit abort labs llabs
	strlen strcpy strncpy strcat strncat strncmp strchr strrchr strstr strspn strcspn strpbrk
	memcpy memmove memset memcmp memchr`)

// implicitType is the type that gcc gives to a function that is called without a declaration.
func (p *parser) implicitType(name string) *Type {
	if strings.HasPrefix(name, "__builtin_") {
		return derived(Function, basic(Invalid))
	}
	for _, entry := range library.Lookup(name) {
		standard := entry.Kind == library.Function && entry.Headers != library.HeaderSet{}
		if standard && (library.Home(name) == "math.h" || slices.Contains(gccBuiltins, name)) {
			return p.library.typeOf(entry.Text)
		}
	}
	return derived(Function, basic(Int))
}
