package admin

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"cmend/backend/api"
)

const (
	tokenWait   = 10 * time.Second // for a socket's first message
	socketIdle  = 90 * time.Second // for an answer to a ping
	socketWrite = 30 * time.Second
	statePause  = 500 * time.Millisecond // at least, between two states on one socket
)

var upgrader = websocket.Upgrader{
	Error: func(w http.ResponseWriter, r *http.Request, status int, _ error) {
		refusal(status, "This address is a websocket; for plain HTTP, use GET %sstate.", prefix).ServeHTTP(w, r)
	},
}

type message struct {
	Type   string `json:"type"`
	State  *State `json:"state,omitempty"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
}

// socket sends the state at once, and again after changes.
func (a *Admin) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has replied
	}
	defer conn.Close()
	conn.SetReadLimit(1 << 10)
	_ = conn.SetReadDeadline(time.Now().Add(tokenWait)) // if this fails, so does the read
	_, first, err := conn.ReadMessage()
	if err != nil {
		return
	}
	var hello struct{ Token string }
	if json.Unmarshal(first, &hello) != nil || !a.isToken(hello.Token) {
		refuse(conn, errToken, websocket.ClosePolicyViolation)
		return
	}

	gone := listen(conn)
	ping := time.NewTicker(socketIdle / 3)
	defer ping.Stop()
	var changed <-chan struct{}
	due := time.After(0)
	for err == nil {
		select {
		case <-changed:
			changed, due = nil, time.After(statePause)
		case <-due:
			changed = a.changes.next() // before the state is read, so that no change is missed
			err = a.sendState(conn)
		case <-ping.C:
			err = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(socketWrite))
		case <-a.stopped:
			hangUp(conn, websocket.CloseGoingAway)
			return
		case <-gone:
			return
		}
	}
}

// listen drops what the client sends. The channel is closed when the client has gone, or answers no ping.
func listen(conn *websocket.Conn) <-chan struct{} {
	gone := make(chan struct{})
	alive := func(string) error { return conn.SetReadDeadline(time.Now().Add(socketIdle)) }
	conn.SetPongHandler(alive)
	go func() {
		defer close(gone)
		for err := alive(""); err == nil; {
			_, _, err = conn.NextReader()
		}
	}()
	return gone
}

func (a *Admin) sendState(conn *websocket.Conn) error {
	state, err := a.state()
	if err != nil {
		refuse(conn, a.explain(err), websocket.CloseInternalServerErr)
		return err
	}
	return send(conn, message{Type: "state", State: &state})
}

func send(conn *websocket.Conn, m message) error {
	if err := conn.SetWriteDeadline(time.Now().Add(socketWrite)); err != nil {
		return err
	}
	return conn.WriteJSON(m)
}

func refuse(conn *websocket.Conn, why *api.Error, code int) {
	if send(conn, message{Type: "error", Status: why.Status, Error: why.Message}) == nil {
		hangUp(conn, code)
	}
}

func hangUp(conn *websocket.Conn, code int) {
	_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(socketWrite))
}
