package backend

import (
	"context"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/work"
)

// session is one websocket's only writer. No job waits for it, so a client that reads slowly holds no worker.
type session struct {
	*sockets
	conn     *websocket.Conn
	owed     map[*task]bool // not by id, which a careless client may repeat
	finished chan *task     // has room for all
	stopping bool
}

// task is one request at work.
type task struct {
	id     int64
	held   *hold
	cancel func()
	reply  reply // set once it is finished
}

func newSession(s *sockets, conn *websocket.Conn) *session {
	return &session{sockets: s, conn: conn, owed: map[*task]bool{}, finished: make(chan *task, s.limits.perSocket)}
}

// answer returns when the client has gone, or when the server is stopping and owes no reply.
func (s *session) answer(ctx context.Context, requests <-chan request) {
	defer s.forget()
	ping := time.NewTicker(s.limits.idle / 3)
	defer ping.Stop()
	for draining := s.draining; !s.stopping || len(s.owed) > 0; {
		var err error
		select {
		case next := <-requests:
			err = s.take(ctx, next)
		case done := <-s.finished:
			delete(s.owed, done)
			err = s.write(done.reply)
			done.held.release()
		case <-ping.C:
			err = s.conn.WriteControl(websocket.PingMessage, nil, s.deadline())
		case <-draining:
			draining, s.stopping = nil, true
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
	_ = s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""), s.deadline())
}

func (s *session) take(ctx context.Context, next request) (err error) {
	switch {
	case next.Type == "hello":
		err = s.write(hello(next.ID, s.jobs.config.keepsCode()))
	case next.Type == "cancel":
		for started := range s.owed {
			if started.id == next.ID {
				started.cancel()
			}
		}
	case !slices.Contains(work.Lanes, work.Lane(next.Type)) || next.Code == nil:
		err = s.write(errorReply(next.ID, errMessage))
	case s.stopping:
		err = s.write(errorReply(next.ID, errStopping))
	case len(s.owed) == s.limits.perSocket:
		err = s.write(errorReply(next.ID, errTooMany))
	default:
		s.begin(ctx, next)
		return nil
	}
	next.held.release()
	return err
}

func (s *session) begin(ctx context.Context, next request) {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{id: next.ID, held: next.held, cancel: cancel}
	s.owed[t] = true
	go func() {
		defer cancel()
		answer, err := s.jobs.answer(ctx, work.Lane(next.Type), next.Request, t.held)
		t.reply = reply{Type: "answer", ID: t.id, Answer: answer, KeepsCode: s.jobs.config.keepsCode()}
		if err != nil {
			t.reply = errorReply(t.id, err)
		}
		s.finished <- t
	}()
}

// forget cancels what is still owed, and gives back its bytes.
func (s *session) forget() {
	for t := range s.owed {
		t.cancel()
	}
	for range len(s.owed) {
		(<-s.finished).held.release()
	}
}

func (s *session) write(message reply) error {
	if err := s.conn.SetWriteDeadline(s.deadline()); err != nil {
		return err
	}
	return s.conn.WriteJSON(message)
}
