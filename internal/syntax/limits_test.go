package syntax_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// repeat writes piece again and again up to size bytes, with a count in place of each ~.
func repeat(piece string, size int) string {
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(piece, "~", strconv.Itoa(i)), "^", strconv.Itoa(i-1)))
	}
	return text.String()
}

// shape is a program that can be made at any size: each part between a pair of @ is repeated.
// In those, ~ counts from 1 and ^ is one less.
type shape struct{ name, pattern string }

func (s shape) text(size int) string {
	parts := strings.Split(s.pattern, "@")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = repeat(parts[i], size/(len(parts)/2))
	}
	return strings.Join(parts, "")
}

var validShapes = []shape{
	{"statements", "int main(void) { int a = 0; @a += 2; @}"},
	{"functions", "@int f~(int a) { return a; }\n@"},
	{"nested functions", "void f(void) { @int g~(void) { return 1; }\n@}"},
	{"names", "void f(void) { int @a~, @z; }"},
	{"redeclarations", "@int f(int, char *);\n@"},
	{"parameters", "int f(@int a~, @int z) { return z; }"},
	{"arguments", "int f(int, ...); int main(void) { return f(@1, @1); }"},
	{"cases", "void f(int a) { switch (a) { @case ~: @; } }"},
	{"labels", "void f(void) { @a~: goto a~;\n@}"},
	{"else-ifs", "int f(int a) { @if (a == ~) return 1; else @return 0; }"},
	{"sum", "int f(int a) { return @a + @1; }"},
	{"conjunction", "int f(int a) { return @a < ~ && @1; }"},
	{"commas", "int f(int a) { return @a++, @1; }"},
	{"members in a row", "struct s { struct s *n; } *p; void f(void) { p@->n@ = 0; }"},
	{"string", `char *s = "@text \\ \101 @";`},
	{"strings", `char *s = @"a" @;`},
	{"format", `int printf(const char *, ...); void f(void) { printf("@%d @"@, 1@); }`},
	{"initializer", "int a[][2] = { @~, @};"},
	{"designators", "struct { @int a~; @} s = { @.a~ = 1,   @};"},
	{"enumerators", "enum { @e~, @};"},
	{"nested structs", "struct s0 { int a; }; @struct s~ { struct s^ a, b; };\n@"},
	{"doubling typedefs", "typedef int a0, b0; @typedef void (*a~)(a^, a^), (*b~)(b^, b^); a~ v~; b~ v~;\n@"},
	{"macros", "@#define M~ ~\nint a~ = M~;\n@"},
	{"macro parameters", "#define F(@p~, @z) @p~ @\n"},
	{"macro arguments", "#define F(...) {__VA_ARGS__}\nint a[] = F(@~, @);"},
	{"includes", "@#include <stdio.h>\n#include <termios.h>\n@"},
	{"conditionals", "@#if ~ > __LINE__\n#endif\n@"},
	{"comments", "@/* a */ // b\n@"},
	{"splices", "int a@\\\n@;"},
	{"warnings", "void f(int a) { int b; @if (a = b); a == 1; @}"},
	{"layout", "void f(int a) {\n@  if (a)\n    a++;\n    a--;\n@}"},
}

var brokenShapes = []shape{
	{"quotes", `@\" @`},
	{"apostrophes", `@'\@`},
	{"open includes", "@#include <a\n@"},
	{"open includes on a line", "@#include <@"},
	{"open comments", "@/* @"},
	{"open ifs", "@#if 1\n@"},
	{"open macro calls", "#define F(a) a\n@F(@"},
	{"closers", "@)]}@"},
	{"errors", "int main(void) {\n@a~ = b~ +;\n@}"},
	{"missing semicolons", "@int a~\n@"},
	{"missing commas", "int @a~ @;"},
	{"strays", "@printf(\"a\");\n@"},
	{"bytes", "@\xff\x00`@"},
}

// doubling defines macros up to M40, each twice the size of the last.
var doubling = repeat("#define M~ M^ M^\n", 780)

var excessiveShapes = []shape{
	{"parentheses", "int a = @(@"},
	{"braces", "void f(void) @{@"},
	{"initializer braces", "int a = @{@"},
	{"prefixes", "int a = @!@1;"},
	{"assignments", "void f(int a) { @a = @1; }"},
	{"ifs", "void f(int a) { @if (a) @; }"},
	{"pointers", "int @*@a;"},
	{"declarators", "int @(@"},
	{"parameter lists", "int f@(int @"},
	{"structs", "@struct { @"},
	{"typedefs", "typedef int t0; @typedef t^ *t~;\n@"},
	{"addresses", "int a0; @__typeof__(&a^) a~;\n@"},
	{"chained macros", "@#define M^ M~\n@M0"},
	{"doubling macros", "#define M0 1 +\n" + doubling + "int a = M40 1; @ @"},
	{"doubling nothing", "#define M0\n" + doubling + "M40 @ @"},
	{"doubling a string", "#define M0 \"@text@\"\n" + doubling + "char *s = M40;"},
	{"doubling arguments", "#define D(a) a a\n" + strings.Repeat("D(", 40) + ";" + strings.Repeat(")", 40) + "@ @"},
	{"doubling by pasting", "#define P(a) a##a\n#define D(a) P(a)\n" + strings.Repeat("D(", 40) + "a" + strings.Repeat(")", 40) + "@ @"},
	{"nested calls", "#define F(a) a\n@F(@1@)@"},
	{"a header in itself", "#include \"self.h\"\n@ @"},
}

var selfIncluding = source.Dialect{Headers: map[string]string{"self.h": "#include \"self.h\"\n#include \"self.h\"\n"}}

func TestLimitsAreAboveRealUse(t *testing.T) {
	for _, s := range validShapes {
		if errors := syntax.Check(s.text(50_000), source.Dialect{}).Errors; len(errors) > 0 && !isLinkError(errors[0]) {
			t.Errorf("%s: %v", s.name, errors[0])
		}
	}
	deep := "int a = " + strings.Repeat("(", 200) + "1" + strings.Repeat(")", 200) + ";"
	if !syntax.Links(deep, source.Dialect{}) {
		t.Error("200 parentheses are refused")
	}
}

func TestErrorsAreCapped(t *testing.T) {
	for _, s := range brokenShapes {
		if n := len(syntax.Check(s.text(20_000), source.Dialect{}).Errors); n == 0 || n > 102 {
			t.Errorf("%s: %d errors", s.name, n)
		}
	}
}

func TestGivesUpPastTheLimits(t *testing.T) {
	for _, s := range excessiveShapes {
		if program := syntax.Check(s.text(10_000), selfIncluding); !program.PastLimit() {
			t.Errorf("%s: got %v", s.name, program.Errors)
		}
	}
}

// BenchmarkShapes shows that time grows with size: the MB/s of each shape should be alike at both sizes.
func BenchmarkShapes(b *testing.B) {
	for _, s := range append(validShapes, brokenShapes...) {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(s.name, "/", size), func(b *testing.B) { benchmarkCheck(b, s.text(size)) })
		}
	}
}

func BenchmarkGivingUp(b *testing.B) {
	for _, s := range excessiveShapes {
		b.Run(s.name, func(b *testing.B) { benchmarkCheck(b, s.text(1_000_000)) })
	}
}

func benchmarkCheck(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		program := syntax.Check(text, selfIncluding)
		for i := range program.Tokens {
			program.BodyAround(i)
		}
	}
}

const typical = `#include <stdio.h>
#include <string.h>
#define MAX 100

/* Counts the words of a line. */
int count_words(const char *line) {
    int words = 0;
    for (int i = 0; i < strlen(line); i++) {
        if (line[i] != ' ' && (i == 0 || line[i - 1] == ' '))
            words++;
    }
    return words;
}

int main() {
    char line[MAX];
    int n, total = 0, most = 0;
    scanf("%d\n", &n);
    for (int i = 0; i < n; i++) {
        fgets(line, MAX, stdin);
        int words = count_words(line);
        total += words;
        if (words > most) {
            most = words;
        }
    }
    printf("%d %.2f\n", most, (float)total / n);
    return 0;
}
`

func BenchmarkCheck(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		syntax.Check(typical, source.Dialect{})
	}
}

func BenchmarkLex(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		syntax.Lex(typical)
	}
}
