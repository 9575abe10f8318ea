package runner_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/model/weights"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/suite"
	"cmend/internal/syntax"
)

var shared = sync.OnceValue(func() runner.Runner {
	box, err := sandbox.Clang(context.Background(), sandbox.Options{Links: syntax.Links})
	if err != nil {
		panic(err)
	}
	proposer, err := engine.LoadProposer(weights.Edit)
	if err != nil {
		panic(err)
	}
	return runner.Runner{Engine: engine.Engine{Proposer: proposer, Compiler: box}, Builder: box.Builder}
})

// sum leaves out the last number, on line 5.
const sum = `#include <stdio.h>
int main(void) {
    int n, i, total = 0;
    scanf("%d", &n);
    for (i = 1; i < n; i++)
        total += i;
    printf("%d\n", total);
    return 0;
}
`

var sums = []run.Test{{Stdin: "0\n", Stdout: "0\n"}, {Stdin: "3\n", Stdout: "6\n"}, {Stdin: "10\n", Stdout: "55\n"}}

func locate(t *testing.T, code string, help source.Help, tests []run.Test) runner.LocateAnswer {
	t.Helper()
	request := engine.Request{Code: code, Dialect: source.Dialect{Help: help}}
	answer, err := shared().Locate(t.Context(), runner.LocateRequest{Request: request, Tests: tests})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func runOnce(t *testing.T, code, stdin string) runner.RunAnswer {
	t.Helper()
	answer, err := shared().Run(t.Context(), runner.RunRequest{Request: engine.Request{Code: code}, Stdin: stdin})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func changed(code string, answer runner.LocateAnswer) string {
	var findings []engine.Finding
	if answer.Fix != nil {
		findings = slices.Clone(answer.Fix.Fixes)
	}
	for _, change := range answer.Changes {
		findings = append(findings, engine.Finding{Edits: change.Edits})
	}
	return engine.Apply(code, findings)
}

func TestThePatchIsEditsOfTheRequestsBytes(t *testing.T) {
	windows := "\ufeff" + strings.ReplaceAll(sum, "\n", "\r\n")
	for _, code := range []string{sum, windows, strings.Replace(windows, "&n);", "&n)", 1)} {
		answer := locate(t, code, "", sums)
		if answer.Status != runner.Fails || answer.Lines[0] != 5 || answer.Tests[1].Name != "2" {
			t.Fatalf("%q: %+v", code, answer)
		}
		if !strings.Contains(answer.Patch, "i <= n") || changed(code, answer) != answer.Patch {
			t.Errorf("%q: the patch is %q, and its edits give %q", code, answer.Patch, changed(code, answer))
		}
	}
}

func TestLinesAreTheStudentsAfterAFixAddsOne(t *testing.T) {
	const code = `#include <stdio.h>
#include <stdlib.h>
int main(void) {
    for (i = 0; i < 3; i++)
        printf("%d\n", i);
    int *p = malloc(4);
    free(p);
    *p = 1;
    return 0;
}
`
	answer := locate(t, code, "", []run.Test{{Stdout: "0\n1\n2\n3\n"}})
	if answer.Fix == nil || strings.Count(answer.Fix.Code, "\n") != strings.Count(code, "\n")+1 {
		t.Fatalf("the fix adds no line: %+v", answer.Fix)
	}
	crash := answer.Tests[0].Crash
	if crash.Line != 8 || answer.Lines[0] != 8 || !strings.Contains(crash.Sentence, "line 7") {
		t.Errorf("lines %v, crash %+v", answer.Lines, crash)
	}
}

func TestNothingBeyondTheCoursesStep(t *testing.T) {
	for _, help := range []source.Help{source.HelpLine, source.HelpHint, source.HelpExplanation} {
		answer := locate(t, sum, help, sums)
		text, _ := json.Marshal(answer)
		if answer.Lines[0] != 5 || answer.Patch != "" || strings.Contains(string(text), `\u003c=`) {
			t.Errorf("%s: %s", help, text)
		}
		if hasReason := answer.Suspects[0].Reason != ""; hasReason == (help == source.HelpLine) {
			t.Errorf("%s: the reason is %q", help, answer.Suspects[0].Reason)
		}
	}
	if answer := locate(t, strings.Replace(sum, "&n);", "&n)", 1), source.HelpHint, sums); answer.Status != runner.DoesNotCompile || len(answer.Tests) > 0 {
		t.Errorf("a withheld fix was run: %+v", answer)
	}
	crash := locate(t, "int main(void) { int zero = 0;\nreturn 1 / zero; }", source.HelpLine, sums[:1]).Tests[0].Crash
	if crash.Kind != runner.Stopped || crash.Line != 2 || strings.Contains(crash.Sentence, "zero") {
		t.Errorf("%+v", crash)
	}
}

func TestRunRunsOnlyWhatWasWritten(t *testing.T) {
	if answer := runOnce(t, sum, "4"); answer.Status != runner.Ran || answer.Outcome.Stdout != "6\n" {
		t.Errorf("%+v", answer)
	}
	if answer := runOnce(t, "int main(void) { return 0 }", ""); answer.Status != runner.DoesNotCompile || answer.Outcome != nil || answer.Fix.Status != engine.Fixed {
		t.Errorf("%+v", answer)
	}
	if answer := runOnce(t, "int twice(int x) { return 2 * x; }", ""); answer.Status != runner.CannotRun || !strings.Contains(answer.Message, "`main`") {
		t.Errorf("%+v", answer)
	}
}

func TestLongOutputsAreCut(t *testing.T) {
	const code = "#include <stdio.h>\nint main(void) { for (int i = 0; i < 9000; i++) fputs(\"€\", stdout); }"
	test := locate(t, code, "", []run.Test{{Stdout: strings.Repeat("€", 9000)}}).Tests[0]
	if want := strings.Repeat("€", runner.ShownOutput/3) + "…"; !test.Passed || test.Stdout != want {
		t.Errorf("passed: %v, with %d bytes", test.Passed, len(test.Stdout))
	}
}

func TestRefusals(t *testing.T) {
	program, large := engine.Request{Code: sum}, strings.Repeat("1", suite.MaxFile+1)
	for want, request := range map[string]runner.LocateRequest{
		"no code":      {Tests: sums},
		"no tests":     {Request: program},
		"1000 at most": {Request: program, Tests: make([]run.Test, suite.MaxTests+1)},
		"test 2":       {Request: program, Tests: []run.Test{{}, {Stdin: large}}},
		"or trim":      {Request: program, Tests: sums, Compare: "loose"},
	} {
		if _, err := (runner.Runner{}).Locate(t.Context(), request); !runner.Refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	if _, err := (runner.Runner{}).Run(t.Context(), runner.RunRequest{Request: program, Stdin: large}); !runner.Refused(err) {
		t.Errorf("a large input: %v", err)
	}
}
