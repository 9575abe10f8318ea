package repair

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/model"
	"cmend/internal/model/weights"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func trained(t testing.TB) *model.Model {
	t.Helper()
	m, err := model.Load(weights.Edit)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func searched(t testing.TB, text string, compiler Compiler) Result {
	t.Helper()
	result, err := Search(t.Context(), syntax.Check(text, source.Dialect{}), propose.Network{Model: trained(t)}, nil, compiler, Full)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func program(body string) string {
	return "#include <stdio.h>\n\nint main(void) {\n    int n, total = 0;\n    scanf(\"%d\", &n);\n    " +
		strings.ReplaceAll(body, "\n", "\n    ") + "\n    printf(\"%d\\n\", total);\n    return 0;\n}\n"
}

// expectFix takes the middle of a program, and pairs of old and new text for what changes in the rest.
func expectFix(t *testing.T, broken, want string, elsewhere ...string) Result {
	t.Helper()
	result := searched(t, program(broken), nil)
	if result.Program.Text != strings.NewReplacer(elsewhere...).Replace(program(want)) || len(result.Errors) > 0 {
		t.Errorf("%s\ngives\n%s\nwith the errors %v", broken, result.Program.Text, result.Errors)
	}
	return result
}

func TestOneMistake(t *testing.T) {
	expectFix(t, "total = n + 1", "total = n + 1;")
	expectFix(t, "totl = n + 1;", "total = n + 1;")
	expectFix(t, "if (n =< 3) total++;", "if (n <= 3) total++;")
	expectFix(t, "if (n % 2 = 0) total++;", "if (n % 2 == 0) total++;")
	expectFix(t, "total = 2n;", "total = 2 * n;")
	expectFix(t, `printf("%d\n, n);`, `printf("%d\n", n);`)
	expectFix(t, `Printf("%d", n);`, `printf("%d", n);`)
	expectFix(t, "While (n > 0) n--;", "while (n > 0) n--;")
	expectFix(t, "while (n > 0) {\n    total += n;\n    n--;", "while (n > 0) {\n    total += n;\n    n--;\n}")
}

func TestTheWrongCase(t *testing.T) {
	expectFix(t, "int f = 1;\nwhile (f) BREAK;", "int f = 1;\nwhile (f) break;")
	expectFix(t, "FLOAT f = n;\ntotal = f;", "float f = n;\ntotal = f;")
	expectFix(t, "int f = getchar();\nif (f == eof) total++;", "int f = getchar();\nif (f == EOF) total++;")
	expectFix(t, "int *p = Null;\nif (p) total++;", "int *p = NULL;\nif (p) total++;")
	expectFix(t, "IF (n) total++;", "if (n) total++;")
	expectFix(t, "Time = n;\ntotal = Time;", "Time = n;\ntotal = Time;", "total = 0", "total = 0, Time")
}

func TestWhatRulesKnow(t *testing.T) {
	expectFix(t, "bool done = false;\nif (!done) total++;", "bool done = false;\nif (!done) total++;", "<stdio.h>", "<stdio.h>\n#include <stdbool.h>")
	expectFix(t, "total = INT_MAX;", "total = INT_MAX;", "<stdio.h>", "<stdio.h>\n#include <limits.h>")
	expectFix(t, "char name[9];\nname = \"Ann\";\nputs(name);", "char name[9];\nstrcpy(name, \"Ann\");\nputs(name);")
	expectFix(t, `puts("C:\Users\new");`, `puts("C:\\Users\\new");`)
	expectFix(t, "total = n**3;", "total = pow(n, 3);")
	late := "\ndouble half(int n) {\n    return n / 2.0;\n}\n"
	if got := searched(t, program("total = half(n);")+late, nil).Program.Text; !strings.Contains(got, "double half(int n);\nint main") {
		t.Errorf("a function below main gives\n%s", got)
	}
	if got := searched(t, program("total = M_PI * n;"), nil); len(got.Steps) > 0 || len(got.Alternatives) > 0 {
		t.Errorf("M_PI gives\n%s", got.Program.Text)
	}
}

func TestNoHalfFixAndNoLossIsSure(t *testing.T) {
	for _, text := range []string{
		program(`string s = "hi";`),
		"#define SQ (x) ((x) * (x))\n" + program(`printf("%d", SQ(3));`),
		"void swap(int &x, int &y) {\n    int t = x;\n    x = y;\n    y = t;\n}\n" + program("n++;"),
		program("switch (n) {\ncase 1: total++; break;\nelse: total--;\n}"),
		"struct settings {\n    int size = 10;\n};\n" + program("n++;"),
		program("float total = 2.5;"),
	} {
		if result := searched(t, text, nil); slices.ContainsFunc(result.Steps, func(s Step) bool { return s.Sure }) {
			t.Errorf("%s\nhas a sure step towards\n%s", text, result.Program.Text)
		}
	}
}

func TestOneMistakeManyTimes(t *testing.T) {
	result := expectFix(t, strings.Repeat("total += n\n", 30)+"n++;", strings.Repeat("total += n;\n", 30)+"n++;")
	if first := slices.IndexFunc(result.Steps, func(s Step) bool { return s.Repeats }); first != 1 {
		t.Errorf("step %d is the first to repeat", first)
	}
}

func TestAlternativesCompileAndDiffer(t *testing.T) {
	result := searched(t, program("total = k * 2;"), nil)
	seen := map[string]bool{result.Program.Text: true}
	for _, text := range result.Alternatives {
		if seen[text] || !syntax.Links(text, source.Dialect{}) {
			t.Errorf("this alternative is there twice, or does not compile:\n%s", text)
		}
		seen[text] = true
	}
	if len(seen) < 3 || len(seen) > 5 {
		t.Errorf("there are %d alternatives", len(seen)-1)
	}
}

func TestNonsenseIsNotOffered(t *testing.T) {
	text := program("total = n + 1\nn++;\nplease add up all the numbers for me")
	result := searched(t, text, nil)
	if len(result.Errors) == 0 || !strings.Contains(result.Program.Text, "total = n + 1;") || !strings.Contains(result.Program.Text, "add up all the numbers") {
		t.Errorf("want a partial repair, got\n%s", result.Program.Text)
	}
}

func TestTextThatIsNoCodeIsLeftAlone(t *testing.T) {
	for _, text := range []string{"hello", "抱娇猜踞", "Nene ✅", "}", "x = 1"} {
		if result := searched(t, text, nil); len(result.Steps) > 0 || len(result.Alternatives) > 0 {
			t.Errorf("%q became %q or %q", text, result.Program.Text, result.Alternatives)
		}
	}
}

func TestGuard(t *testing.T) {
	for marked, want := range map[string]bool{
		"a = b [c];": true, "[else] if (a) b;": true, "f([int ]a);": true,
		"a = [b + c];": false, "[break];": false, "[a %=] f(b);": false, "if (a) [:break];": false, "[i++];": false, "[puts](s);": false, "[return] a;": false,
	} {
		text := "void g() { " + marked + " }"
		span := source.Span{Start: strings.Index(text, "["), End: strings.Index(text, "]") - 1}
		checked := syntax.Check(strings.NewReplacer("[", "", "]", "").Replace(text), source.Dialect{})
		if got := Keeps(checked, []source.Edit{{Span: span}}); got != want {
			t.Errorf("%s: the guard says %v", marked, got)
		}
	}
	before := syntax.Check("int main() { a / b; }", source.Dialect{})
	for _, text := range []string{"int main() { a // b; }", "int main() { a /* b; }", "int main() { a\n# b; }", "int man() { a / b; }"} {
		if honest(before, syntax.Check(text, source.Dialect{}), edit.Insert) {
			t.Errorf("%q passes for honest", text)
		}
	}
}

// course is a compiler that differs from the quick checker in one way, as real ones do now and then.
type course func(text string, quick []syntax.Problem) []source.Diagnostic

func (course) Name() string { return "course" }

func (c course) Check(_ context.Context, programs []string, dialect source.Dialect) (verdicts [][]source.Diagnostic, _ error) {
	for _, text := range programs {
		verdicts = append(verdicts, c(text, syntax.Check(text, dialect).Errors))
	}
	return verdicts, nil
}

func rejecting(kind source.Kind, needle string) course {
	return func(text string, quick []syntax.Problem) []source.Diagnostic {
		if len(quick) > 0 {
			return []source.Diagnostic{quick[0].Diagnostic}
		}
		if at := strings.Index(text, needle); at >= 0 {
			return []source.Diagnostic{{Kind: kind, Span: source.Span{Start: at, End: at + 1}}}
		}
		return nil
	}
}

func TestTheCompilerHasTheLastWord(t *testing.T) {
	broken := program("total = n + 1")
	if r := searched(t, broken, course(func(string, []syntax.Problem) []source.Diagnostic { return nil })); len(r.Steps) > 0 || !r.Confirmed || len(r.Errors) > 0 {
		t.Errorf("a program that the compiler accepts got %d steps", len(r.Steps))
	}
	if r := searched(t, broken, rejecting(source.CompilerError, "nowhere")); len(r.Steps) != 1 || !r.Confirmed || len(r.Errors) > 0 {
		t.Errorf("a repair was not confirmed: %+v", r)
	}
	if r := searched(t, broken, rejecting(source.CompilerError, "main")); len(r.Errors) == 0 || len(r.Alternatives) > 0 {
		t.Errorf("a repair that the compiler rejects was offered: %+v", r)
	}
	if r := searched(t, program("n++;"), rejecting(source.ClangOnly, "n++")); len(r.Steps) > 0 || r.Confirmed || r.Difference == nil || len(r.Errors) > 0 {
		t.Errorf("a difference from gcc should be reported and not edited: %+v", r)
	}
}

func TestWarningsAsErrorsGetTheirOfferedFix(t *testing.T) {
	text := "int main(void) {\n    puts(\"hi\");\n}\n"
	result, err := Search(t.Context(), syntax.Check(text, source.Dialect{WarningsAsErrors: true}), propose.Network{Model: trained(t)}, nil, nil, Quick)
	if err != nil || result.Program.Text != "#include <stdio.h>\n"+text {
		t.Errorf("got %q, %v", result.Program.Text, err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Search(ctx, syntax.Check(program("n++"), source.Dialect{}), propose.Network{Model: trained(t)}, nil, nil, Quick); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// checkRepair checks what holds for any text: the steps alone make the result, and the search is repeatable.
func checkRepair(t *testing.T, text string, proposer Proposer) {
	before := syntax.Check(text, source.Dialect{})
	result, err := Search(t.Context(), before, proposer, nil, nil, Quick)
	again, _ := Search(t.Context(), before, proposer, nil, nil, Quick)
	if err != nil || again.Program.Text != result.Program.Text || !reflect.DeepEqual(again.Alternatives, result.Alternatives) {
		t.Fatalf("%q: two searches differ, or fail: %v", text, err)
	}
	var patch source.Patch
	for round, step := range result.Steps {
		patch = patch.Then(step.Before.Text, step.Edits, round)
	}
	if source.Apply(text, patch.Edits()) != result.Program.Text || len(before.Errors) == 0 && len(patch) > 0 {
		t.Fatalf("%q became %q by %v", text, result.Program.Text, patch)
	}
}

func TestMangledPrograms(t *testing.T) {
	data, err := os.ReadFile("../../testdata/programs/marks.c")
	if err != nil {
		t.Fatal(err)
	}
	m, random := trained(t), rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		text := string(data)
		for range 1 + i%3 {
			at := random.IntN(len(text) - 3)
			text = text[:at] + text[at+1+random.IntN(3):]
		}
		checkRepair(t, text, []Proposer{propose.Network{Model: m}, propose.Frequency{Edits: m.Schema().Edits}}[i%2])
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("#define N 1;\nint main(){int a[],n;for(i=0,i<n)x^2;printf(\"a\"b\\n);}")
	proposer := propose.Network{Model: trained(f)}
	f.Fuzz(func(t *testing.T, text string) { checkRepair(t, text, proposer) })
}

func TestTheSecondProposerSearchesOnlyWhereTheFirstIsUnsure(t *testing.T) {
	first := propose.Network{Model: trained(t)}
	for body, want := range map[string]string{"total = n": "total = n;", "total = x;": "total = total + 7;"} {
		second := first
		second.Revise = func(o *outline.Outline, problem syntax.Problem, _ []propose.Proposal) []propose.Proposal {
			kind, edits := edit.Rewrite(o, problem.Token, problem.Token+1, []string{"total", "+", "7"})
			return []propose.Proposal{{Kind: kind, Edits: edits}}
		}
		result, err := Search(t.Context(), syntax.Check(program(body), source.Dialect{}), first, second, nil, Full)
		if err != nil || result.Program.Text != program(want) {
			t.Errorf("%s gives %v\n%s", body, err, result.Program.Text)
		}
	}
}

func TestTheSecondProposerHandsOverAfterItsTurns(t *testing.T) {
	first, asked := propose.Network{Model: trained(t)}, 0
	second := first
	second.Revise = func(_ *outline.Outline, _ syntax.Problem, proposals []propose.Proposal) []propose.Proposal {
		asked++
		return proposals
	}
	code := program(strings.Repeat("total = n\n", 2*secondTurns))
	options, err := Options(t.Context(), syntax.Check(code, source.Dialect{}), first, second, Full)
	if err != nil || len(options) == 0 || asked != secondTurns {
		t.Errorf("got %d repairs and %v, after %d turns", len(options), err, asked)
	}
}
