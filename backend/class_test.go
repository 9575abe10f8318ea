package backend

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"cmend/backend/class"
	"cmend/backend/cluster"
	"cmend/backend/cluster/natstest"
	"cmend/backend/work"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
)

// instructor is a Class that keeps code, and promotes what a test tells it to.
type instructor struct {
	http.Handler
	seen     chan class.Seen
	promoted atomic.Pointer[class.Model]
}

func newInstructor() *instructor {
	return &instructor{Handler: http.RedirectHandler("", http.StatusTeapot), seen: make(chan class.Seen, 100)}
}

func (*instructor) Run(context.Context) error { return nil }
func (*instructor) KeepsCode() bool           { return true }
func (i *instructor) Observe(seen class.Seen) { i.seen <- seen }
func (i *instructor) Promoted() *class.Model  { return i.promoted.Load() }

func TestWithoutDataThereIsNoAdmin(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	for _, path := range []string{"/admin", "/admin.html", "/api/v1/admin/state"} {
		expect(t, s.do("GET", path, ""), 404, "--data DIR")
	}
}

func TestTheClassSeesEveryFixAndTheStudentIsTold(t *testing.T) {
	teacher := newInstructor()
	s := start(t, Config{Class: teacher}, defaultLimits())
	expect(t, s.do("GET", "/api/v1/admin/state", ""), http.StatusTeapot)
	if page := s.do("GET", "/admin", ""); page.body != "<h1>Admin</h1>" || page.header.Get("X-Frame-Options") != "DENY" {
		t.Errorf("got %+v", page)
	}
	expect(t, s.do("GET", "/healthz", ""), 200, `"keeps_code":true`)
	conn := s.dial()
	for _, client := range []string{"first", "cached"} {
		send(t, conn, object{"type": "fix", "id": 1, "code": broken, "client": client, "assignment": "week 1", "told": true, "course": object{"help": "line"}})
		told, seen := expectReply(t, conn, 1, 0).KeepsCode, <-teacher.seen
		if !told || seen.Client != client || seen.Assignment != "week 1" || !seen.Told || seen.Code != broken || seen.Passes ||
			!slices.Equal(seen.Kinds, []string{"missing-semicolon"}) {
			t.Errorf("the student was told: %v; the class saw %+v", told, seen)
		}
	}
}

// expectPromotion shows whose weights answer, and that no answer of another model is reused, with some that cannot.
func expectPromotion(t *testing.T, s site, teacher *instructor, job string) {
	t.Helper()
	for _, step := range []struct {
		model  *class.Model
		status int
	}{{nil, 200}, {&class.Model{ID: "bad", Weights: []byte("no model")}, 500}, {&class.Model{ID: "good", Weights: weights.Edit}, 200}, {nil, 200}} {
		teacher.promoted.Store(step.model)
		expect(t, s.job(job, object{"code": broken}), step.status)
	}
}

func TestAPromotedModelAnswers(t *testing.T) {
	teacher := newInstructor()
	s := startReal(t, Config{Class: teacher})
	expectPromotion(t, s, teacher, "fix")
	expectPromotion(t, s, teacher, "run")
}

func TestAPromotedModelReachesThePage(t *testing.T) {
	teacher := newInstructor()
	s := start(t, Config{Class: teacher}, defaultLimits())
	teacher.promoted.Store(&class.Model{ID: "ab", Browser: []byte("abc")})
	expect(t, s.do("GET", "/settings.json", ""), 200,
		`"model":{"name":"models/ab.safetensors","integrity":"sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="}`)
	if got := s.do("GET", "/models/ab.safetensors", ""); got.body != "abc" || got.header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("got %+v", got)
	}
	teacher.promoted.Store(nil)
	expect(t, s.do("GET", "/settings.json", ""), 200, `{"version":1,"dialect":{}}`)
	expect(t, s.do("GET", "/models/ab.safetensors", ""), 404)
}

func TestAClusterTakesOverFromTheQuickTier(t *testing.T) {
	nats, teacher := natstest.Start(t), newInstructor()
	connect := func() *cluster.Cluster {
		c := must(cluster.Connect(t.Context(), cluster.Options{URL: nats.URL}))
		t.Cleanup(c.Close)
		return c
	}
	remote := work.NewRemote(connect(), engine.Engine{Proposer: must(engine.LoadProposer(weights.Edit))}, slog.New(slog.DiscardHandler))
	s := start(t, Config{Workers: remote, Class: teacher}, defaultLimits())
	expect(t, s.post(correct), 200, `"checker":"quick"`)
	expectRetry(t, s.job("run", object{"code": correct}), 503)

	gate, left := newGate(), make(chan error)
	joined, leave := context.WithCancel(t.Context())
	worker := connect()
	go func() { left <- judging(gate.check, 5).Join(joined, worker) }()
	s.await("/healthz", `"compiler":"ready"`)
	conn := s.dial()
	ask(t, conn, 1, correct)
	<-gate.entered
	send(t, conn, object{"type": "cancel", "id": 1})
	expectReply(t, conn, 1, 499)
	<-gate.cancelled
	close(gate.open)

	expect(t, s.post(correct), 200, `"checker":"testcc"`)
	expect(t, s.post(""), 400, "no code")
	if slots := remote.Slots(work.Fix); slots != 10 {
		t.Errorf("the server hands %d jobs at once to a worker that does 5", slots)
	}
	expectPromotion(t, s, teacher, "fix")
	if leave(); <-left != nil {
		t.Error("the worker did not leave in peace")
	}
	s.await("/healthz", `"checker":"quick","compiler":"failed"`)
}
