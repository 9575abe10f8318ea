// Package oracletest holds the cases that every engine.Compiler must judge as gcc does on Linux.
package oracletest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cmend/internal/source"
)

// Compiler is engine.Compiler's Check.
type Compiler interface {
	Check(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error)
}

// Expect checks programs in one call. «Marks» stand around the span of each error, which must be of the
// given kind; a program without marks must pass.
func Expect(t *testing.T, compiler Compiler, dialect source.Dialect, kind source.Kind, marked ...string) {
	t.Helper()
	programs := make([]string, len(marked))
	for i, text := range marked {
		programs[i] = strings.NewReplacer("«", "", "»", "").Replace(text)
	}
	verdicts, err := compiler.Check(t.Context(), programs, dialect)
	if err != nil || len(verdicts) != len(programs) {
		t.Fatalf("got %d verdicts for %d programs: %v", len(verdicts), len(programs), err)
	}
	for i, verdict := range verdicts {
		var marks []source.Edit
		for _, d := range verdict {
			text := programs[i][d.Start:d.End]
			marks = append(marks, source.Edit{Span: d.Span, Text: "«" + text + "»"})
			if d.Kind != kind || kind == source.Undefined && d.Name != text || kind != source.Undefined && d.Detail == "" {
				t.Errorf("%q: got %+v, want a whole diagnostic of kind %q", marked[i], d, kind)
			}
		}
		if got := source.Apply(programs[i], slices.Compact(marks)); got != marked[i] {
			t.Errorf("got  %q\nwant %q\n%+v", got, marked[i], verdict)
		}
	}
}

// Accepted are programs that gcc 12 compiles and links as C99.
var Accepted = []string{
	"",
	"int part_of_a_program(void) { return 1; }",
	"#include <stdio.h>\nvoid main() { char s[9]; gets(s); }",
	"#include <stdlib.h>\n#include <time.h>\nint main() { system(\"\"); return clock() / CLOCKS_PER_SEC; }",
	"#include <setjmp.h>\n#include <signal.h>\njmp_buf b; int main() { signal(SIGINT, SIG_IGN); return setjmp(b); }",
	"#include <unistd.h>\n#include <sys/wait.h>\nint main() { int s; if (fork()) wait(&s); return WEXITSTATUS(s); }",
	"#include <math.h>\nint y1, j0; int main() { long double x = y1; return sqrt(x * x) + isnan(x); }",
	"main() { printf(\"%f\", sqrt(2)); return; }",
	"int main() { int *p = 5; char *q = p; return q; }",
	"int a; b, c; int main() { return 'ab'; }",
	"int asm, typeof, linux, unix; int main() {}",
	"\ufeff#include <stdio.h>\r\nint main() { return EOF; }\r\n",
}

// Run checks what any compiler and its linker must get right.
func Run(t *testing.T, compiler Compiler) {
	var c99 source.Dialect
	t.Run("accepted", func(t *testing.T) { Expect(t, compiler, c99, "", Accepted...) })
	t.Run("spans", func(t *testing.T) {
		Expect(t, compiler, c99, source.CompilerError,
			"int main() { «x» = 1;\n\treturn «y»; }",
			"int main() {\r\n\tchar *s = \"é→\"; return «count»;\r\n}",
			"int main() {\r\treturn «x»;\r}",
			"\ufeffint main() { return «x»; }",
			"#define USE missing + 1\nint main() { return «USE»; }",
			"#include <stdlib.h>\nint main() { return «EOF»; }",
			"int malloc_free;\ntypedef int div_t;\n«#include <stdlib.h>»\nint main() {}",
		)
	})
	t.Run("fatal errors", func(t *testing.T) {
		Expect(t, compiler, c99, source.CompilerError,
			"#include «<conio.h>»\n", "int a = «b»;", "#include «\"mine.h\"»\n", "int a;", "#include «<conio.h>»\n")
	})
	t.Run("linking", func(t *testing.T) {
		Expect(t, compiler, c99, source.Undefined,
			"// pritnf\nint main() { \"pritnf\"; «pritnf»(\"a\"); «getch»(); pritnf(\"b\"); }",
			"void later(void);\nint main() { «later»(); }",
			"extern int total;\nint main() { return «total»; }",
			"int unused() { «strrev»(0); }\nint main() {}",
		)
	})
	t.Run("standards", func(t *testing.T) {
		const pi = "#include <math.h>\ndouble pi = %s;"
		Expect(t, compiler, c99, source.CompilerError, fmt.Sprintf(pi, "«M_PI»"))
		Expect(t, compiler, source.Dialect{Standard: "gnu99"}, "", fmt.Sprintf(pi, "M_PI"))
		for _, standard := range source.Standards {
			Expect(t, compiler, source.Dialect{Standard: standard}, "", "#include <stdio.h>\n#include <stdlib.h>\nint main() { return EOF; }")
		}
		if _, err := compiler.Check(t.Context(), []string{""}, source.Dialect{Standard: "c++"}); err == nil {
			t.Error("an unknown standard was taken")
		}
	})
	t.Run("course headers", func(t *testing.T) {
		course := source.Dialect{Headers: map[string]string{
			"course.h":     "/* not get_float */\n#include \"lib/limits.h\"\nint get_int(void);\n",
			"lib/limits.h": "#define MOST 9\n",
			"../shared.h":  "extern int shared;\n",
			"broken.h":     "int x = y;\nint z = w;\n",
		}}
		Expect(t, compiler, course, source.Undefined,
			"#include <stdio.h>\n#include <course.h>\nint main() { return get_int() + MOST; }",
			"#include \"../shared.h\"\nint main() { return shared; }",
			"#include \"course.h\"\nint main() { return get_int() + «get_float»(); }",
		)
		Expect(t, compiler, course, source.CompilerError, "int a;\n«#include \"broken.h\"»\n")
	})
}
