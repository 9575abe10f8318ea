package admin

import (
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"cmend/backend/trainer"
)

var everyRoute = []string{
	"GET state", "POST jobs", "POST jobs/a/cancel", "GET models/a", "POST models/a/promote", "POST models/rollback",
	"PUT settings", "DELETE pairs", "DELETE counts", "GET other",
}

func TestEveryRouteNeedsTheTokenAndOurOwnOrigin(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	for _, route := range everyRoute {
		for _, given := range []string{"", "Bearer", "Bearer wrong", "Basic " + s.token, "Bearer " + s.token[1:], "Bearer " + s.token + "A"} {
			s.call(route, nil, "Authorization", given).is(401, "admin token")
		}
	}
	for _, route := range append([]string{"GET ws", "OPTIONS jobs"}, everyRoute...) {
		for _, origin := range []string{"https://cs.example.edu", "http://127.0.0.1", "null"} {
			refused := s.call(route, nil, "Origin", origin).is(403, "own admin page")
			expect(t, refused.header.Get("Access-Control-Allow-Origin"), "")
		}
	}
	own := s.call("GET state", nil, "Origin", strings.TrimSuffix(s.url, prefix))
	own.is(200, `{"keep_code":false,"pairs":0,"counts":[],"jobs":[],"models":[],"can_roll_back":false}`)
	expect(t, own.header.Get("Cache-Control"), "no-store")
}

func TestTheTokenIsMadeOnce(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	expect(t, string(must(os.ReadFile(s.TokenPath()))), s.token+"\n")
	if runtime.GOOS != "windows" {
		expect(t, must(os.Stat(s.TokenPath())).Mode(), os.FileMode(0o600))
	}
	again := s.restart()
	expect(t, again.token, s.token)
	again.stop()

	must(0, os.WriteFile(s.TokenPath(), []byte("\n"), 0o600))
	_, err := Open(s.dir, base, nil, slog.Default())
	expect(t, err != nil && strings.Contains(err.Error(), "delete the file"), true)
	must(0, os.Remove(s.TokenPath()))
	expect(t, start(t, s.dir).token != s.token, true)
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	s.call("GET other", nil).is(404, `{"error":"There is no such`)
	s.call("GET models/rollback", nil).is(405, `{"error":"This route takes only POST."}`)
	s.call("GET ws", nil).is(400, "is a websocket")
	s.call("POST models/rollback", nil).is(409, "nothing to roll back")
	for _, route := range []string{"GET models/a", "POST models/a/promote", "POST jobs/a/cancel"} {
		s.call(route, nil).is(404, "No job or model")
	}
	for _, settings := range []string{"", "{}", `{"keep_code": "yes"}`, `{"keep_code": null}`} {
		s.call("PUT settings", strings.NewReader(settings)).is(400, "keep_code")
	}
}

func TestAServerWithoutAnEditModelNeitherTrainsNorPromotes(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	model := s.train("a")
	s.call("POST models/"+model+"/promote", nil).is(200, "")
	s.stop()
	a := must(Open(s.dir, nil, nil, slog.Default()))
	defer a.Close()
	expect(t, a.Promoted() == nil, true)
	expect(t, a.jobs.hasRoom(), errNoBase)
	expect(t, a.promote(&http.Request{}), errNoBase)
}

func (s site) dial(first string) *websocket.Conn {
	conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(s.url, "http")+"ws", nil)
	must(0, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(0, conn.WriteMessage(websocket.TextMessage, []byte(first)))
	return conn
}

func receive(conn *websocket.Conn) (m message) {
	must(0, conn.ReadJSON(&m))
	return m
}

func TestTheSocketStreamsTheCurve(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	for _, first := range []string{`{"token": "wrong"}`, "{}", "{"} {
		conn := s.dial(first)
		expect(t, receive(conn), message{Type: "error", Status: 401, Error: errToken.Message})
		expect(t, websocket.IsCloseError(conn.ReadJSON(nil), websocket.ClosePolicyViolation), true)
	}

	conn := s.dial(`{"token": "` + s.token + `"}`)
	expect(t, *receive(conn).State, s.get())
	s.submit()
	point := trainer.Point{Step: 10, Steps: 20, Loss: 1.5}
	(<-s.lessons).progress(point)
	var curve []trainer.Point
	for len(curve) == 0 {
		curve = receive(conn).State.Jobs[0].Curve
	}
	expect(t, curve, []trainer.Point{point})

	s.stop()
	var err error
	for err == nil {
		_, _, err = conn.NextReader()
	}
	expect(t, websocket.IsCloseError(err, websocket.CloseGoingAway), true)
}

func TestLabel(t *testing.T) {
	for given, want := range map[string]string{
		"  <b>Lab 1</b>\n":            "<b>Lab 1</b>",
		"a\x00\x1b[2J\u202eb":         "a[2Jb",
		"caf\xe9":                     "caf\ufffd",
		"a" + strings.Repeat("é", 60): "a" + strings.Repeat("é", 49),
	} {
		expect(t, label(given), want)
	}
}
