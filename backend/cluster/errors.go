package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// failure is an error that is only its text, so errors.Is still knows it after it has crossed the network.
type failure string

func (f failure) Error() string { return string(f) }

// The ways in which a job fails. Test for them with errors.Is.
const (
	ErrFull        failure = "NATS has no room for more"
	ErrGaveUp      failure = "every worker that took the job died"
	ErrUnavailable failure = "the cluster is unavailable"
	ErrTooLarge    failure = "the job or its answer is too large for the cluster"
	ErrNoModel     failure = "NATS does not have that model"
	// ErrForgotten ends a Train, and is the cause of the handler's context, when Forget has deleted the job.
	ErrForgotten failure = "the training job was deleted"
)

// The codes that JetStream gives for a limit of the account, the memory, the server, the disk and one stream.
var noRoom = []jetstream.ErrorCode{10002, 10023, 10028, 10047, 10077}

// orFull turns NATS's ways of saying that it has no room into ErrFull.
func orFull(err error) error {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && slices.Contains(noRoom, refusal.ErrorCode) {
		return fmt.Errorf("%w (%s)", ErrFull, refusal.Description)
	}
	return err
}

// orUnavailable blames the cluster for any error that has no name of its own.
func orUnavailable(err error) error {
	if _, named := errors.AsType[failure](err); err == nil || named {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
