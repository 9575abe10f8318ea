package backend

import (
	"maps"
	"net/http"
	"slices"

	"cmend/backend/api"
)

// protocol rises when a type of message is added. A change that would break a client gets a new address instead.
const protocol = 3

// request and reply are the messages of /api/v1/ws; docs/api.md describes them.
type request struct {
	Type string `json:"type"`
	ID   int64  `json:"id"`
	api.Request
}

type reply struct {
	Type     string   `json:"type"`
	ID       int64    `json:"id"`
	Answer   any      `json:"answer,omitempty"`
	Status   int      `json:"status,omitempty"`
	Error    string   `json:"error,omitempty"`
	Protocol int      `json:"protocol,omitempty"`
	Jobs     []string `json:"jobs,omitempty"`
}

var (
	errMessage   = &api.Error{Status: http.StatusBadRequest, Message: `A message must be JSON text like {"type": "fix", "id": 1, "code": "..."}.`}
	errTooMany   = &api.Error{Status: http.StatusTooManyRequests, Message: "Too many requests on this connection are unanswered; wait for one."}
	errStopping  = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is stopping; try again in a moment."}
	errCancelled = &api.Error{Status: 499, Message: "The request was cancelled."} // nginx's status for it
)

func errorReply(id int64, err error) reply {
	known := api.AsError(err)
	return reply{Type: "error", ID: id, Status: known.Status, Error: known.Message}
}

func hello(id int64, jobs map[string]api.Job) reply {
	return reply{Type: "hello", ID: id, Protocol: protocol, Jobs: slices.Sorted(maps.Keys(jobs))}
}
