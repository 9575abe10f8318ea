package run_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cmend/internal/run"
	"cmend/internal/source"
)

func TestCoverageAndWrites(t *testing.T) {
	code := "\ufeff" + strings.ReplaceAll(`#include <stdio.h>
int half(int n)
{
	return 10 / n;
}
int main() {
	int unused;
	for (int i = 2; ; i--) {
		if (i == 1)
			continue;
		else if (i == 7)
			break;
		printf("%d", i); putchar(' ');
		half(i);
		puts("end");
	}
}`, "\n", "\r\n")
	program := build(t, code, run.BuildOptions{Coverage: true})
	got := runOnce(t, program, "", run.Options{})
	if want := []int{4, 8, 9, 10, 11, 12, 13, 14, 15}; !slices.Equal(program.Lines, want) {
		t.Errorf("the executable lines are %v, want %v", program.Lines, want)
	}
	if want := []int64{4: 2, 8: 2, 3, 1, 2, 0, 2, 2, 1, 0, 0}; !slices.Equal(got.Counts, want) {
		t.Errorf("the counts are %v, want %v", got.Counts, want)
	}
	want := "[{0 1 13 3} {1 2 13 20} {2 6 15 3} {6 7 13 3} {7 8 13 20}]"
	if fmt.Sprint(got.Writes) != want || got.LineOf(5) != 15 || got.LineOf(8) != 0 {
		t.Errorf("the writes are %v, want %v", got.Writes, want)
	}
}

func TestRunsLeaveNothingBehind(t *testing.T) {
	p := build(t, program(`extern int __cmend_variant; int global;¶int local[9], *heap = malloc(4);
		printf(" %d %d %d %d %d", global, local[8], *heap, fopen("f", "r") != NULL, rand() % 10);
		global = local[8] = *heap = 7; fopen("f", "w");
		while (__cmend_variant == 1) memset(malloc(1 << 20), 7, 1 << 20);
		return __cmend_variant;`), run.BuildOptions{})
	first := runOnce(t, p, "", run.Options{Variant: 2})
	if crash := runOnce(t, p, "", run.Options{Variant: 1, Memory: 8 << 20}).Crash; crash == nil || crash.Kind != run.OutOfMemory {
		t.Errorf("the second variant gave %+v", crash)
	}
	if again := runOnce(t, p, "", run.Options{Variant: 2}); first.Stdout != "so far 0 0 0 0 3" || first.Exit != 2 || !reflect.DeepEqual(first, again) {
		t.Errorf("got %+v, and then %+v", first, again)
	}
}

func TestTwoBuildsOfOneProgram(t *testing.T) {
	first, second := build(t, program(""), run.BuildOptions{}), build(t, program(""), run.BuildOptions{})
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if got := runOnce(t, second, "", run.Options{}); got.Stdout != "so far" {
		t.Errorf("got %+v", got)
	}
}

// A program can forge a pointer, and wreck the runtime's data. That must cost it no more than its own run.
func TestWreckedRuntime(t *testing.T) {
	p := build(t, program(`extern int __cmend_variant;¶srand(__cmend_variant);
		int *forged = (int *)((20L << 32) + 28); /* the size in this header is a place, which is large */
		for (int i = 0; i < 2000; i++) forged[256 + rand() % 6000] = rand() >> rand() % 31;
		printf("%d %f", 1, 2.0); free(malloc(9));`), run.BuildOptions{Coverage: true})
	for variant := range 50 {
		got := runOnce(t, p, "", run.Options{Variant: variant, Output: 100})
		if len(got.Stdout) > 100 || slices.ContainsFunc(got.Writes, func(w run.Write) bool { return w.Start > w.End || w.End > len(got.Stdout) }) {
			t.Errorf("variant %d printed %d bytes, as %v", variant, len(got.Stdout), got.Writes)
		}
	}
}

func TestGoingJustOutsideAnArray(t *testing.T) {
	p := build(t, program(`int n, a[2]; char s[2]; | scanf("%d", &n); | for (int i = 0; i < n; i++) a[i] = i;
		printf(" %d %s", a[n - 1], strcpy(s, "long"));`), run.BuildOptions{})
	try := func(stdin, stdout string) run.Result {
		result, err := p.Test(t.Context(), run.Test{Stdin: stdin, Stdout: stdout}, run.Exact, run.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	if r := try("4", "so far 3 long"); !r.Passed || len(r.Notes) != 1 || r.Notes[0].Kind != run.Tolerated || r.Notes[0].Line != 9 {
		t.Errorf("with the right output: %+v", r)
	}
	for stdin, stdout := range map[string]string{"4": "so far 4 long", "9999": "so far 9998 long"} {
		if r := try(stdin, stdout); r.Passed || r.Crash == nil || r.Crash.Line != 9 || r.Stdout != "so far" {
			t.Errorf("with %s: %+v", stdin, r)
		}
	}
}

func TestNotes(t *testing.T) {
	for code, want := range map[string]run.Note{
		"int sum; | sum += 2; /*!*/":                               {Kind: run.Unset, Sentence: "`sum` is read before"},
		"{ int i = 0; } int i; | return i > 1; /*!*/":              {Kind: run.Unset, Sentence: "`i` is read before"},
		"int f(int n) { | if (n) return 1; | } /*!*/¶return f(0);": {Kind: run.Unset, Sentence: "without `return`"},
		`printf("%s %d", "", 1.5); /*!*/`:                          {Kind: run.Format, Sentence: "Value 2"},
		`printf("%d"); /*!*/`:                                      {Kind: run.Format, Sentence: "more values"},
		"srand(time(NULL)); /*!*/":                                 {Kind: run.Sandbox, Sentence: "clock"},
		`system("ls"); /*!*/`:                                      {Kind: run.Sandbox, Sentence: "`system`"},
		`fopen("/etc/passwd", "r"); /*!*/`:                         {Kind: run.Sandbox, Sentence: "starts empty"},
		"long double x = 1; | x /= 3; /*!*/":                       {Kind: run.Sandbox, Sentence: "`long double`"},
		`int f(int n) { return n; } void g() {}¶int i = 0; g(); printf("%d %d %d", f(1), f(2), i++);`: {},
	} {
		code = program(code)
		notes := runOnce(t, build(t, code, run.BuildOptions{Coverage: true}), "", run.Options{}).Notes
		if want.Kind == "" && len(notes) == 0 {
			continue
		}
		if len(notes) != 1 || notes[0].Kind != want.Kind || notes[0].Line != lineWith(code, "/*!*/") || !strings.Contains(notes[0].Sentence, want.Sentence) {
			t.Errorf("%s\ngot %+v", code, notes)
		}
	}
}

func TestGarbage(t *testing.T) {
	p := build(t, program(`int n, a[2], *p = malloc(4); printf(" %d %d %d", n != 0, a[1] != 0, *p != 0);`), run.BuildOptions{})
	for garbage, want := range map[bool]string{false: "so far 0 0 0", true: "so far 1 1 1"} {
		if got := runOnce(t, p, "", run.Options{Garbage: garbage}).Stdout; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInteractive(t *testing.T) {
	p := build(t, program(`int n; while (scanf("%d", &n) == 1 && n) printf(" %d", n);`), run.BuildOptions{})
	if got := runOnce(t, p, "1\n", run.Options{Interactive: true}); !got.Waiting || got.Crash != nil || got.Stdout != "so far 1" {
		t.Errorf("got %+v", got)
	}
	if got := runOnce(t, p, "1\n0\nrest", run.Options{Interactive: true}); got.Waiting || got.Consumed != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestCourseHeader(t *testing.T) {
	dialect := source.Dialect{Headers: map[string]string{"course.h": "static int share(int n) {\nreturn 9 / n;\n}\n"}}
	p := build(t, "#include \"course.h\"\nint main() {\nshare(1);\nshare(0);\n}", run.BuildOptions{Dialect: dialect, Coverage: true})
	if got := runOnce(t, p, "", run.Options{}); got.Crash == nil || got.Crash.Line != 4 || !slices.Equal(p.Lines, []int{3, 4}) {
		t.Errorf("got %+v, with the lines %v", got.Crash, p.Lines)
	}
}

func TestBuildErrors(t *testing.T) {
	for code, want := range map[string]string{
		"int main() {\nreturn x;\n}":                    "line 2: the program does not compile: use of undeclared identifier 'x'",
		"int f() { return 0; }":                         "the program has no `main`",
		"int main() {\npritnf(1);\n}":                   "line 2: `pritnf` is not defined",
		"\nextern int n;\nint main() { return n; }":     "line 2: `n` is not defined",
		"__int128 f(__int128 n) { return n; } main(){}": "the sandbox cannot run this program",
	} {
		_, err := builder.Build(t.Context(), code, run.BuildOptions{})
		if _, ok := errors.AsType[*run.BuildError](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", code, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	p := build(t, program("for (;;);"), run.BuildOptions{})
	if _, err := p.Run(t.Context(), strings.Repeat("x", run.MaxInput+1), run.Options{}); !errors.Is(err, run.ErrInput) {
		t.Errorf("a huge input gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := p.Run(ctx, "", run.Options{Fuel: 1 << 60}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func TestJSON(t *testing.T) {
	result, _ := build(t, program("abort();"), run.BuildOptions{}).Test(t.Context(), run.Test{Stdout: "so\tfar"}, "", run.Options{})
	const want = `{"stdout":"so far","stderr":"","exit":134,` +
		`"crash":{"kind":"aborted","line":7,"sentence":"The program called ` + "`abort`" + `.","values":[]},"notes":[],"passed":false,` +
		`"difference":{"line":1,"column":3,"expected":"so→far","actual":"so·far","same":2}}`
	if got, _ := json.Marshal(result); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func BenchmarkBuild(b *testing.B) {
	code := program(strings.Repeat(`{ int n, a[9]; scanf("%d", &n); for (int i = 0; i < n; i++) if (i % 2 ? n : i) printf("%d", a[i] / n); }`, 50))
	for b.Loop() {
		_ = build(b, code, run.BuildOptions{}).Close()
	}
}

func BenchmarkRun(b *testing.B) {
	p := build(b, program(`int a, b; scanf("%d %d", &a, &b); printf("%d %.2f\n", a + b, 1.0 * a / b);`), run.BuildOptions{})
	b.ReportAllocs()
	for b.Loop() {
		runOnce(b, p, "3 4", run.Options{})
	}
}
