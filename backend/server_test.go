package backend

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"cmend/internal/engine"
	"cmend/internal/source"
)

func TestFiles(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	for path, contentType := range map[string]string{"/": "text/html", "/embed.js": "text/javascript", "/engine.wasm": "application/wasm"} {
		got := s.do("GET", path, "", "Origin", "https://elsewhere.example")
		expect(t, got, 200)
		if !strings.HasPrefix(got.header.Get("Content-Type"), contentType) ||
			got.header.Get("Access-Control-Allow-Origin") != "*" || got.header.Get("Cache-Control") != "no-cache" {
			t.Errorf("%s: %v", path, got.header)
		}
		expect(t, s.do("GET", path, "", "If-None-Match", got.header.Get("ETag")), 304)
		expect(t, s.do("GET", path, "", "If-None-Match", `W/"older"`), 200)
	}
	expect(t, s.do("GET", "/missing.js", ""), 404, `"error"`)
	expect(t, s.do("POST", "/", ""), 405, `"error"`)
}

func TestTheEngineIsCompressed(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	got := s.do("GET", "/engine.wasm", "", "Accept-Encoding", "gzip")
	if unpacked := must(io.ReadAll(must(gzip.NewReader(strings.NewReader(got.body))))); string(unpacked) != wasm {
		t.Errorf("unpacked to %d bytes, want %d", len(unpacked), len(wasm))
	}
	expect(t, s.do("GET", "/engine.wasm", "", "Accept-Encoding", "gzip", "If-None-Match", got.header.Get("ETag")), 304)
	for accepted, want := range map[string]string{"gzip, br": "gzip", "br;q=1, gzip;q=0.5": "gzip", "gzip;q=0.0": "", "br": ""} {
		if got := s.do("GET", "/engine.wasm", "", "Accept-Encoding", accepted).header.Get("Content-Encoding"); got != want {
			t.Errorf("%s got %q", accepted, got)
		}
	}
}

func TestTheDialectReachesThePageAndTheAPI(t *testing.T) {
	s := start(t, Config{Dialect: source.Dialect{Headers: map[string]string{"course.h": "typedef int mark;"}}}, defaultLimits())
	// With no compiler there is no backend either: the page has nothing to gain by sending code.
	expect(t, s.do("GET", "/settings.json", ""), 200, `{"version":1,"dialect":{"headers":{"course.h":"typedef int mark;"}}}`)
	expect(t, s.post("#include \"course.h\"\nint main(void) { mark m = 0; return m; }\n"), 200, `"status":"ok"`)
}

func TestFix(t *testing.T) {
	s := start(t, Config{}, defaultLimits())
	expect(t, s.do("GET", "/healthz", ""), 200, `"compiler":"off"`)
	expect(t, s.post(broken), 200, `"status":"fixed"`, "return secret; }", `"checker":"quick"`)
	expect(t, s.post(""), 400, "no code")
	expect(t, s.post("\x7fELF\x00\x00\x00\x00"), 400, "binary")
	expect(t, s.post(strings.Repeat("x", engine.MaxBytes+1)), 413, "1 MB")
	s.await("/metrics", `cmend_http_requests_total{code="400",route="fix"} 2`)
	expect(t, s.do("GET", "/metrics", ""), 200,
		`cmend_http_request_duration_seconds_count{route="healthz"} 1`,
		`cmend_repairs_total{checker="quick",outcome="fixed"} 1`,
		`cmend_repair_duration_seconds_count{checker="quick"} 4`)
}

func TestFailuresLogNoCode(t *testing.T) {
	for _, check := range []compiler{
		func(context.Context) error { return fmt.Errorf("near %s: %w", correct, errors.New("exit status 4")) },
		func(context.Context) error { return errors.New("no verdict: " + correct) },
		func(context.Context) error { panic(correct) },
	} {
		s := startFull(t, check, defaultLimits())
		expect(t, s.post(correct), 500, "The server failed")
		conn := s.dial()
		ask(t, conn, 1, correct)
		expectReply(t, conn, 1, 500)
		if log := s.log.String(); strings.Contains(log, "secret") || !strings.Contains(log, "outcome=failed") {
			t.Errorf("the log is:\n%s", log)
		}
	}
}

func TestASlowRepairTimesOut(t *testing.T) {
	limits := defaultLimits()
	limits.job = 20 * time.Millisecond
	expect(t, startFull(t, newGate().check, limits).post(correct), 503, "out of time")
}

func TestOrigins(t *testing.T) {
	const course, other = "https://cs.example.edu", "https://other.example"
	closed := start(t, Config{}, defaultLimits())
	open := start(t, Config{AllowOrigins: []string{course + "/"}}, defaultLimits())
	for _, c := range []struct {
		site
		origin string
		status int
	}{
		{closed, "http://" + closed.address, 200}, {closed, course, 403}, {closed, "null", 403},
		{open, "http://" + open.address, 200}, {open, course, 200}, {open, other, 403},
	} {
		expect(t, c.post(correct, "Origin", c.origin), c.status)
		if _, err := c.tryDial(http.Header{"Origin": {c.origin}}); (err == nil) != (c.status == 200) {
			t.Errorf("a websocket from %s: %v", c.origin, err)
		}
	}
	preflight := open.do("OPTIONS", "/api/v1/fix", "", "Origin", course,
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "content-type")
	if preflight.status != 204 || preflight.header.Get("Access-Control-Allow-Origin") != course {
		t.Errorf("preflight: %+v", preflight)
	}
	for _, wrong := range []string{"cs.example.edu", course + "/week1", ""} {
		if _, err := New(Config{AllowOrigins: []string{wrong}}); err == nil {
			t.Errorf("%q was taken for an origin", wrong)
		}
	}
}
