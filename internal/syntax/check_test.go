package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// expectErrors compares the kind and the line of every error.
func expectErrors(t *testing.T, code, want string) {
	t.Helper()
	var got []string
	for _, e := range syntax.Check(code, source.Dialect{}).Errors {
		got = append(got, fmt.Sprint(e.Kind, "@", source.NewLines(code).LineOf(e.Start)))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%q: got %v, want %s", code, got, want)
	}
}

func TestEachMistakeIsReportedOnce(t *testing.T) {
	expectErrors(t, "int main() {\nint a = 1\nint b = a\nreturn b;\n}", "expected@2 expected@3")
	expectErrors(t, "int main() {\nx = 1;\nx = 2;\n}\nint f() { return x; }", "undeclared@2 undeclared@5")
	expectErrors(t, "int main() {\nint a b, c;\nreturn a + b + c;\n}", "expected@2")
	expectErrors(t, "int main() {\nif (1 > ) { y = 1; }\n}", "expected-expression@2 undeclared@2")
	expectErrors(t, "int main() {\nint i;\nfor (i = 0, i < 3, i++) {\nbreak;\n}\n}", "expected@3")
	expectErrors(t, "int main() {\nstring s;\ns = s + 1;\nreturn s.x;\n}", "unknown-type@2")
	expectErrors(t, "int f(int a, b) { return a; }\nint main() { return f(1, 2) % 1.5; }", "expected-type@1 bad-operands@2")
	expectErrors(t, "int main() {\n}\nputs(\"a\");\nputs(\"b\");\nreturn 0;\n}", "outside-function@3 unopened-brace@6")
	expectErrors(t, "int main() {\nputs(\"a);\nreturn z;\n}", "unclosed-string@2 undeclared@3")
	expectErrors(t, "int main() {\nif (1) {\nreturn 0;\n}", "unclosed-brace@1")
	expectErrors(t, "int main() { pritnf(\"a\");\nreturn 0 }", "expected@2") // linking comes after compiling
}

func TestFacts(t *testing.T) {
	program := syntax.Check("int n; int f(int a) { int g(void) { return n; } for (;; a++) b = h(a); }", source.Dialect{})
	last := func(text string) int { return program.TokenAt(strings.LastIndex(program.Text, text)) }
	for _, c := range []struct {
		text    string
		role    syntax.Role
		context syntax.Context
	}{
		{"a)", syntax.Refers, syntax.InArguments},
		{"a++", syntax.Refers, syntax.InForStep},
		{"b", syntax.Unknown, syntax.InStatement},
		{"h", syntax.UnknownCallee, syntax.InStatement},
		{"g", syntax.Declares, syntax.InDeclaration},
	} {
		if fact := program.Facts[last(c.text)]; fact.Role != c.role || fact.Context != c.context {
			t.Errorf("%s: got %+v", c.text, fact)
		}
	}
	for text, want := range map[string]string{"return": "g", "g(": "f", "for": "f", "f(": ""} {
		name := ""
		if body, ok := program.BodyAround(last(text)); ok {
			name = program.Tokens[body.First+1].Text
		}
		if name != want {
			t.Errorf("%s is in %q, want %q", text, name, want)
		}
	}
}

func TestIncludes(t *testing.T) {
	got := syntax.Includes("#include <a.h>\n// #include <b.h>\n # include \"c/d.h\"\n#include e")
	if !slices.Equal(got, []string{"a.h", "c/d.h"}) {
		t.Errorf("got %q", got)
	}
}

var (
	splices = regexp.MustCompile(`\\[ \t]*(\r\n|\n|\r)`)
	blanks  = regexp.MustCompile(`^([ \t\r\n\f\v]|//[^\r\n]*|/\*(?s:.*?)\*/)*$`)
	// Trigraphs go before splices, as ??/ can end a line.
	trigraphs = strings.NewReplacer("??=", "#", "??/", `\`, "??'", "^", "??(", "[", "??)", "]", "??!", "|", "??<", "{", "??>", "}", "??-", "~")
)

// checkTokens asserts that the tokens, with only blanks and comments between them, are all of the text.
func checkTokens(t *testing.T, text string) {
	t.Helper()
	logical := func(text string) string { return splices.ReplaceAllString(trigraphs.Replace(text), "") }
	tokens, end := syntax.Lex(text), 0
	for i, token := range tokens {
		gap := logical(text[end:token.Start])
		if i == 0 {
			gap = strings.TrimPrefix(gap, "\ufeff")
		}
		if !blanks.MatchString(gap) || logical(text[token.Start:token.End]) != token.Text ||
			int(token.Index) != i || (token.Kind == syntax.EOF) != (i == len(tokens)-1) {
			t.Fatalf("%q: token %d is %+v", text, i, token)
		}
		end = token.End
	}
	if end != len(text) {
		t.Fatalf("%q: the tokens end at %d", text, end)
	}
}

// checkProgram asserts what callers count on, whatever the text.
func checkProgram(t *testing.T, text string, standard uint8) {
	t.Helper()
	dialect := source.Dialect{Standard: source.Standards[int(standard)%len(source.Standards)], Headers: courseHeaders}
	program := syntax.Check(text, dialect)
	for _, problem := range slices.Concat(program.Errors, program.Warnings) {
		if problem.Start < 0 || problem.Start > problem.End || problem.End > len(text) || problem.Token >= len(program.Tokens) {
			t.Fatalf("%q: %+v is outside the text", text, problem)
		}
	}
	if !slices.IsSortedFunc(program.Errors, func(a, b syntax.Problem) int { return a.Token - b.Token }) {
		t.Fatalf("%q: errors out of order", text)
	}
	if again := syntax.Check(text, dialect); !slices.Equal(again.Errors, program.Errors) || !slices.Equal(again.Warnings, program.Warnings) {
		t.Fatalf("%q: a second check differs", text)
	}
}

func allCases(t testing.TB) []testCase {
	return append(readCases(t, "*.cases"), readCases(t, "*.warnings")...)
}

// mangle cuts pieces out of a text and puts in pieces of another.
func mangle(random *rand.Rand, text, other string) string {
	for range 1 + random.IntN(3) {
		at, from := random.IntN(len(text)+1), random.IntN(len(other)+1)
		text = text[:at] + other[from:min(from+random.IntN(12), len(other))] + text[min(at+random.IntN(6), len(text)):]
	}
	return text
}

func TestMangledPrograms(t *testing.T) {
	random, cases := rand.New(rand.NewPCG(1, 2)), allCases(t)
	for range 4000 {
		text := mangle(random, cases[random.IntN(len(cases))].code, cases[random.IntN(len(cases))].code)
		checkTokens(t, text)
		checkProgram(t, text, uint8(random.Uint32()))
	}
}

func FuzzLexer(f *testing.F) {
	for _, c := range readCases(f, "text.cases") {
		f.Add(c.code)
	}
	f.Fuzz(checkTokens)
}

// FuzzPreprocessor puts its input in the places that only the preprocessor reads.
func FuzzPreprocessor(f *testing.F) {
	f.Add("(a, b, ...) a ## b #a __VA_ARGS__", "defined(M) + M(1, 2)", "M(M(x, y), M)(1)")
	f.Add(" M <stdio.h>", "__has_include(<a.h>) || __LINE__", "#include M")
	f.Fuzz(func(t *testing.T, definition, condition, use string) {
		checkProgram(t, "#define M"+definition+"\n#if "+condition+"\n#endif\n"+use, 1)
	})
}

func FuzzParser(f *testing.F) {
	for i, c := range allCases(f) {
		if i%5 == 0 {
			f.Add(c.code, uint8(1))
		}
	}
	f.Fuzz(checkProgram)
}
