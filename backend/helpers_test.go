package backend

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/work"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
	"cmend/internal/source"
)

const (
	correct = "int main(void) { int secret = 0; return secret; }\n"
	broken  = "int main(void) { int secret = 0; return secret }\n"
)

var wasm = strings.Repeat("\x00asm", 4096)

// compiler is a compiler that a test controls. It accepts every program once check returns nil.
type compiler func(context.Context) error

func (compiler) Name() string { return "testcc" }

func (check compiler) Check(ctx context.Context, programs []string, _ source.Dialect) ([][]source.Diagnostic, error) {
	return make([][]source.Diagnostic, len(programs)), check(ctx)
}

// gate holds each check until it is opened.
type gate struct{ entered, cancelled, open chan struct{} }

func newGate() gate {
	return gate{make(chan struct{}, 100), make(chan struct{}, 100), make(chan struct{})}
}

func (g gate) check(ctx context.Context) error {
	g.entered <- struct{}{}
	select {
	case <-g.open:
		return nil
	case <-ctx.Done():
		g.cancelled <- struct{}{}
		return ctx.Err()
	}
}

type logBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

// site is a server on a real port of the loopback interface.
type site struct {
	t       *testing.T
	address string
	log     *logBuffer
	stop    func()
	stopped chan struct{}
}

func start(t *testing.T, config Config, limits limits) site {
	t.Helper()
	log := &logBuffer{}
	config.Log = slog.New(slog.NewTextHandler(log, nil))
	config.Page = fstest.MapFS{
		"index.html":    {Data: []byte("<c-mend></c-mend>")},
		"admin.html":    {Data: []byte("<h1>Admin</h1>")},
		"embed.js":      {Data: []byte("export {};")},
		"engine.wasm":   {Data: []byte(wasm)},
		"settings.json": {Data: []byte("{}")},
	}
	if config.Workers == nil {
		config.Workers = local(work.Options{})
	}
	server := must(newServer(config, limits))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(context.Background())
	s := site{t, listener.Addr().String(), log, stop, make(chan struct{})}
	go func() {
		defer close(s.stopped)
		if err := server.Serve(ctx, listener); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	t.Cleanup(func() {
		stop()
		<-s.stopped
	})
	return s
}

// local returns workers with the built-in model, and two places for fixes unless options say otherwise.
func local(options work.Options) *work.Local {
	options.Engine.Proposer = must(engine.LoadProposer(weights.Edit))
	options.Workers, options.Log = cmp.Or(options.Workers, 2), slog.New(slog.DiscardHandler)
	return work.NewLocal(options)
}

// judging returns workers that have check for their compiler.
func judging(check compiler, workers int) *work.Local {
	return local(work.Options{Engine: engine.Engine{Compiler: check}, Workers: workers})
}

func startFull(t *testing.T, check compiler, limits limits) site {
	t.Helper()
	return start(t, Config{Workers: judging(check, 2)}, limits)
}

// numbered returns a correct program that is like no other number's.
func numbered(n int) string { return fmt.Sprintf("%s// %d\n", correct, n) }

type response struct {
	status int
	header http.Header
	body   string
}

// client keeps no spare connections, for which a stopping server would wait.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true}}

// do sends a request. header is names and values in turn.
func (s site) do(method, path, body string, header ...string) response {
	request := must(http.NewRequest(method, "http://"+s.address+path, strings.NewReader(body)))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	got := must(client.Do(request))
	defer func() { _ = got.Body.Close() }()
	return response{got.StatusCode, got.Header, string(must(io.ReadAll(got.Body)))}
}

func (s site) post(code string, header ...string) response {
	return s.do("POST", "/api/v1/fix", string(must(json.Marshal(engine.Request{Code: code}))), header...)
}

// await polls until the body at path holds want.
func (s site) await(path, want string) {
	s.t.Helper()
	s.until(path+" to say "+want, func() bool { return strings.Contains(s.do("GET", path, "").body, want) })
}

func (s site) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (s site) tryDial(header http.Header) (*websocket.Conn, error) {
	conn, _, err := websocket.DefaultDialer.Dial("ws://"+s.address+"/api/v1/ws", header)
	if err != nil {
		return nil, err
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn, conn.SetReadDeadline(time.Now().Add(time.Minute))
}

func (s site) dial() *websocket.Conn { return must(s.tryDial(nil)) }

func ask(t *testing.T, conn *websocket.Conn, id int64, code string) {
	t.Helper()
	send(t, conn, map[string]any{"type": "fix", "id": id, "code": code})
}

func send(t *testing.T, conn *websocket.Conn, message any) {
	t.Helper()
	if err := conn.WriteJSON(message); err != nil {
		t.Fatal(err)
	}
}

// expectReply reads one reply. A status of 0 expects an answer.
func expectReply(t *testing.T, conn *websocket.Conn, id int64, status int) reply {
	t.Helper()
	var got reply
	if err := conn.ReadJSON(&got); err != nil {
		t.Fatal(err)
	}
	answered := got.Type == "answer" && got.Answer != nil
	failed := got.Type == "error" && got.Error != ""
	if got.ID != id || got.Status != status || answered != (status == 0) || failed == answered ||
		(got.RetryAfter > 0) != (status == 429 || status == 503) {
		t.Fatalf("got %+v, want id %d and status %d", got, id, status)
	}
	return got
}

func expect(t *testing.T, got response, status int, says ...string) {
	t.Helper()
	if got.status != status {
		t.Errorf("got status %d and %.200s, want %d", got.status, got.body, status)
	}
	for _, want := range says {
		if !strings.Contains(got.body, want) {
			t.Errorf("%s is missing from %.2000s", want, got.body)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
