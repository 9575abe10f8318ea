package locate

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/source"
)

var builder = sync.OnceValue(func() *run.Builder {
	box, err := sandbox.Clang(context.Background(), sandbox.Options{})
	if err != nil {
		panic(err)
	}
	return box.Builder
})

// program has its body from line 5 on.
func program(body string) string {
	return "#include <stdio.h>\nint main(void) {\n    int n, i, sum = 0;\n    scanf(\"%d\", &n);\n" + body + "\n    return 0;\n}\n"
}

// tests takes inputs and outputs in turn.
func tests(texts ...string) (all []run.Test) {
	for pair := range slices.Chunk(texts, 2) {
		all = append(all, run.Test{Stdin: pair[0], Stdout: pair[1]})
	}
	return all
}

func locate(t *testing.T, code string, tests []run.Test) Result {
	t.Helper()
	result, err := Locate(t.Context(), builder(), Request{Code: code, Tests: tests})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var sums = tests("0", "Sum: 0\n", "3", "Sum: 6\n", "4", "Sum: 10\n", "10", "Sum: 55\n")

const summing = `    for (i = 1; i <= n; i++) {
        sum += i;
    }
    printf("Sum: %d\n", sum);`

func TestFindsAndPatches(t *testing.T) {
	for _, c := range []struct {
		slips []string
		lines []int
	}{
		{[]string{"<=", "<"}, []int{5}},
		{[]string{"+=", "="}, []int{6}},
		{[]string{"Sum", "Sun"}, []int{8}},
		{[]string{"<=", "<", `\n`, ""}, []int{5, 8}},
	} {
		code := program(strings.NewReplacer(c.slips...).Replace(summing))
		result := locate(t, code, sums)
		if !slices.Contains(c.lines, result.Lines[0].Line) || result.Lines[0].Reason == "" {
			t.Errorf("%q: the lines are %+v", c.slips, result.Lines)
		}
		if result.Patch == nil || result.Patch.Code != program(summing) || len(result.Patch.Changes) != len(c.lines) {
			t.Fatalf("%q: the patch is %+v", c.slips, result.Patch)
		}
		var edits []source.Edit
		for _, change := range result.Patch.Changes {
			edits = append(edits, change.Edits...)
		}
		if got := source.Apply(code, edits); got != result.Patch.Code {
			t.Errorf("%q: the changes give\n%s", c.slips, got)
		}
	}
}

func TestOneRequestHasOneAnswer(t *testing.T) {
	code := program(strings.Replace(summing, "+=", "*=", 1))
	if first, second := locate(t, code, sums), locate(t, code, sums); !reflect.DeepEqual(first, second) {
		t.Errorf("first %+v\nthen %+v", first, second)
	}
}

func TestAMissingStatementIsAGap(t *testing.T) {
	code := program(`    while (n-- > 0) {
        for (i = 0; i < 2; i++) {
            int x;
            scanf("%d", &x);
            sum += x;
        }
        printf("%d\n", sum);
    }`)
	result := locate(t, code, tests("1 1 2", "3\n", "2 1 2 3 4", "3\n7\n", "3 5 5 1 1 2 2", "10\n2\n4\n"))
	if !slices.ContainsFunc(result.Lines[:3], func(line Line) bool { return line.Gap }) {
		t.Errorf("no gap among %+v", result.Lines[:3])
	}
	if result.Patch == nil || strings.Count(result.Patch.Code, "sum = 0") != 2 {
		t.Errorf("the patch is %+v", result.Patch)
	}
}

func TestACrashsLineIsFirst(t *testing.T) {
	for body, want := range map[string]string{
		"    int a[2];\n    a[n] = 1;":                 "outside `a`",
		"    i = n - n;\n    sum = 1 / i;":             "zero",
		"    int *p = NULL;\n    sum = *p;":            "NULL",
		"    i = 0;\n    while (i < n) sum = sum + 0;": "never ends",
	} {
		lines := locate(t, program(body), sums[1:]).Lines
		if slices.ContainsFunc(lines, func(line Line) bool { return strings.HasPrefix(line.Reason, "It ran in 0") }) {
			t.Errorf("%q: a line that never ran is among %+v", body, lines)
		}
		if first := lines[0]; first.Line != 6 || first.Gap || !strings.Contains(first.Reason, want) {
			t.Errorf("%q: the first line is %+v", body, first)
		}
	}
}

func TestNoPatchPrintsTheAnswer(t *testing.T) {
	for body, tests := range map[string][]run.Test{
		`    printf("Sum: \n");`:            tests("3", "Sum: 7919\n"),
		`    printf("%d\n", sum);`:          tests("3", "7919\n"),
		`    sum = 1; printf("%d\n", sum);`: tests("3", "7919\n", "4", "7919\n"),
		`    i = 1; printf("%d\n", i);`:     tests("3", "2\n"),
		`    printf("odd\n");`:              tests("4", "even\n"),
	} {
		if patch := locate(t, program(body), tests).Patch; patch != nil {
			t.Errorf("%q was patched: %+v", body, patch.Changes)
		}
	}
}

func TestSaysWhatItCannotKnow(t *testing.T) {
	if result := locate(t, program(summing), sums); len(result.Lines) > 0 || !strings.HasPrefix(result.Notes[0], "No test fails") {
		t.Errorf("a correct program: %+v", result)
	}
	if result := locate(t, program(summing), tests("3", "7")); !strings.HasPrefix(result.Notes[0], "No test passes") {
		t.Errorf("no passing test: %v", result.Notes)
	}
	if result := locate(t, program(summing), tests("3", "Sum: 6")); !strings.Contains(result.Notes[0], "no line break at its end") {
		t.Errorf("a test as Notepad saves it: %v", result.Notes)
	}
	lucky := locate(t, strings.Replace(program(summing), "sum = 0", "sum", 1), sums)
	if !lucky.Tests[1].Passed || len(lucky.Notes) != 1 || !strings.Contains(lucky.Notes[0], "start at 0") || lucky.Patch == nil || lucky.Patch.Code != program(summing) {
		t.Errorf("an unset variable: %+v", lucky)
	}
}

func TestAPatchThatPassesByLuckSaysSo(t *testing.T) {
	patch := locate(t, program("    int a[2];\n    a[n - 5] = n;\n    printf(\"%d\", n);"), tests("5", "5\n", "4", "4\n")).Patch
	if patch == nil || !strings.Contains(patch.Changes[0].Sentence, "line 6 goes outside an array") {
		t.Errorf("the patch is %+v", patch)
	}
}
