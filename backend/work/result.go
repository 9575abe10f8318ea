package work

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"cmend/backend/api"
	"cmend/backend/cluster"
	"cmend/backend/procs"
	"cmend/internal/engine/runner"
)

// Result is what became of a job.
type Result struct {
	// Outcome is one word for the metrics: the answer's status, or the sort of failure.
	Outcome string
	// Answer is JSON, and Error is nil if there is one.
	Answer []byte
	Error  *api.Error
	// Kinds are those of a fix's answer, which its JSON may hide from the student.
	Kinds []string
	// Cause is for the log, when the failure is the server's own. It holds no code.
	Cause string
	// Checker is the best one that the job had.
	Checker string
}

// Log writes one line about the result, with more attributes.
func (r Result) Log(log *slog.Logger, lane Lane, more ...any) {
	attributes := append([]any{"checker", r.Checker, "outcome", r.Outcome}, more...)
	if r.Cause != "" {
		log.Error(string(lane), append(attributes, "error", r.Cause)...)
	} else {
		log.Info(string(lane), attributes...)
	}
}

// The failures that a client can wait out.
var (
	ErrBusy     = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server is busy; try again in a moment."}
	ErrTimeout  = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server ran out of time on this program."}
	errStarting = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server's sandbox is still starting; try again in a moment."}
	errNoWorker = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server cannot reach a worker; try again in a moment."}
)

var (
	errLost      = &api.Error{Status: http.StatusInternalServerError, Message: "The server's process for this program crashed or ran out of memory."}
	errTooLarge  = &api.Error{Status: http.StatusRequestEntityTooLarge, Message: "This request or its answer is larger than 8 MB, the most that the server's workers pass on."}
	errCancelled = &api.Error{Status: 499, Message: "The request was cancelled."} // nginx's status for it
)

// Failure is the result of a job that ended with err.
func Failure(err error) Result {
	is := func(target error) bool { return errors.Is(err, target) }
	known, isKnown := errors.AsType[*api.Error](err)
	switch {
	case is(runner.ErrTests):
		return Result{Outcome: "refused", Error: api.BadRequest(err)}
	case runner.Refused(err):
		return Result{Outcome: "refused", Error: api.AsError(err)}
	case is(cluster.ErrTooLarge):
		return Result{Outcome: "refused", Error: errTooLarge}
	case is(ErrBusy), is(cluster.ErrFull):
		return Result{Outcome: "busy", Error: ErrBusy}
	case isKnown && known.Status == http.StatusTooManyRequests:
		return Result{Outcome: "busy", Error: known}
	case is(ErrTimeout):
		return Result{Outcome: "timeout", Error: ErrTimeout}
	case is(context.Canceled):
		return Result{Outcome: "cancelled", Error: errCancelled}
	case is(procs.ErrStart):
		return Result{Outcome: "unavailable", Error: api.ErrNoSandbox}
	case is(cluster.ErrUnavailable), is(cluster.ErrNoModel):
		return Result{Outcome: "unavailable", Error: errNoWorker}
	case isKnown:
		return Result{Outcome: "unavailable", Error: known}
	case is(procs.ErrLost), is(cluster.ErrGaveUp):
		return Result{Outcome: "failed", Error: errLost, Cause: headline(err)}
	}
	return Result{Outcome: "failed", Error: api.AsError(err), Cause: headline(err)}
}

// headline is the innermost error up to its first colon. What follows one may be a compiler's output,
// which quotes the program.
func headline(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text, _, _ := strings.Cut(err.Error(), ":")
	return text
}
