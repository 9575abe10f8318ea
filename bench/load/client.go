package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// patience is longer than the server's own limit on a request, so a request that outlasts it is lost.
const patience = 90 * time.Second

type request struct {
	Type       string `json:"type,omitempty"`
	ID         int    `json:"id,omitempty"`
	Code       string `json:"code"`
	Client     string `json:"client,omitempty"`
	Assignment string `json:"assignment,omitempty"`
	Told       bool   `json:"told,omitempty"`
}

// fate is how a request ended.
type fate int

const (
	full    fate = iota // answered, with clang's word
	quick               // answered, with only the quick checker's
	retry               // refused with 429 or 503, and told when to try again
	failed              // any other error with a message
	dropped             // the connection failed
	lost                // silence, or a reply that makes no sense
	fates
)

func fateOf(status int, checker, complaint string, saysWhen bool) fate {
	switch {
	case status == http.StatusOK && checker == "clang":
		return full
	case status == http.StatusOK && checker == "quick":
		return quick
	case status == http.StatusOK || complaint == "":
		return lost
	case saysWhen && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable):
		return retry
	}
	return failed
}

// web uses no proxy, and keeps a connection for each request in flight.
var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200, IdleConnTimeout: 5 * time.Second}}

// post asks over HTTP.
func post(ctx context.Context, address string, r request) fate {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, _ := json.Marshal(r) // it has only strings, numbers and booleans
	asking, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/api/v1/fix", bytes.NewReader(body))
	if err != nil {
		return dropped
	}
	response, err := web.Do(asking)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	var reply struct{ Checker, Error string }
	switch {
	case err != nil && ctx.Err() == nil:
		return dropped
	case err != nil || json.Unmarshal(body, &reply) != nil:
		return lost
	}
	return fateOf(response.StatusCode, reply.Checker, reply.Error, response.Header.Get("Retry-After") != "")
}

// A socket is one page's websocket.
type socket struct {
	conn   *websocket.Conn
	client string
	closed chan struct{}

	mutex   sync.Mutex
	lastID  int
	waiting map[int]chan fate
}

func dial(ctx context.Context, address, client string) (*socket, error) {
	dialer := websocket.Dialer{HandshakeTimeout: patience}
	conn, _, err := dialer.DialContext(ctx, "ws://"+address+"/api/v1/ws", nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	s := &socket{conn: conn, client: client, closed: make(chan struct{}), waiting: map[int]chan fate{}}
	go s.read()
	return s, nil
}

// read also answers the server's pings. A second reply to one request closes the socket, and so is noticed.
func (s *socket) read() {
	defer close(s.closed)
	for {
		var reply struct {
			Type, Error string
			ID, Status  int
			RetryAfter  float64 `json:"retry_after"`
			Answer      struct{ Checker string }
		}
		if s.conn.ReadJSON(&reply) != nil {
			return
		}
		if reply.Type == "answer" {
			reply.Status = http.StatusOK
		}
		s.mutex.Lock()
		asker, asked := s.waiting[reply.ID]
		delete(s.waiting, reply.ID)
		s.mutex.Unlock()
		if !asked {
			return
		}
		asker <- fateOf(reply.Status, reply.Answer.Checker, reply.Error, reply.RetryAfter > 0)
	}
}

func (s *socket) ask(code string) fate {
	reply := make(chan fate, 1)
	s.mutex.Lock()
	s.lastID++
	s.waiting[s.lastID] = reply
	err := s.conn.WriteJSON(request{Type: "fix", ID: s.lastID, Code: code, Client: s.client})
	s.mutex.Unlock()
	if err != nil {
		return dropped
	}
	select {
	case f := <-reply:
		return f
	case <-s.closed:
		return dropped
	case <-time.After(patience):
		return lost
	}
}

func (s *socket) isOpen() bool {
	select {
	case <-s.closed:
		return false
	default:
		return true
	}
}
