// Package library knows the names of the C library as gcc sees them on x86-64 Linux, so that the quick
// checker parses no header at run time. docs/compiler.md says where its tables come from.
package library

//go:generate go run ./generate

// Kind says what a name stands for.
type Kind uint8

// The kinds of name.
const (
	Function Kind = iota
	Variable
	Typedef
	Tag
	Constant
	Macro
)

// kindLetters spells each Kind in the table.
const kindLetters = "fvtscm"

// Entry is one meaning of a name.
type Entry struct {
	// Name is "struct tm" for a Tag.
	Name string
	Kind Kind
	// Text is C source, with every typedef resolved.
	//
	//	Function, Variable, Typedef  a type name: "int (const char *, ...)"
	//	Tag                          the members: "{ int quot; int rem; }"
	//	Constant                     the enumerator's value: "1"
	//	Macro                        what follows the name in its #define: " (-1)" or "(x) ((void)(x))"
	Text string
	// Headers declare the name under -std=c99, directly or through their own includes.
	Headers HeaderSet
	// GNUHeaders do so under -std=gnu99.
	GNUHeaders HeaderSet
}

// Lookup returns the meanings of a name, or nil. The caller must not change them.
func Lookup(name string) []Entry {
	return names().byName[name]
}

// All returns every entry, sorted by name. The caller must not change them.
func All() []Entry {
	return names().all
}

// Home returns the header that a student should include for a name, or "".
func Home(name string) string {
	return names().homes[name]
}

// Links says whether gcc -lm would find the symbol on Linux, with or without a header.
func Links(name string) bool {
	return symbols()[name]
}
