package paste

import (
	"fmt"
	"strings"
	"testing"

	"cmend/internal/source"
)

func clean(text string) string {
	for _, cleaner := range Cleaners {
		text = source.Apply(text, cleaner.Edits(text))
	}
	return text
}

// expect also tries the text with each line break, and with a byte order mark.
func expect(t *testing.T, text, want string) {
	t.Helper()
	for _, mark := range []string{"", "\ufeff"} {
		for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
			saved := func(s string) string { return mark + strings.ReplaceAll(s, "\n", lineBreak) }
			if got := clean(saved(text)); got != saved(want) {
				t.Fatalf("%q:\n got %q\nwant %q", saved(text), got, saved(want))
			}
		}
	}
}

func expectKept(t *testing.T, text string) {
	t.Helper()
	expect(t, text, text)
}

const code = "#include <stdio.h>\n\nint main(void) {\n    /* one\n       two */\n    int a[] = {\n        1, 2,\n        3\n    };\n" +
	"    puts(\"a\");\n    return 0;\n}\n"

func TestLookAlikes(t *testing.T) {
	expect(t, "puts(“hi”); c = ‘y’;", `puts("hi"); c = 'y';`)
	expect(t, "puts(„hi“);", `puts("hi");`)
	expect(t, "puts(\"a”);\nputs(”b\");", "puts(\"a\");\nputs(\"b\");")
	expect(t, "a = b – c × d ÷ e; if (a ≤ b && a ≠ c) p→x;", "a = b - c * d / e; if (a <= b && a != c) p->x;")
	expect(t, "for (i = 9; i > 0; i–) a[i]—;", "for (i = 9; i > 0; i--) a[i]--;")
	expect(t, "f（a，b）；ｉｎｔ\u3000x\u037e", "f(a,b);int x;")
	expect(t, "\u00a0\u00a0in\u200bt\u202fx\u2060;", "  int x;")
	expect(t, "#deﬁne N 1\nﬂoat x;", "#define N 1\nfloat x;")
}

func TestStringsAndCommentsStay(t *testing.T) {
	expect(t, "puts(“Don’t – ever\u00a0say “no” twice”);", "puts(\"Don’t – ever\u00a0say “no” twice\");")
	expect(t, "puts(&quot;a &lt; b&quot;);", `puts("a &lt; b");`)
	expectKept(t, "puts(\"“a” – \\\" × &lt;\"); // “b” &amp;\n/* ≤\n```\n */ c = '–';")
	expectKept(t, "int caf\xe9; /* \x93 */")
}

func TestEntities(t *testing.T) {
	expect(t, "#include &lt;stdio.h&gt;\n&nbsp;if (a &amp;&amp; b &#62; &#x27;c&#39;) scanf(&ldquo;%d&rdquo;, &amp;n);",
		"#include <stdio.h>\n if (a && b > 'c') scanf(\"%d\", &n);")
	expectKept(t, "int amp, lt; p = &amp; q = &lt;")
	expectKept(t, "p = &alpha; q = &notes; r = &n; s = &;")
}

func TestFences(t *testing.T) {
	for _, around := range []string{
		"```c\n%s```\n", "```\n%s```", "~~~ C\n%s~~~\n", "  ````cpp \n%s  ````\n", "```c\n%s", "%s```\n",
		"Here's the program:\n\n```c\n%s```\n\nIt prints \"a\". Run it so:\n```sh\n$ gcc a.c\n```\n",
	} {
		expect(t, fmt.Sprintf(around, code), code)
	}
	expect(t, "```int x;\nint y;```", "int x;\nint y;")
	expect(t, "First:\n```c\nint x;\n```\nThen:\n```c\nint y;\n```\n", "int x;\nint y;\n")
	expect(t, "int x; // mine\n```c\nint y;\n```\n", "int x; // mine\nint y;\n")
	expectKept(t, "```\nno code at all\n```\n")
}

func numberedAs(format string, first int, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&out, format+"%s", first, line)
		first++
	}
	return out.String()
}

func TestLineNumbers(t *testing.T) {
	for _, format := range []string{
		"%d ", "%2d ", "%02d  ", "%-4d", "%d. ", "%d.\t", "%d: ", "%d) ", "(%d) ", "[%d] ", "%6d\t", "%3d | ", "%d │ ", "%d→",
		"Line %d: ", "%d\u00a0\u00a0", "%d\n",
	} {
		expect(t, numberedAs(format, 1, code), code)
		expect(t, numberedAs(format, 95, code), code)
	}
	expect(t, "1int x;\n2  int y;\n", "int x;\n  int y;\n")
	expect(t, "1\n2\n3\nint x;\nint y;\nint z;\n", "int x;\nint y;\nint z;\n")
	expect(t, "1 int x;\n\n2 int y;\n", "int x;\n\nint y;\n")
	expect(t, "int w;\n2 int x;\n3 int y;\n4 int z = 1 +\n  1;\n5 int v;\n", "int w;\nint x;\nint y;\nint z = 1 +\n  1;\nint v;\n")
	expect(t, "```c\n1 puts(“a”);\n2 a &lt; b;\n```\n", "puts(\"a\");\na < b;\n")
}

func TestNumbersThatAreCodeStay(t *testing.T) {
	expectKept(t, code)
	expectKept(t, "int a[] = {\n1,\n2,\n3,\n4,\n5,\n6,\n7\n};\n")
	expectKept(t, "/*\n1. read\n2. add\n3. print\n4. stop\n*/\n")
	expectKept(t, "5\n"+code)
}

func FuzzCleaners(f *testing.F) {
	f.Add("```c\n1 puts(“a”);\r\n2 a &lt; b–;\n```")
	f.Fuzz(func(t *testing.T, text string) {
		for _, cleaner := range Cleaners {
			end := 0
			for _, e := range cleaner.Edits(text) {
				if e.Start < end || e.End <= e.Start || e.End > len(text) {
					t.Fatalf("%s gives %v, which is out of order or empty", cleaner.Action, e)
				}
				end = e.End
			}
		}
	})
}
