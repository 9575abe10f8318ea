package backend

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cmend/internal/engine"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/suite"
	"cmend/internal/syntax"
)

// half divides by zero when it is given 0.
const half = "#include <stdio.h>\nint main(void) {\n  int secret;\n  scanf(\"%d\", &secret);\n  printf(\"%d \\n\", 8 / secret);\n}\n"

type object = map[string]any

var box = sync.OnceValue(func() *sandbox.Checker {
	return must(sandbox.Clang(context.Background(), sandbox.Options{Links: syntax.Links}))
})

// startReal returns once the server has real clang, and waits as long as a slow machine needs.
func startReal(t *testing.T, config Config) site {
	t.Helper()
	clang, limits := box(), defaultLimits()
	config.StartCompiler = func(context.Context) (engine.Compiler, error) { return clang, nil }
	config.StartSandbox = func() (*run.Builder, error) { return clang.Builder, nil }
	limits.locate = poolLimits{running: 1, timeout: time.Hour}
	s := start(t, config, limits)
	s.await("/healthz", `"compiler":"ready"`)
	return s
}

func (s site) job(name string, body object) response {
	return s.do("POST", "/api/v1/"+name, string(must(json.Marshal(body))))
}

func TestRun(t *testing.T) {
	s := startReal(t, Config{})
	expect(t, s.job("run", object{"code": half, "stdin": "2"}), 200, `"status":"ran"`, `"stdout":"4 \n"`)
	expect(t, s.job("run", object{"code": half, "stdin": "0"}), 200, `"kind":"division-by-zero","line":5`)
	expect(t, s.job("run", object{"code": half, "stdin": "0", "course": object{"help": "line"}}), 200, `"kind":"stopped"`)
	expect(t, s.job("run", object{"code": broken}), 200, `"status":"does-not-compile"`, `"checker":"clang"`)
	expect(t, s.job("run", object{"code": ""}), 400, "no code")
	expect(t, s.do("GET", "/metrics", ""), 200, `cmend_runs_total{job="run",outcome="ran"} 3`)
	if log := s.log.String(); strings.Contains(log, "secret") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestLocateTakesTheCoursesTestsUnlessItBringsItsOwn(t *testing.T) {
	s := startReal(t, Config{Tests: []run.Test{{Name: "two", Stdin: "2", Stdout: "4\n"}}, Compare: run.Trim})
	expect(t, s.do("GET", "/settings.json", ""), 200, `"tests":[{"name":"two","stdin":"2","stdout":"4\n"}],"compare":"trim"`)
	expect(t, s.job("locate", object{"code": half}), 200, `"status":"passes"`, `"name":"two"`)
	expect(t, s.job("locate", object{"code": half, "compare": "exact"}), 200, `"status":"fails"`)
	expect(t, s.job("locate", object{"code": half, "tests": []object{{"stdin": "8", "stdout": "1"}}}), 200, `"status":"passes"`, `"name":"1"`)
}

func TestBadTestsAreRefusedBeforeTheSandboxStarts(t *testing.T) {
	s := start(t, Config{StartSandbox: func() (*run.Builder, error) {
		t.Error("the sandbox was started")
		return nil, nil
	}}, defaultLimits())
	one := []object{{"stdout": ""}}
	for says, request := range map[string]object{
		"no tests":       {},
		"Each test must": {"tests": []object{{"input": "1", "expected": "2"}}},
		"exact or trim":  {"tests": one, "compare": "loose"},
		"1000 at most":   {"tests": slices.Repeat(one, suite.MaxTests+1)},
		"the wrong type": {"tests": []object{{"stdout": 2}}},
	} {
		request["code"] = correct
		expect(t, s.job("locate", request), 400, says)
	}
}

func TestTestsTooLargeForThePageStopTheServerAtItsStart(t *testing.T) {
	_, err := New(Config{Tests: []run.Test{{Stdin: strings.Repeat("\n", maxServedTests/2)}}})
	if err == nil || !strings.Contains(err.Error(), "more than 4 MB") {
		t.Errorf("got %v", err)
	}
}

func TestAServerSaysWhyItCannotRun(t *testing.T) {
	request := object{"code": correct}
	expect(t, start(t, Config{}, defaultLimits()).job("run", request), 501, "no sandbox")
	expect(t, start(t, Config{ForbidCode: true}, defaultLimits()).job("run", request), 403, "does not allow code")

	limits, fail := defaultLimits(), make(chan struct{})
	limits.starting = time.Millisecond
	s := start(t, Config{StartSandbox: func() (*run.Builder, error) {
		<-fail
		return nil, errors.New("the disk is full")
	}}, limits)
	expect(t, s.job("run", request), 503, "still starting")
	close(fail)
	s.until("the sandbox to fail", func() bool { return s.job("run", request).status == 501 })
}

func TestALongLocateHoldsUpNoOtherJobAndCanBeCancelled(t *testing.T) {
	s := startReal(t, Config{})
	conn := s.dial()
	endless := object{
		"type": "locate", "id": 1, "code": "int main(void) { for (volatile int i = 0;; i++) {} }",
		"tests": slices.Repeat([]object{{"stdout": ""}}, suite.MaxTests),
	}
	send(t, conn, endless)
	send(t, conn, endless)
	expectReply(t, conn, 1, 503) // so the other is at work

	ask(t, conn, 2, broken)
	expectReply(t, conn, 2, 0)
	send(t, conn, object{"type": "run", "id": 3, "code": half, "stdin": "1"})
	expectReply(t, conn, 3, 0)

	send(t, conn, object{"type": "cancel", "id": 1})
	expectReply(t, conn, 1, 499)
	expect(t, s.job("locate", object{"code": correct, "tests": []object{{"stdout": ""}}}), 200, `"status":"passes"`)
}
