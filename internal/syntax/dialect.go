package syntax

import (
	"strconv"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// lexis is what differs between the standards in how text becomes tokens. Its zero value is C99's.
type lexis struct {
	gnu     bool // no trigraphs; asm and typeof are keywords
	c89     bool // restrict is a name, and so is inline without gnu
	unicode bool // u"..." and U"..." are literals
}

func lexisOf(dialect source.Dialect) lexis {
	year := dialect.Year()
	return lexis{gnu: dialect.GNU(), c89: year == "89", unicode: year != "89" && (year != "99" || dialect.GNU())}
}

// wordKind corrects the kind that a word has in C99.
func (l lexis) wordKind(word string, kind Kind) Kind {
	switch {
	case l.gnu && word == "asm":
		return KwAsm
	case l.gnu && word == "typeof":
		return KwTypeof
	case l.c89 && (word == "restrict" || word == "inline" && !l.gnu):
		return Name
	}
	return kind
}

// isPrefix says whether a word belongs to the literal whose opening quote follows it.
func (l lexis) isPrefix(word string, quote byte) bool {
	return word == "L" || word == "u8" && quote == '"' || l.unicode && (word == "u" || word == "U")
}

// predefined holds gcc's own macros, each as what would follow its name in a #define.
var predefined = map[string]string{
	"__STDC__": " 1", "__STDC_HOSTED__": " 1", "__GNUC__": " 12", "__linux__": " 1", "__unix__": " 1", "__x86_64__": " 1",
	"__LINE__": " 1", "__COUNTER__": " 0", "__FILE__": ` "main.c"`, "__DATE__": ` "Jan  1 2000"`, "__TIME__": ` "00:00:00"`,
	"__func__": ` "function"`, "__FUNCTION__": ` "function"`, "__PRETTY_FUNCTION__": ` "function"`, "_Pragma": "(x)",
	"__INT_MAX__": " 2147483647", "__LONG_MAX__": " 9223372036854775807L", "__CHAR_BIT__": " 8", "__has_include": "(x) 0",
	// These are keywords to gcc. The result of an unknown built-in function has a type that fits everywhere.
	"__real__": "", "__imag__": "", "__auto_type": " __typeof__(__builtin_any())",
}

var standardVersions = map[string]string{"99": " 199901L", "11": " 201112L", "17": " 201710L"}

// builtinMacro returns the definition of a macro that depends on the compiler or the standard, and not on the library's table.
func (pp *preprocessor) builtinMacro(name string) (definition string, ok bool) {
	switch {
	case name == "__STDC_VERSION__":
		definition, ok = standardVersions[pp.program.Dialect.Year()]
	case name == "static_assert":
		header, _ := library.Header("assert.h")
		year := pp.program.Dialect.Year()
		return " _Static_assert", pp.headers.Meets(header) && year != "89" && year != "99"
	case name[0] == '_':
		definition, ok = predefined[name]
	}
	return definition, ok
}

// refresh gives __LINE__ and __COUNTER__ their value for one use.
func (pp *preprocessor) refresh(m *macro, name *Token) {
	switch {
	case m.symbol.Token >= 0:
	case name.Text == "__COUNTER__":
		m.body[0].Text = strconv.Itoa(m.symbol.Uses)
	case name.Text == "__LINE__":
		if pp.lines == nil {
			pp.lines = new(source.NewLines(pp.program.Text))
		}
		m.body[0].Text = strconv.Itoa(pp.lines.LineOf(pp.program.Tokens[name.Index].Start))
	}
}

// widensLibrary says whether a macro asks the library's headers for more than standard C.
func widensLibrary(name string) bool {
	switch name {
	case "_GNU_SOURCE", "_DEFAULT_SOURCE", "_BSD_SOURCE", "_XOPEN_SOURCE", "_POSIX_C_SOURCE", "_POSIX_SOURCE":
		return true
	}
	return false
}

// checkComments reports the // comments in front of tokens of the program. C89 has none, though gcc
// passes one that ends a directive.
func (pp *preprocessor) checkComments(tokens []Token) {
	if !pp.lexis.c89 || pp.lexis.gnu {
		return
	}
	program := pp.program
	for i := range tokens {
		token, at := &tokens[i], 0
		if token.expanded {
			return
		}
		if token.Index > 0 {
			at = program.Tokens[token.Index-1].End
			if program.Facts[token.Index-1].Context == InDirective {
				at = lineEnd(program.Text[:token.Start], at)
			}
		}
		for ; at < token.Start; at++ {
			if gap := program.Text[at:token.Start]; strings.HasPrefix(gap, "/*") {
				at += strings.Index(gap[2:], "*/") + 3
			} else if strings.HasPrefix(gap, "//") {
				problem := program.problem(NotInC89, token, "//")
				problem.Span = source.Span{Start: at, End: at + 2}
				program.addError(problem)
				break
			}
		}
	}
}
