package backend

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cmend/backend/work"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
	"cmend/internal/run"
	"cmend/internal/suite"
)

// half divides by zero when it is given 0.
const half = "#include <stdio.h>\nint main(void) {\n  int secret;\n  scanf(\"%d\", &secret);\n  printf(\"%d \\n\", 8 / secret);\n}\n"

type object = map[string]any

// TestMain is also the child that holds clang, and one that cannot start.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "child":
		_ = work.Child(func() (e engine.Engine, err error) {
			e.Proposer, err = engine.LoadProposer(weights.Edit)
			return e, err
		})
	case "failing-child":
		_ = work.Child(func() (engine.Engine, error) { return engine.Engine{}, errors.New("the disk is full") })
	default:
		m.Run()
	}
}

// lasting are workers whose children outlive a server.
type lasting struct{ *work.Local }

func (lasting) Run(context.Context) {}

var withClang = sync.OnceValue(func() lasting {
	workers := local(work.Options{ChildArgs: []string{"child"}})
	go workers.Run(context.Background())
	return lasting{workers}
})

// startReal returns once the server has real clang, and waits as long as a slow machine needs.
func startReal(t *testing.T, config Config) site {
	t.Helper()
	limits := defaultLimits()
	limits.job, limits.wait = time.Hour, time.Hour
	config.Workers = withClang()
	for _, compiler := config.Workers.State(); compiler == "starting"; _, compiler = config.Workers.State() {
		time.Sleep(20 * time.Millisecond)
	}
	return start(t, config, limits)
}

func TestTheQuickTierAnswersWhileThereIsNoCompiler(t *testing.T) {
	workers := local(work.Options{ChildArgs: []string{"failing-child"}})
	s := start(t, Config{Workers: lasting{workers}}, defaultLimits())
	expect(t, s.do("GET", "/settings.json", ""), 200, `"backend":"api/v1/ws"`)
	expect(t, s.do("GET", "/healthz", ""), 200, `"checker":"quick","compiler":"starting"`)
	expect(t, s.post(correct), 200, `"checker":"quick"`)
	go workers.Run(t.Context())
	s.await("/healthz", `"checker":"quick","compiler":"failed"`)
	expect(t, s.post(broken), 200, `"checker":"quick"`)
	expect(t, s.job("run", object{"code": correct}), 501, "no sandbox")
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

func TestBadTestsAreRefusedWithoutASandbox(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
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
}

func TestALongLocateHoldsUpNoOtherJobAndCanBeCancelled(t *testing.T) {
	s := startReal(t, Config{})
	conn := s.dial()
	endless := object{
		"type": "locate", "id": 1, "code": "int main(void) { for (volatile int i = 0;; i++) {} }",
		"tests": slices.Repeat([]object{{"stdout": ""}}, suite.MaxTests),
	}
	send(t, conn, endless)
	s.await("/metrics", `cmend_queue_working{job="locate"} 1`)

	ask(t, conn, 2, broken)
	expectReply(t, conn, 2, 0)
	send(t, conn, object{"type": "run", "id": 3, "code": half, "stdin": "1"})
	expectReply(t, conn, 3, 0)

	send(t, conn, object{"type": "cancel", "id": 1})
	expectReply(t, conn, 1, 499)
	expect(t, s.job("locate", object{"code": correct, "tests": []object{{"stdout": ""}}}), 200, `"status":"passes"`)
	expect(t, s.do("GET", "/metrics", ""), 200, `cmend_children{pool="checks"} 1`, `cmend_child_restarts_total{pool="programs",reason="crashed"} 0`)
}
