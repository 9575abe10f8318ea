package backend

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/api"
	"cmend/internal/engine"
)

// request and reply are the messages of /api/v1/ws; docs/api.md describes them.
type request struct {
	Type string  `json:"type"`
	ID   int64   `json:"id"`
	Code *string `json:"code"`
}

type reply struct {
	Type   string         `json:"type"`
	ID     int64          `json:"id"`
	Answer *engine.Answer `json:"answer,omitempty"`
	Status int            `json:"status,omitempty"`
	Error  string         `json:"error,omitempty"`
}

var (
	errMessage  = &api.Error{Status: http.StatusBadRequest, Message: `A message must be JSON text like {"type": "fix", "id": 1, "code": "..."}.`}
	errTooMany  = &api.Error{Status: http.StatusTooManyRequests, Message: "Too many requests on this connection are unanswered; wait for one."}
	errStopping = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is stopping; try again in a moment."}
)

func errorReply(id int64, err error) reply {
	known := api.AsError(err)
	return reply{Type: "error", ID: id, Status: known.Status, Error: known.Message}
}

var upgrader = websocket.Upgrader{
	CheckOrigin: func(*http.Request) bool { return true }, // origins.guard has checked
	Error: func(w http.ResponseWriter, r *http.Request, status int, _ error) {
		(&api.Error{Status: status, Message: "This address is a websocket; for plain HTTP, use POST /api/v1/fix."}).ServeHTTP(w, r)
	},
}

// sockets serves /api/v1/ws.
type sockets struct {
	fix      api.FixFunc
	limits   limits
	open     prometheus.Gauge
	draining chan struct{}  // closed at shutdown
	active   sync.WaitGroup // http.Server.Shutdown does not wait for upgraded connections
}

func (s *sockets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.active.Add(1)
	defer s.active.Done()
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	defer func() { _ = conn.Close() }()
	s.open.Inc()
	defer s.open.Dec()

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	requests := make(chan request)
	go func() {
		defer cancel() // the client has gone, and its work goes too
		s.read(ctx, conn, requests)
	}()
	s.answer(ctx, conn, requests)
}

// read passes on requests until the connection fails. A malformed one is passed on with no type.
func (s *sockets) read(ctx context.Context, conn *websocket.Conn, requests chan<- request) {
	conn.SetReadLimit(api.MaxMessageBytes)
	alive := func(string) error { return conn.SetReadDeadline(time.Now().Add(s.limits.idle)) }
	conn.SetPongHandler(alive)
	for alive("") == nil {
		kind, message, err := conn.ReadMessage()
		if err != nil {
			return
		}
		var next request
		if kind != websocket.TextMessage || !utf8.Valid(message) || json.Unmarshal(message, &next) != nil {
			next.Type = ""
		}
		select {
		case requests <- next:
		case <-ctx.Done():
			return
		}
	}
}

// answer is the connection's only writer. It returns when the client has gone, or when the server is
// stopping and owes no reply.
func (s *sockets) answer(ctx context.Context, conn *websocket.Conn, requests <-chan request) {
	replies := make(chan reply, s.limits.perSocket) // room for all, so that no repair outlives the socket
	ping := time.NewTicker(s.limits.idle / 3)
	defer ping.Stop()
	draining, stopping, owed := s.draining, false, 0
	for !stopping || owed > 0 {
		var err error
		select {
		case next := <-requests:
			switch {
			case next.Type != "fix" || next.Code == nil:
				err = s.write(conn, errorReply(next.ID, errMessage))
			case stopping:
				err = s.write(conn, errorReply(next.ID, errStopping))
			case owed == s.limits.perSocket:
				err = s.write(conn, errorReply(next.ID, errTooMany))
			default:
				owed++
				go func() { replies <- s.repair(ctx, next) }()
			}
		case done := <-replies:
			owed--
			err = s.write(conn, done)
		case <-ping.C:
			err = conn.WriteControl(websocket.PingMessage, nil, s.deadline())
		case <-draining:
			draining, stopping = nil, true
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
	_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""), s.deadline())
}

func (s *sockets) repair(ctx context.Context, next request) reply {
	answer, err := s.fix(ctx, *next.Code)
	if err != nil {
		return errorReply(next.ID, err)
	}
	return reply{Type: "answer", ID: next.ID, Answer: &answer}
}

func (s *sockets) write(conn *websocket.Conn, message reply) error {
	if err := conn.SetWriteDeadline(s.deadline()); err != nil {
		return err
	}
	return conn.WriteJSON(message)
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
