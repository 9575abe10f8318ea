package clang

import (
	"slices"
	"strings"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// builtinHomes are the headers with functions that clang knows without an #include.
var builtinHomes = []string{"stdio.h", "stdlib.h", "string.h", "strings.h", "math.h", "ctype.h", "alloca.h"}

// builtinFlags makes clang forget the library functions that it would see in a program where gcc sees none.
//
// Both compilers know sqrt without math.h, so -fno-builtin would go too far. But gcc knows it only in a call:
// to clang, a global `int exp;` is a redefinition, and an undeclared variable `round` is a function.
func builtinFlags(program string, dialect source.Dialect) []string {
	var included library.HeaderSet
	for _, include := range leadingIncludes(program) {
		set, _ := library.Header(include.header)
		included = included.Union(set)
	}
	var flags []string
	for at := range messages.Tokens(program) {
		name := program[at.Start:at.End]
		if !slices.Contains(builtinHomes, library.Home(name)) {
			continue
		}
		entry := library.Lookup(name)[0]
		declaredBy := entry.Headers
		if dialect.GNU() {
			declaredBy = entry.GNUHeaders
		}
		isCalled := strings.HasPrefix(strings.TrimLeft(program[at.End:], " \t\r\n"), "(")
		if entry.Kind == library.Function && declaredBy != (library.HeaderSet{}) && !declaredBy.Meets(included) && !isCalled {
			flags = append(flags, "-fno-builtin-"+name)
		}
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}
