package clang_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/clang"
	"cmend/internal/clang/messages"
	"cmend/internal/clang/oracletest"
	"cmend/internal/engine"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

var _ engine.Compiler = (*clang.Checker)(nil)

var (
	c99    source.Dialect
	shared = sync.OnceValues(func() (*sandbox.Sandbox, error) { return sandbox.New(context.Background(), sandbox.Options{}) })
)

func runner(t *testing.T) clang.Runner {
	t.Helper()
	box, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func alwaysLinks(string, source.Dialect) bool { return true }

func expect(t *testing.T, kind source.Kind, marked ...string) {
	t.Helper()
	oracletest.Expect(t, clang.New(runner(t), alwaysLinks), c99, kind, marked...)
}

// spy records the jobs of a runner, and may change them.
type spy struct {
	clang.Runner
	jobs   []clang.Job
	change func(*clang.Job)
}

func (s *spy) Run(ctx context.Context, job clang.Job) (clang.Result, error) {
	if s.change != nil {
		s.change(&job)
	}
	s.jobs = append(s.jobs, job)
	return s.Runner.Run(ctx, job)
}

func (s *spy) count(arg string) (n int) {
	for _, job := range s.jobs {
		if slices.Contains(job.Args, arg) {
			n++
		}
	}
	return n
}

func TestContract(t *testing.T) {
	oracletest.Run(t, clang.New(runner(t), nil))
}

func TestLooksLikeLinux(t *testing.T) {
	expect(t, "",
		"#include <limits.h>\n#include <stdint.h>\nchar ok[LONG_MAX == INT64_MAX && sizeof(void *) == 8 ? 1 : -1];",
		"float main(int a, int b) { return main(b, a); }",
		"int huge[100000][100000];",
		"#include <stdio.h>\nFILE copy; void f() { stdin = &copy; }",
		"#include <malloc.h>\nFILE *f;",
	)
}

func TestEveryHeaderCompilesWithTheOthers(t *testing.T) {
	var all strings.Builder
	for _, header := range append(library.HeaderNames(), "sys/socket.h", "arpa/inet.h", "sys/mman.h", "sys/ioctl.h") {
		fmt.Fprintf(&all, "#include <%s>\n", header)
	}
	for _, standard := range source.Standards {
		oracletest.Expect(t, clang.New(runner(t), alwaysLinks), source.Dialect{Standard: standard}, "", all.String())
	}
}

func TestLibraryNamesAreFreeWithoutTheirHeader(t *testing.T) {
	expect(t, source.CompilerError,
		"int exp, index[9]; int main() { return exp + index[0]; }",
		"int main() { return index(1); } int index(int i) { return i; }",
		"int main() { return «round»; }",
		"int main() { return sqrt(2) «%» 2; }",
	)
}

func TestWarningsThatGCCRejects(t *testing.T) {
	expect(t, source.CompilerError,
		"const int n = 5; int «a»[n];",
		"const int n = 5; struct s { int «a»[n]; };",
		"const int n = 5; void f() { struct s { int a[n]; } x; }",
		"int a[(int)(1e5 + 5)];",
		"int f(int a, «b») { return a; }",
		"int f(*«a») { return *a; }",
		"unsigned «unsigned» a; const const int b;",
		`char s[9] = {"a", «"b"»};`,
		"int a[] = «{»}, b[0];",
		"int«\u00a0»a;",
		"void f() { for (static int «i» = 0;;); }",
	)
	oracletest.Expect(t, clang.New(runner(t), alwaysLinks), source.Dialect{Standard: "c89"}, source.CompilerError,
		"void f() { for («int» i = 0;;); }", "int a; «/»/ no\n", "/* /* */")
}

func TestErrorsThatGCCAccepts(t *testing.T) {
	expect(t, source.ClangOnly,
		"int main() { int twice(int a) «{» return 2 * a; } return twice(1); }",
		"int main() { greet(); } void «greet»() {}",
		"char c = «'é'»;",
		"int f(«a», b);",
		"int f(void «x»);",
		"void f(int n) { struct s { int «a»[n]; } x; }",
		"long a = «99999999999999999999999»;",
		`char *s = "«\»x1234";`,
		"#include <math.h>\ndouble pi = «acos»(-1.0), e;",
		"#include «<termios.h>»\n",
	)
	// These have the same messages, and gcc rejects them too.
	expect(t, source.CompilerError,
		"int f() { int main() «{» return 0; } }",
		"int main() { half(); } float «half»() {}",
		"int main() { name(); } void *«name»() {}",
		"#include <math.h>\nint n; double root = «sqrt»(n);",
		"int n; struct s { int «a»[n]; };",
		"#include «<»stdio.h'>\n",
	)
}

func TestBatchSharesOneRunAndOneHeader(t *testing.T) {
	s := &spy{Runner: runner(t)}
	checker := clang.New(s, alwaysLinks)
	for range 2 {
		oracletest.Expect(t, checker, c99, source.CompilerError,
			"/* mine */\n#include <stdio.h>\n#include <stdlib.h>\nint a = EOF + RAND_MAX;",
			"#include<stdio.h> // input\nint a = EOF + «RAND_MAX»;",
			"#include <stdio.h>\n#include <stdio.h>\nint a = EOF;",
		)
	}
	if s.count("-emit-pch") != 1 || s.count("-include-pch") != 2 || len(s.jobs) != 3 {
		t.Errorf("%d runs, of which %d precompiled", len(s.jobs), s.count("-emit-pch"))
	}
}

func TestPrecompiledHeaderChangesNoVerdict(t *testing.T) {
	for _, program := range []string{
		"/*\n#include <stdio.h>\n*/ int a = «EOF»;",
		"// joined \\\n#include <stdio.h>\nint a = «EOF»;",
		"// joined ??/\n#include <stdio.h>\nint a = «EOF»;",
		"#if 0\n#include <stdio.h>\n#endif\nint a = «EOF»;",
		"#define _GNU_SOURCE\n#include <math.h>\ndouble a = M_PI;",
		"#include <assert.h>\n#define NDEBUG\n#include <assert.h>\nvoid f() { assert(unknown); }",
		"#include <stdio.h>\n#line 70 \"other.c\"\nint a = «b»;",
	} {
		expect(t, source.CompilerError, program)
	}
	own := source.Dialect{Headers: map[string]string{"stdio.h": "#define MINE 1\n"}}
	oracletest.Expect(t, clang.New(runner(t), alwaysLinks), own, source.CompilerError, "#include <stdio.h>\nint a = MINE + «EOF»;")
}

func TestPragmasStayInTheirProgram(t *testing.T) {
	expect(t, "", "#pragma GCC diagnostic error \"-Wunused-variable\"\n", "void f() { int unused; }", "#pragma clang __debug crash\n")
}

func TestLinksOnlyWhenInDoubt(t *testing.T) {
	s := &spy{Runner: runner(t)}
	checker := clang.New(s, func(program string, _ source.Dialect) bool { return !strings.Contains(program, "pritnf") })
	oracletest.Expect(t, checker, c99, source.Undefined, "int main() { puts(\"\"); }", "int main() { «pritnf»(); }", "int pritnf;")
	if s.count("wasm-ld") != 2 || s.count("-emit-llvm") != 0 {
		t.Errorf("linked %d times, and fell back %d times", s.count("wasm-ld"), s.count("-emit-llvm"))
	}
}

func TestLinksWhatWebAssemblyCannotHold(t *testing.T) {
	oracletest.Expect(t, clang.New(runner(t), nil), c99, source.Undefined,
		`extern int n; int main() { __asm__("movl %eax, %ebx"); puts(""); return «getch»() + «n»; }`)
}

func TestMessagesNameMain(t *testing.T) {
	verdicts, err := clang.New(runner(t), nil).Check(t.Context(), []string{"int main() {} int main() {}"}, c99)
	want := source.Diagnostic{Kind: source.CompilerError, Span: source.Span{Start: 18, End: 22}, Name: "main", Detail: "redefinition of 'main'"}
	if err != nil || !slices.Equal(verdicts[0], []source.Diagnostic{want}) {
		t.Errorf("got %+v, %v", verdicts, err)
	}
}

func TestErrorsAreCapped(t *testing.T) {
	verdicts, err := clang.New(runner(t), nil).Check(t.Context(), []string{strings.Repeat("#error no\n", 500)}, c99)
	if err != nil || len(verdicts[0]) != messages.MaxErrors {
		t.Errorf("got %d verdicts, %v", len(verdicts), err)
	}
}

func TestFailedRunIsNoVerdict(t *testing.T) {
	program := []string{"#include <stdio.h>\n"}
	for name, change := range map[string]func(*clang.Job){
		"unknown flag": func(job *clang.Job) { job.Args = append(job.Args, "-unknown") },
		"damaged header": func(job *clang.Job) {
			if slices.Contains(job.Args, "-include-pch") {
				job.Files["/precompiled.pch"] = []byte("damaged")
			}
		},
	} {
		if verdicts, err := clang.New(&spy{Runner: runner(t), change: change}, alwaysLinks).Check(t.Context(), program, c99); err == nil {
			t.Errorf("%s: got %v", name, verdicts)
		}
	}
	deep := []string{"int x = " + strings.Repeat("-~", 400_000) + "1;"}
	if _, err := clang.New(runner(t), nil).Check(t.Context(), deep, c99); !errors.Is(err, sandbox.ErrCrash) {
		t.Errorf("a crash: got %v", err)
	}
}

func TestConcurrentChecks(t *testing.T) {
	checker := clang.New(runner(t), alwaysLinks)
	for i := range 6 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			oracletest.Expect(t, checker, c99, source.CompilerError, fmt.Sprintf("#include <stdio.h>\nint a = EOF +%*s«b»;", i, ""))
		})
	}
}
