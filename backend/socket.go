package backend

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"

	"cmend/backend/api"
	"cmend/backend/internal/fair"
	"cmend/backend/internal/quota"
)

var upgrader = websocket.Upgrader{
	CheckOrigin: func(*http.Request) bool { return true }, // package origins has checked
	Error: func(w http.ResponseWriter, r *http.Request, status int, _ error) {
		(&api.Error{Status: status, Message: "This address is a websocket; for plain HTTP, use POST /api/v1/fix."}).ServeHTTP(w, r)
	},
}

// sockets serves /api/v1/ws.
type sockets struct {
	jobs     *jobs
	limits   limits
	open     *quota.Quota
	draining chan struct{}  // closed at shutdown
	active   sync.WaitGroup // http.Server.Shutdown does not wait for upgraded connections
}

func newSockets(jobs *jobs) *sockets {
	s := &sockets{jobs: jobs, limits: jobs.limits, open: quota.New(jobs.limits.sockets), draining: make(chan struct{})}
	jobs.metrics.gauge("cmend_websockets", "Open websockets.", nil, s.open.Held)
	return s
}

func (s *sockets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.active.Add(1)
	defer s.active.Done()
	who := s.jobs.clients.who(r)
	if err := s.open.Take(who.Address, 1); err != nil {
		overQuota(err).ServeHTTP(w, r)
		return
	}
	defer s.open.Give(who.Address, 1)
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	defer func() { _ = conn.Close() }()

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	requests := make(chan request)
	go func() {
		defer cancel() // the client has gone, and its work goes too
		s.read(ctx, conn, who, requests)
	}()
	newSession(s, conn).answer(ctx, requests)
}

// read passes on requests until the connection fails. A client that sends too fast is read more slowly.
func (s *sockets) read(ctx context.Context, conn *websocket.Conn, who fair.Who, requests chan<- request) {
	conn.SetReadLimit(api.MaxMessageBytes)
	pace := s.limits.socketRate.limiter()
	alive := func() error { return conn.SetReadDeadline(time.Now().Add(s.limits.idle)) }
	between := true // pongs in the middle of a message must not let it take for ever
	conn.SetPongHandler(func(string) error {
		if !between {
			return pace.Wait(ctx)
		}
		return errors.Join(pace.Wait(ctx), alive())
	})
	pong := conn.PingHandler()
	conn.SetPingHandler(func(data string) error { return errors.Join(pace.Wait(ctx), pong(data)) })
	for alive() == nil {
		kind, body, err := conn.NextReader()
		if err != nil {
			return
		}
		between = false
		next := request{held: s.jobs.clients.hold(who)}
		size, err := s.parse(conn, kind, body, &next)
		if between = true; err == nil && pace.WaitN(ctx, 1+size/messageUnit) == nil {
			select {
			case requests <- next:
				continue
			case <-ctx.Done():
			}
		}
		next.held.release()
		return
	}
}

// parse reads the rest of a message. It leaves a malformed one with no type.
func (s *sockets) parse(conn *websocket.Conn, kind int, body io.Reader, next *request) (size int, err error) {
	if err := conn.SetReadDeadline(s.deadline()); err != nil {
		return 0, err
	}
	message, err := io.ReadAll(heldReader{body, next.held})
	if refusal, ok := errors.AsType[*api.Error](err); ok { // its id is unknown, so it can get no reply of its own
		_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseTryAgainLater, refusal.Message), s.deadline())
	}
	if err != nil || kind != websocket.TextMessage || !utf8.Valid(message) || json.Unmarshal(message, next) != nil {
		next.Type = ""
	}
	return len(message), err
}

func (s *sockets) deadline() time.Time { return time.Now().Add(s.limits.transfer) }

// wait returns when every socket has closed, or with an error when ctx ends first.
func (s *sockets) wait(ctx context.Context) error {
	closed := make(chan struct{})
	go func() {
		s.active.Wait()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
