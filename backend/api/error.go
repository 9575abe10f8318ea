package api

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"cmend/internal/engine"
)

// Error is a failure as the client sees it.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"` // one sentence
}

func (e *Error) Error() string { return e.Message }

// RetryAfter is the seconds after which the same request may do better, or 0 if it will not.
func (e *Error) RetryAfter() int {
	switch e.Status {
	case http.StatusTooManyRequests:
		return 2
	case http.StatusServiceUnavailable:
		return 5
	}
	return 0
}

// ServeHTTP answers a request with the error.
func (e *Error) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if seconds := e.RetryAfter(); seconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	writeJSON(w, e.Status, e)
}

// ErrForbidden answers code that is sent although the course forbids it.
var ErrForbidden = &Error{http.StatusForbidden, "The server's course does not allow code to be sent to it."}

// ErrNoSandbox answers a run or a locate on a server that can do neither.
var ErrNoSandbox = &Error{http.StatusNotImplemented, "This server has no sandbox, so it cannot run programs."}

var errTooLarge = &Error{http.StatusRequestEntityTooLarge, "This request is too large; a program may be 1 MB, and 6 MB with its course, input and tests."}

// BadRequest passes on an error that blames the request.
func BadRequest(err error) *Error { return &Error{http.StatusBadRequest, sentence(err)} }

// AsError chooses the status and the sentence for err. It keeps the server's own failures to itself.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, engine.ErrTooLarge):
		return &Error{http.StatusRequestEntityTooLarge, sentence(err)}
	case engine.Refused(err):
		return BadRequest(err)
	default:
		return &Error{http.StatusInternalServerError, "The server failed while it checked this program."}
	}
}

func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
