package clang

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// site is a message with the text around it.
type site struct {
	messages.Message
	before, after string // of the message's Start; cut short, so that many messages stay cheap
	nested        func() map[int]bool
}

// stricter lists the warnings of clang's that are errors to gcc.
var stricter = []struct {
	group string // as in -Wgroup
	says  func(text string) bool
	when  func(site) bool // nil is always
}{
	{"gnu-folding-constant", re(`folding it to a constant|folded to constant`), gccWouldNotFold},
	{"implicit-int", re(`^type specifier missing`), precedes(`\(([^(){};]*,)?[\s*]*$`)},
	{"duplicate-decl-specifier", re(`^duplicate '(signed|unsigned|short|static|extern|auto|register|typedef)'`), nil},
	{"excess-initializers", re(`^excess elements in char array`), nil},
	{"zero-length-array", re(`^zero size arrays`), follows(`^\{`)},
	{"unicode-whitespace", re(`^treating Unicode character as whitespace`), nil},
	{"gnu-empty-struct", re(`^flexible array member .* in otherwise empty`), nil},
	{"c23-extensions", re(`in 'for' loop is a C23 extension`), nil},
	{"comment", re(`^// comments are not allowed`), nil},
	{"gcc-compat", re(`^GCC does not allow variable declarations in for loop`), nil},
}

// laxer lists the errors of clang's in code that gcc accepts.
var laxer = []struct {
	says func(text string) bool
	when func(site) bool // nil is always
	what string
}{
	// A main inside another function is no extension, but a brace in the wrong place.
	{re(`^function definition is not allowed here`), not(precedes(`\bmain\s*\([^()]*\)\s*$`)),
		"a function that is defined inside another function"},
	{re(`^conflicting types for`), voidAfterCall, "a `void` function that is called before it is declared"},
	{re(`^character too large for enclosing`), nil, "a character constant that takes more than one byte"},
	{re(`^a parameter list without types is only allowed`), nil, "a prototype whose parameters have no types"},
	{re(`^argument may not have 'void' type`), follows(`^[^{;]*;`), "a prototype with a `void` parameter"},
	{re(`^fields must have a constant size`), inLocalStruct, "a variable-length array inside a struct"},
	{re(`^integer literal is too large to be represented in any`), nil, "a number that is too large for any integer type"},
	{re(`^(hex|octal) escape sequence out of range`), nil, "an escape sequence that is too large for a character"},
	{re(`^initializer element is not a compile-time constant`), callsOnlyMath,
		"a call of a mathematical function in the value of a global or static variable"},
	{re(`^'.*' file not found`), isLinuxHeader, "a Linux header that cmend does not have"},
}

// warningFlags silences every warning but those that stricter reads. Unlike -w, -Wno-everything also silences
// what clang makes an error and gcc 12 a warning.
func warningFlags() []string {
	flags := []string{"-Wno-everything"}
	for _, difference := range stricter {
		flags = append(flags, "-W"+difference.group)
	}
	return flags
}

// AsGCC returns what clang's messages about a program amount to for gcc, in the order of the text.
func AsGCC(found []messages.Message, program string) []source.Diagnostic {
	const reach = 400 // bytes
	nested := sync.OnceValue(func() map[int]bool { return nestedTokens(program) })
	var diagnostics []source.Diagnostic
	for _, m := range found {
		m.Text = strings.ReplaceAll(m.Text, MainAlias, "main")
		s := site{m, program[max(m.Start-reach, 0):m.Start], program[m.Start:min(m.Start+reach, len(program))], nested}
		if d, isError := s.judge(m.Diagnostic(program)); isError {
			diagnostics = append(diagnostics, d)
		}
		if len(diagnostics) == messages.MaxErrors {
			break
		}
	}
	messages.Sort(diagnostics)
	return diagnostics
}

func (s site) judge(d source.Diagnostic) (_ source.Diagnostic, isError bool) {
	if s.Warning {
		for _, difference := range stricter {
			if difference.says(s.Text) && (difference.when == nil || difference.when(s)) {
				return d, true
			}
		}
		return d, false
	}
	for _, difference := range laxer {
		if difference.says(s.Text) && (difference.when == nil || difference.when(s)) {
			d.Kind, d.Detail = source.ClangOnly, difference.what
			break
		}
	}
	return d, true
}

// re compiles a pattern on its first use, as `cmend fix --quick` should not wait for it.
func re(pattern string) func(text string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

func precedes(pattern string) func(site) bool {
	matches := re(pattern)
	return func(s site) bool { return matches(s.before) }
}

func follows(pattern string) func(site) bool {
	matches := re(pattern)
	return func(s site) bool { return matches(s.after) }
}

func not(test func(site) bool) func(site) bool {
	return func(s site) bool { return !test(s) }
}

var returnsVoid, isStatic = precedes(`\bvoid\s+$`), precedes(`\bstatic\s+void\s+$`)

func voidAfterCall(s site) bool {
	return slices.Contains(s.Notes, "previous implicit declaration is here") && returnsVoid(s) && !isStatic(s)
}

var hasFloat, inStruct = follows(`^[^;\n]*\d(\.|[eE]\d)`), precedes(`\b(struct|union)\b[^{};()]*\{[^{}]*$`)

// gccWouldNotFold holds for a const variable that is used as a constant. It does not for (int)(1e5 + 5), nor
// where gcc needs no constant.
func gccWouldNotFold(s site) bool {
	isLocalMember := strings.HasPrefix(s.Text, "variable length array") && inLocalStruct(s)
	return !hasFloat(s) && !isLocalMember
}

func inLocalStruct(s site) bool {
	return inStruct(s) && s.nested()[s.Start]
}

// nestedTokens returns the offsets of the tokens that are inside two braces or more.
func nestedTokens(program string) map[int]bool {
	nested, depth := map[int]bool{}, 0
	for at := range messages.Tokens(program) {
		switch {
		case program[at.Start] == '{':
			depth++
		case program[at.Start] == '}':
			depth--
		case depth >= 2:
			nested[at.Start] = true
		}
	}
	return nested
}

// callsOnlyMath says whether an initializer calls math.h's functions, on numbers and what look like macros.
func callsOnlyMath(s site) bool {
	calls, depth := false, 0
	for at := range messages.Tokens(s.after) {
		switch token := s.after[at.Start:at.End]; {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case token == ";" || token == "," && depth <= 0:
			return calls
		case library.Home(token) == "math.h" || token == "abs":
			calls = true
		case 'a' <= token[0] && token[0] <= 'z' && token != "int" && token != "double":
			return false
		}
	}
	return calls
}

func isLinuxHeader(s site) bool {
	_, exists := library.Header(strings.TrimSuffix(s.Text[1:], "' file not found"))
	return exists
}
