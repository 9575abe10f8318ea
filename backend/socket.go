package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/api"
)

var upgrader = websocket.Upgrader{
	CheckOrigin: func(*http.Request) bool { return true }, // package origins has checked
	Error: func(w http.ResponseWriter, r *http.Request, status int, _ error) {
		(&api.Error{Status: status, Message: "This address is a websocket; for plain HTTP, use POST /api/v1/fix."}).ServeHTTP(w, r)
	},
}

// sockets serves /api/v1/ws.
type sockets struct {
	jobs     map[string]api.Job // by the type of their message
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
	finished := make(chan *task, s.limits.perSocket) // room for all, so that no job outlives the socket
	ping := time.NewTicker(s.limits.idle / 3)
	defer ping.Stop()
	draining, stopping := s.draining, false
	owed := map[*task]bool{} // not by id, which a careless client may repeat
	for !stopping || len(owed) > 0 {
		var err error
		select {
		case next := <-requests:
			switch {
			case next.Type == "hello":
				err = s.write(conn, hello(next.ID, s.jobs))
			case next.Type == "cancel":
				for started := range owed {
					if started.id == next.ID {
						started.cancel(errCancelled)
					}
				}
			case s.jobs[next.Type] == nil || next.Code == nil:
				err = s.write(conn, errorReply(next.ID, errMessage))
			case stopping:
				err = s.write(conn, errorReply(next.ID, errStopping))
			case len(owed) == s.limits.perSocket:
				err = s.write(conn, errorReply(next.ID, errTooMany))
			default:
				owed[begin(ctx, s.jobs[next.Type], next, finished)] = true
			}
		case done := <-finished:
			delete(owed, done)
			err = s.write(conn, done.reply)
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

// task is one request at work.
type task struct {
	id     int64
	cancel context.CancelCauseFunc
	reply  reply // set once it is finished
}

func begin(ctx context.Context, job api.Job, next request, finished chan<- *task) *task {
	ctx, cancel := context.WithCancelCause(ctx)
	t := &task{id: next.ID, cancel: cancel}
	go func() {
		defer cancel(nil)
		answer, err := job(ctx, next.Request)
		t.reply = reply{Type: "answer", ID: t.id, Answer: answer}
		if err != nil {
			t.reply = errorReply(t.id, cmp.Or(context.Cause(ctx), err))
		}
		finished <- t
	}()
	return t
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
