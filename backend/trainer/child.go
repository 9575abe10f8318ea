package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// lastWords is how long a child has to write a checkpoint, once it is told to stop.
const lastWords = 3 * time.Second

// message is one line of a child's output. The last has a Result or an Error.
type message struct {
	Point  *Point  `json:"point,omitempty"`
	Result *Result `json:"result,omitempty"`
	Error  string  `json:"error,omitempty"`
}

// Work does a job. It writes a checkpoint now and then, and when ctx ends.
type Work func(ctx context.Context, job Job, progress func(Point)) (Result, error)

// Child is the main function of Local's child process. It reads a job from standard input, and stops when that is
// closed, which the system does for a parent that dies. The process must exit when Child returns.
func Child(work Work) error {
	// A service manager signals every process. Whether the job pauses is for the parent to say.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	var job Job
	if err := json.NewDecoder(os.Stdin).Decode(&job); err != nil {
		return fmt.Errorf("cannot read the training job: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	ended := make(chan error, 2)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
		time.Sleep(lastWords)
		ended <- nil
	}()
	go func() {
		out := json.NewEncoder(os.Stdout)
		result, err := work(ctx, job, func(p Point) { _ = out.Encode(message{Point: &p}) })
		switch {
		case ctx.Err() != nil:
			ended <- nil
		case isFull(err):
			ended <- out.Encode(message{Error: "the disk is full, so training cannot write its checkpoint; free some space and start the job again"})
		case err != nil:
			ended <- out.Encode(message{Error: err.Error()})
		default:
			ended <- out.Encode(message{Result: &result})
		}
	}()
	return <-ended
}

func isFull(err error) bool {
	for _, full := range diskFull {
		if errors.Is(err, full) {
			return true
		}
	}
	return false
}
