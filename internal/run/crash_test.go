package run_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cmend/internal/run"
)

// lineWith returns the line that has a mark.
func lineWith(code, mark string) int {
	before, _, found := strings.Cut(code, mark)
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

// program makes a program of statements for main, with " | " for a line's end. What stands before a ¶ comes before main.
func program(text string) string {
	outside, inside, ok := strings.Cut(text, "¶")
	if !ok {
		outside, inside = "", text
	}
	return includes + strings.ReplaceAll(outside+" | int main() { printf(\"so far\"); | "+inside+" | }", " | ", "\n") + "\n"
}

// Each program stops at the line with /*!*/.
var crashes = []struct {
	kind               run.CrashKind
	code, says, values string
}{
	{run.EndlessLoop, "for (;;) /*!*/ | ;", "never ends", "steps=2000000"},
	{run.EndlessLoop, "int f(int n) { | while (n) n--; | return n; }¶int i = 0; | while (i < 3) { /*!*/ | for (int j = 0; j < 9; j++) | f(j); | }", "never", ""},
	{run.EndlessLoop, "for (int i = 0; i < 3; i++) | do { /*!*/ | i = 1; | } while (i);", "never", ""},
	{run.EndlessLoop, "again: ; | goto again; /*!*/", "never", ""},
	{run.EndlessLoop, "int n = 1; | while (n) /*!*/ | scanf(\"%d\", &n);", "the input has ended", ""},
	{run.EndlessLoop, "while (1) /*!*/ | sleep(100);", "never", ""},
	{run.EndlessLoop, "char big[50000000];¶while (1) /*!*/ | memset(big, 1, sizeof big);", "never", ""},
	{run.EndlessLoop, "while (1) /*!*/ | fprintf(stderr, \"%s\", \"again and again\");", "never", ""},
	{run.Recursion, "int f(int n) { | printf(\"\"); | return f(n + 1) + 1; /*!*/ | }¶f(0);", "calls were open", ""},
	{run.Recursion, "void f(int n) { | printf(\"%99d\", n); | f(n + 1); /*!*/ | }¶f(0);", "calls were open", ""},
	{run.Recursion, "int f(int n) { | int a[999]; | for (int i = 0; i < 9; i++) a[i] = n; | return f(n); /*!*/ | }¶f(0);", "calls were open", ""},
	{run.Recursion, "int f(int n) { | return n < 2 ? 1 : f(n - 1) + f(n - 2); /*!*/ | }¶f(90);", "still going", ""},
	{run.StackOverflow, "int n = 1; | int big[9000000]; /*!*/ | big[n] = 0;", "`big` takes 34 MiB", "bytes=36000000"},
	{run.StackOverflow, "int n = -3; | int a[n]; /*!*/", "cannot have -3 elements", "size=-3"},
	{run.StackOverflow, "int n = 5000000; | int a[n]; /*!*/", "5,000,000 elements", "size=5000000"},
	{run.OutputFlood, "while (1) { /*!*/ | for (int i = 0; i < 9; i++) | printf(\"%50d\", i); | }", "on line 9", "bytes=65536 printing_line=9"},
	{run.OutputFlood, "printf(\"%2000000000d\", 1); /*!*/", "65,536 bytes", ""},
	{run.OutOfMemory, "while (1) | malloc(1 << 20); /*!*/", "asks for 1 MiB", ""},
	{run.OutOfMemory, "int small[5]; | long huge[100000][100000]; /*!*/¶huge[1][1] = 1;", "`huge` takes 76,294 MiB", ""},
	{run.OutOfMemory, "FILE *f = fopen(\"f\", \"w\"); | fseek(f, 2000000000, SEEK_SET); | fputc(1, f); /*!*/", "a file larger", ""},
	{run.OutOfBounds, "int a[5]; | for (int i = 0; i <= 5; i++) | a[i] = i; /*!*/", "Index 5 is outside `a`, which has 5 elements: 0 to 4.", "index=5 size=5"},
	{run.OutOfBounds, "int g[3]; int f(int *p, int i) { | return p[i]; /*!*/ | }¶f(g, -1);", "Index -1 is outside `g`", "index=-1 size=3"},
	{run.OutOfBounds, "static int a[5]; int i = -2000000000; | a[i] = 1; /*!*/", "outside `a`", "index=-2000000000 size=5"},
	{run.OutOfBounds, "int m[3][4], j = 4; | m[0][j] = 1; /*!*/", "`m`, which has 4 elements in that dimension", "index=4 size=4"},
	{run.OutOfBounds, "int m[3][4], i = 3; | m[i][2] = 1; /*!*/", "`m`", "index=3 size=3"},
	{run.OutOfBounds, "struct { int a[2], b; } s; | s.a[2] = 1; /*!*/", "Index 2", "index=2 size=2"},
	{run.OutOfBounds, "int n = 2, a[n]; | a[n] = 1; /*!*/", "the array", "index=2 size=2"},
	{run.OutOfBounds, "struct { int x, y; } *p = malloc(24); | p[3].y = 1; /*!*/", "allocated on line 7", "index=3 size=3"},
	{run.OutOfBounds, "char s[3]; | strcpy(s, \"abc\"); /*!*/", "writes past the end of `s`, which has 3 bytes. A string needs room", "offset=3 bytes=3"},
	{run.OutOfBounds, "char s[2] = \"ab\"; | puts(s); /*!*/", "reads past the end of `s`", ""},
	{run.NullPointer, "struct { int a, b; } *p = NULL; | p->b = 1; /*!*/", "writes through a pointer that is NULL", ""},
	{run.NullPointer, "char *p = NULL; | return strlen(p); /*!*/", "reads through", ""},
	{run.NullPointer, "FILE *f = fopen(\"/etc/passwd\", \"r\"); | fgetc(f); /*!*/", "a file that is NULL", ""},
	{run.BadPointer, "int n = 0; | sscanf(\"1\", \"%d\", n); /*!*/", "`&`", "argument=1"},
	{run.BadPointer, "printf(\"%s\", 'a'); /*!*/", "needs a string", "value=97"},
	{run.BadPointer, "char *s = \"text\"; | s[0] = 'T'; /*!*/", "string in quotes", ""},
	{run.BadPointer, "int *p = malloc(4); | free(p); | return *p; /*!*/", "freed on line 8", "freed_line=8"},
	{run.BadPointer, "int *f() { int a[2]; return a; }¶int *p = f(); | return *p; /*!*/", "already returned", ""},
	{run.BadPointer, "int *p = (int *)0x7fff12345678abc0; | *p = 1; /*!*/", "nothing valid", ""},
	{run.BadPointer, "int (*f)(void) = NULL; | f(); /*!*/", "nothing valid", ""},
	{run.BadFree, "int *p = malloc(4); | free(p); | free(p); /*!*/", "already freed on line 8", ""},
	{run.BadFree, "int a[2]; | free(a); /*!*/", "did not come from", ""},
	{run.DivisionByZero, "int n = 0; | return 7 % n; /*!*/", "divides 7 by zero", "dividend=7 divisor=0"},
	{run.DivisionByZero, "return 7 / 0; /*!*/", "by zero", ""},
	{run.DivisionByZero, "int n = -2147483647 - 1, m = -1; | return n / m; /*!*/", "does not fit", "dividend=-2147483648 divisor=-1"},
	{run.Aborted, "int n = 0; | assert(n > 0); /*!*/", "`n > 0` is false", ""},
	{run.Unsupported, "if (0) __asm__(\"nop\"); | fork(); /*!*/", "`fork`", ""},
}

func TestCrashes(t *testing.T) {
	for i, c := range crashes {
		t.Run(fmt.Sprint(c.kind, i), func(t *testing.T) {
			t.Parallel()
			code := program(c.code)
			got := runOnce(t, build(t, code, run.BuildOptions{}), "", run.Options{Fuel: 2_000_000, Output: 64 << 10})
			if got.Crash == nil {
				t.Fatalf("%s\ndid not crash", code)
			}
			var values []string
			for _, v := range got.Crash.Values {
				values = append(values, fmt.Sprintf("%s=%d", v.Name, v.Value))
			}
			if got.Crash.Kind != c.kind || got.Crash.Line != lineWith(code, "/*!*/") || !strings.Contains(got.Crash.Sentence, c.says) ||
				c.values != "" && !slices.Equal(values, strings.Fields(c.values)) || got.Exit <= 128 {
				t.Errorf("%s\ngot %+v, exit code %d", c.code, *got.Crash, got.Exit)
			}
			// Variables that do not fit stop the program before it starts.
			if !strings.HasPrefix(got.Stdout, "so far") && !strings.Contains(c.says, "takes") {
				t.Errorf("the output is %.20q", got.Stdout)
			}
		})
	}
}
