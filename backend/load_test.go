package backend

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/internal/quota"
	"cmend/backend/work"
)

func (s site) awaitWaiting(n int) {
	s.t.Helper()
	s.await("/metrics", fmt.Sprintf("cmend_queue_waiting{job=\"fix\"} %d\n", n))
}

func from(address string) http.Header { return http.Header{"X-Forwarded-For": {address}} }

func expectRetry(t *testing.T, got response, status int) {
	t.Helper()
	if expect(t, got, status, `"error"`); got.header.Get("Retry-After") == "" {
		t.Errorf("%v has no Retry-After", got.header)
	}
}

func TestAFullQueueRefusesTheGreedyAndAdmitsOthers(t *testing.T) {
	limits, gate := defaultLimits(), newGate()
	limits.room[work.Fix], limits.roomEach = 2, 0
	s := start(t, Config{Workers: judging(gate.check, 1), BehindProxy: true}, limits)
	greedy, classmate := must(s.tryDial(from("10.0.0.1"))), must(s.tryDial(from("10.0.0.1")))
	ask(t, s.dial(), 0, numbered(0))
	<-gate.entered
	for n := 1; n <= 2; n++ {
		ask(t, greedy, int64(n), numbered(n))
		s.awaitWaiting(n)
	}
	ask(t, classmate, 3, numbered(3))
	expectReply(t, greedy, 2, 429)
	expectRetry(t, s.post(numbered(4), "X-Forwarded-For", "10.9.9.9, 10.0.0.1"), 503)
	if len(gate.entered) > 0 {
		t.Error("two repairs ran at once")
	}

	outsider := must(s.tryDial(from("10.0.0.2")))
	ask(t, outsider, 5, numbered(5))
	expectReply(t, classmate, 3, 503) // the newest of the address that has the most
	close(gate.open)
	expectReply(t, greedy, 1, 0)
	expectReply(t, outsider, 5, 0)
	s.await("/metrics", "cmend_held_bytes 0\n")
}

func TestNobodyWaitsForTheirTurnForEver(t *testing.T) {
	limits, gate := defaultLimits(), newGate()
	limits.wait = 50 * time.Millisecond
	s := start(t, Config{Workers: judging(gate.check, 1)}, limits)
	conn := s.dial()
	ask(t, conn, 1, numbered(1))
	<-gate.entered
	expectRetry(t, s.post(numbered(2)), 503)
	close(gate.open)
	expectReply(t, conn, 1, 0)
}

func TestEqualRequestsAreComputedOnce(t *testing.T) {
	gate := newGate()
	s := startFull(t, gate.check, defaultLimits())
	first, second := s.dial(), s.dial()
	ask(t, first, 1, correct)
	<-gate.entered
	send(t, second, object{"type": "fix", "id": 2, "code": correct, "client": "other", "assignment": "week 1"})
	send(t, second, object{"type": "hello", "id": 3})
	_, _, _ = second.ReadMessage()
	close(gate.open)
	expectReply(t, first, 1, 0)
	expectReply(t, second, 2, 0)
	expect(t, s.post(correct), 200, `"status":"ok"`)
	expect(t, s.do("GET", "/metrics", ""), 200, `cmend_cache_lookups_total{result="miss"} 1`)
	if len(gate.entered) > 0 {
		t.Error("the program was checked again")
	}
	s.postIn(`{"standard": "c11"}`, correct)
	s.job("fix", object{"code": correct, "attention": true})
	expect(t, s.do("GET", "/metrics", ""), 200, `cmend_cache_lookups_total{result="miss"} 3`)
}

func TestRates(t *testing.T) {
	limits := defaultLimits()
	limits.clientRate, limits.addressRate = pace{0, 1}, pace{0, 2}
	s := start(t, Config{}, limits)
	as := func(client string) response { return s.job("fix", object{"code": correct, "client": client}) }
	expect(t, as("a"), 200)
	expectRetry(t, as("a"), 429)
	expect(t, as("b"), 200)
	expectRetry(t, as("c"), 429)
	expectRetry(t, s.post(correct, "X-Forwarded-For", "10.0.0.1"), 429) // there is no proxy to trust
	expect(t, as(strings.Repeat("x", 65)), 400, "64 bytes")
}

func TestAddresses(t *testing.T) {
	for forwarded, want := range map[string]string{
		"": "192.0.2.1", "1.1.1.1, 10.0.0.1": "10.0.0.1", "10.0.0.1:99": "10.0.0.1", "::ffff:10.0.0.1": "10.0.0.1",
		"2001:db8::1": "2001:db8::/64", "[2001:db8::2]:99": "2001:db8::/64", "made up": "unknown",
	} {
		r := httptest.NewRequest("GET", "/", nil)
		r.Header = from(forwarded)
		if got := newClients(defaultLimits(), true).who(r).Address; got != want {
			t.Errorf("%q gave %q", forwarded, got)
		}
	}
}

func TestConnectionsAreBounded(t *testing.T) {
	limits := defaultLimits()
	limits.connections = quota.Limits{Total: 9, PerAddress: 1}
	s := start(t, Config{}, limits)
	conn := s.dial()
	expectRetry(t, s.post(correct), 429)
	_ = conn.Close()
	s.until("the connection to be given back", func() bool { return s.post(correct).status == 200 })

	limits.sockets = quota.Limits{Total: 2, PerAddress: 1}
	s = start(t, Config{BehindProxy: true}, limits)
	must(s.tryDial(from("10.0.0.1")))
	expectRetry(t, s.do("GET", "/api/v1/ws", "", "X-Forwarded-For", "10.0.0.1"), 429)
	must(s.tryDial(from("10.0.0.2")))
	expectRetry(t, s.do("GET", "/api/v1/ws", "", "X-Forwarded-For", "10.0.0.3"), 503)
}

func TestASlowSenderHoldsNoWorkerAndNoRoomOfSmallRequests(t *testing.T) {
	limits, gate := defaultLimits(), newGate()
	limits.large = quota.Limits{Total: 1, PerAddress: 9}
	close(gate.open)
	s := start(t, Config{Workers: judging(gate.check, 1)}, limits)
	slow := must(net.Dial("tcp", s.address))
	must(fmt.Fprintf(slow, "POST /api/v1/fix HTTP/1.1\r\nHost: a\r\nContent-Length: 999999\r\n\r\n%s", strings.Repeat(" ", smallBytes+1)))
	s.await("/metrics", fmt.Sprintf("cmend_held_bytes %d\n", smallBytes+1))

	expect(t, s.post(correct), 200)
	large := correct + strings.Repeat(" ", smallBytes)
	expectRetry(t, s.post(large), 503)
	conn := s.dial()
	ask(t, conn, 1, large)
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseTryAgainLater) {
		t.Errorf("got %v, want close code 1013", err)
	}
	_ = slow.Close()
	s.await("/metrics", "cmend_held_bytes 0\n")
}

func TestAMessageThatNeverEndsClosesItsSocket(t *testing.T) {
	limits := defaultLimits()
	limits.transfer, limits.idle = 50*time.Millisecond, time.Hour
	conn := start(t, Config{}, limits).dial()
	must(conn.NetConn().Write([]byte{0x81, 0x80 | 9, 0, 0, 0, 0, '{'})) // the first of 9 bytes of text
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseAbnormalClosure) {
		t.Errorf("got %v, want the connection closed", err)
	}
}
