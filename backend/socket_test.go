package backend

import (
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/api"
)

func TestSocketAnswers(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	conn := s.dial()
	ask(t, conn, 7, broken)
	if got := expectReply(t, conn, 7, 0).Answer.(map[string]any)["code"]; got != correct {
		t.Errorf("got %q", got)
	}
	ask(t, conn, 8, "")
	expectReply(t, conn, 8, 400)
	expect(t, s.do("GET", "/api/v1/ws", ""), 400, "websocket")
}

func TestAMalformedMessageLeavesTheSocketOpen(t *testing.T) {
	conn := start(t, Config{}, defaultLimits()).dial()
	for _, c := range []struct {
		kind    int
		message string
		id      int64
	}{
		{websocket.TextMessage, "{", 0},
		{websocket.TextMessage, `{"type": "fix", "id": 1}`, 1},
		{websocket.TextMessage, `{"type": "fix", "id": 2, "code": 5}`, 2},
		{websocket.TextMessage, `{"type": "later", "id": 3, "code": "x"}`, 3},
		{websocket.TextMessage, "{\"type\": \"fix\", \"id\": 4, \"code\": \"\xe9\"}", 0},
		{websocket.BinaryMessage, `{"type": "fix", "id": 5, "code": "x"}`, 0},
	} {
		if err := conn.WriteMessage(c.kind, []byte(c.message)); err != nil {
			t.Fatal(err)
		}
		expectReply(t, conn, c.id, 400)
	}
	ask(t, conn, 9, correct)
	expectReply(t, conn, 9, 0)
}

func TestABadFrameClosesOnlyItsOwnSocket(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	bystander, huge, garbled := s.dial(), s.dial(), s.dial()
	// The server may hang up before these writes end.
	_ = huge.WriteMessage(websocket.TextMessage, []byte(strings.Repeat(" ", api.MaxMessageBytes+1)))
	_, _ = garbled.NetConn().Write([]byte{0xff, 0xff})
	s.await("/metrics", "cmend_websockets 1\n")
	if _, _, err := garbled.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseProtocolError) {
		t.Errorf("got %v, want a protocol error", err)
	}
	ask(t, bystander, 1, correct)
	expectReply(t, bystander, 1, 0)
}

func TestWorkStopsWhenTheClientGoes(t *testing.T) {
	gate := newGate()
	s := startFull(t, gate.check, defaultLimits())
	conn := s.dial()
	ask(t, conn, 1, correct)
	<-gate.entered
	_ = conn.Close()
	<-gate.cancelled
	s.await("/metrics", `cmend_repairs_total{checker="testcc",outcome="cancelled"} 1`)
}

func TestOneSocketCannotFillTheQueue(t *testing.T) {
	limits := defaultLimits()
	limits.perSocket = 1
	gate := newGate()
	conn := startFull(t, gate.check, limits).dial()
	ask(t, conn, 1, correct)
	ask(t, conn, 2, correct)
	expectReply(t, conn, 2, 429)
	close(gate.open)
	expectReply(t, conn, 1, 0)
}

func TestASilentClientIsDropped(t *testing.T) {
	limits := defaultLimits()
	limits.idle = 300 * time.Millisecond
	conn := start(t, Config{}, limits).dial()
	conn.SetPingHandler(func(string) error { return nil }) // sends no pong
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseAbnormalClosure) {
		t.Errorf("got %v, want the connection closed", err)
	}
}

func TestShutdownFinishesTheWorkInHand(t *testing.T) {
	gate := newGate()
	s := startFull(t, gate.check, defaultLimits())
	busy, idle := s.dial(), s.dial()
	ask(t, busy, 1, correct)
	posted := make(chan response)
	go func() { posted <- s.post(numbered(2)) }()
	<-gate.entered
	<-gate.entered

	s.stop()
	expectGoingAway(t, idle)
	close(gate.open)
	expect(t, <-posted, 200)
	expectReply(t, busy, 1, 0)
	expectGoingAway(t, busy)
	<-s.stopped
}

func TestWhatOutlastsTheDrainIsToldToRetry(t *testing.T) {
	limits := defaultLimits()
	limits.drain = time.Millisecond
	gate := newGate()
	s := startFull(t, gate.check, limits)
	conn := s.dial()
	ask(t, conn, 1, correct)
	<-gate.entered
	s.stop()
	expectReply(t, conn, 1, 503)
	expectGoingAway(t, conn)
}

func expectGoingAway(t *testing.T, conn *websocket.Conn) {
	t.Helper()
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
		t.Errorf("got %v, want close code 1001", err)
	}
}

func TestCancelStopsOnlyItsOwnWork(t *testing.T) {
	gate := newGate()
	conn := startFull(t, gate.check, defaultLimits()).dial()
	ask(t, conn, 1, numbered(1))
	ask(t, conn, 2, numbered(2))
	<-gate.entered
	<-gate.entered
	ask(t, conn, 3, correct) // waits for its turn
	for _, id := range []int64{3, 1} {
		send(t, conn, map[string]any{"type": "cancel", "id": 99}) // has no reply
		send(t, conn, map[string]any{"type": "cancel", "id": id})
		expectReply(t, conn, id, 499)
	}
	<-gate.cancelled
	close(gate.open)
	expectReply(t, conn, 2, 0)
}

func TestHelloNamesTheProtocolAndItsJobs(t *testing.T) {
	conn := start(t, Config{}, defaultLimits()).dial()
	send(t, conn, object{"type": "hello", "id": 4})
	const want = `{"type":"hello","id":4,"protocol":3,"jobs":["fix","locate","run"]}` + "\n"
	if _, got, err := conn.ReadMessage(); string(got) != want {
		t.Errorf("got %s (%v)", got, err)
	}
}
