package backend

import (
	"net/http"

	"cmend/backend/api"
	"cmend/backend/work"
)

// protocol rises when a type of message is added. A change that would break a client gets a new address instead.
const protocol = 3

// request and reply are the messages of /api/v1/ws; docs/api.md describes them.
type request struct {
	Type string `json:"type"`
	ID   int64  `json:"id"`
	api.Request
	held *hold // its bytes, and later its answer's
}

type reply struct {
	Type       string      `json:"type"`
	ID         int64       `json:"id"`
	Answer     any         `json:"answer,omitempty"`
	Status     int         `json:"status,omitempty"`
	Error      string      `json:"error,omitempty"`
	Protocol   int         `json:"protocol,omitempty"`
	Jobs       []work.Lane `json:"jobs,omitempty"`
	RetryAfter int         `json:"retry_after,omitempty"` // seconds
	KeepsCode  bool        `json:"keeps_code,omitempty"`
}

var (
	errMessage  = &api.Error{Status: http.StatusBadRequest, Message: `A message must be JSON text like {"type": "fix", "id": 1, "code": "..."}.`}
	errTooMany  = &api.Error{Status: http.StatusTooManyRequests, Message: "Too many requests on this connection are unanswered; wait for one."}
	errStopping = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is stopping; try again in a moment."}
)

func errorReply(id int64, err error) reply {
	known := api.AsError(err)
	return reply{Type: "error", ID: id, Status: known.Status, Error: known.Message, RetryAfter: known.RetryAfter()}
}

func hello(id int64, keepsCode bool) reply {
	return reply{Type: "hello", ID: id, Protocol: protocol, Jobs: work.Lanes, KeepsCode: keepsCode}
}
