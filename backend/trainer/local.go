package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"cmend/backend/procs"
)

// mostCrashes is how often in a row a job's process may die without getting any further.
const mostCrashes = 3

// Local runs each job in a child process at low priority, so that a job can neither slow the server nor crash it.
// Only checkpoints are written to disk, and they hold no code. Copies of a Local are the same trainer.
type Local struct {
	dir     string
	args    []string
	running *sync.Map // of *run, by id
}

type run struct {
	stop context.CancelFunc
	done chan struct{}
}

// NewLocal keeps a job's checkpoint in dir/ID. This program, given args and then that folder, must call Child.
func NewLocal(dir string, args ...string) Local { return Local{dir, args, new(sync.Map)} }

var validID = regexp.MustCompile(`^[\w-]{1,100}$`)

func (l Local) folder(id string) (string, error) {
	if !validID.MatchString(id) {
		return "", fmt.Errorf("%.100q cannot name a training job", id)
	}
	return filepath.Abs(filepath.Join(l.dir, id))
}

// Train does a job, or goes on with it from its checkpoint, which stays until Forget. When ctx ends, the job is
// paused and the error is ctx's.
func (l Local) Train(ctx context.Context, id string, job Job, progress func(Point)) (Result, error) {
	folder, err := l.folder(id)
	if err != nil {
		return Result{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := &run{stop, make(chan struct{})}
	if _, twice := l.running.LoadOrStore(id, r); twice {
		return Result{}, fmt.Errorf("training job %s is running already", id)
	}
	defer close(r.done)
	defer l.running.Delete(id)

	reached, crashes := 0, 0
	for {
		last, err := l.attempt(ctx, folder, job, func(p Point) {
			if p.Step > reached {
				reached, crashes = p.Step, 0
				progress(p)
			}
		})
		switch crashes++; {
		case last.Result != nil:
			return *last.Result, nil
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case last.Error != "":
			return Result{}, errors.New(last.Error)
		case crashes == mostCrashes:
			return Result{}, fmt.Errorf("the training process failed %d times in a row (%w); see the log, and check that the machine has memory to spare", crashes, err)
		}
	}
}

// attempt runs one child, and returns its last message and why it ended.
func (l Local) attempt(ctx context.Context, folder string, job Job, progress func(Point)) (last message, err error) {
	self, err := procs.Executable()
	if err != nil {
		return last, err
	}
	child := exec.CommandContext(ctx, self, append(l.args[:len(l.args):len(l.args)], folder)...)
	child.Args[0], child.Stderr = os.Args[0], os.Stderr
	in, err := child.StdinPipe()
	if err != nil {
		return last, err
	}
	out, err := child.StdoutPipe()
	if err != nil {
		return last, err
	}
	child.Cancel, child.WaitDelay = in.Close, 2*lastWords
	if err := startLow(child); err != nil {
		return last, err
	}
	_ = json.NewEncoder(in).Encode(job) // if the child has gone, Wait says why
	for messages := json.NewDecoder(out); last.Result == nil && last.Error == ""; {
		if last = (message{}); messages.Decode(&last) != nil {
			last = message{}
			break
		}
		if last.Point != nil {
			progress(*last.Point)
		}
	}
	_ = in.Close()
	if err = child.Wait(); err == nil {
		err = errors.New("it ended without an answer")
	}
	return last, err
}

// Forget stops a job, if it is running, and deletes its files.
func (l Local) Forget(ctx context.Context, id string) error {
	folder, err := l.folder(id)
	if err != nil {
		return err
	}
	if found, ok := l.running.Load(id); ok {
		r := found.(*run)
		r.stop()
		select {
		case <-r.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return os.RemoveAll(folder)
}
