package admin

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"cmend/backend/class"
	"cmend/backend/store"
	"cmend/backend/trainer"
)

const (
	maxQueue   = 8               // jobs that have not ended
	retryEvery = 5 * time.Second // what the store or the trainer refused
	forgetTime = 30 * time.Second
)

var errQueue = refusal(http.StatusConflict, "There are %d jobs in the queue already; wait for one to end, or cancel one.", maxQueue)

// jobs is the queue. The store has the order, and jobs run one at a time.
type jobs struct {
	store    *store.Store
	log      *slog.Logger
	changes  *changes
	base     []byte
	trainer  Trainer
	promoted func() *class.Model
	wake     chan struct{}

	mutex   sync.Mutex // guards the rest, and is held over each change of a job's state
	running string     // the id of the job at work, if any
	stop    context.CancelFunc
	// unsaved are the endings that the store has yet to take, by job. A full disk refuses even the news that it is full.
	unsaved map[string]ending
}

type ending struct {
	state   store.State
	message string
}

func newJobs(a *Admin, base []byte, trainer Trainer) *jobs {
	return &jobs{
		store: a.store, log: a.log, changes: a.changes, base: base, trainer: trainer, promoted: a.Promoted,
		wake: make(chan struct{}, 1), unsaved: map[string]ending{},
	}
}

func (j *jobs) hasRoom() error {
	if j.base == nil {
		return errNoBase
	}
	queue, err := j.store.Queue()
	if len(queue) >= maxQueue {
		return errQueue
	}
	return err
}

func (j *jobs) add(job store.Job, programs []trainer.Program) (store.Job, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if err := j.hasRoom(); err != nil {
		return job, err
	}
	job, err := j.store.AddJob(job, programs)
	if err == nil {
		j.log.Info("accepted a job", "job", job.ID, "programs", job.Programs)
		j.changed()
	}
	return job, err
}

func (j *jobs) list(most int) ([]store.Job, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	all, err := j.store.Jobs(most)
	for i, job := range all {
		if end, ok := j.unsaved[job.ID]; ok {
			all[i].State, all[i].Error = end.state, end.message
		}
	}
	return all, err
}

// cancel can be repeated.
func (j *jobs) cancel(id string) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	job, err := j.store.Job(id)
	if err != nil {
		return err
	}
	if end, ok := j.unsaved[id]; ok {
		job.State = end.state
	}
	switch {
	case !job.State.Ended():
		j.end(id, ending{store.Cancelled, ""})
	case job.State != store.Cancelled:
		return store.ErrEnded
	}
	return nil
}

// end fails or cancels a job, whether or not the store can take that now. The caller holds the mutex.
func (j *jobs) end(id string, end ending) {
	j.log.Info("a job ended", "job", id, "state", end.state)
	if j.running == id {
		j.stop()
	}
	j.unsaved[id] = end
	j.saveEndings()
	j.changed()
}

// saveEndings needs the mutex held.
func (j *jobs) saveEndings() {
	for id, end := range j.unsaved {
		if err := j.store.StopJob(id, end.state, end.message); err == nil || errors.Is(err, store.ErrEnded) {
			delete(j.unsaved, id)
		}
	}
}

func (j *jobs) changed() {
	j.changes.announce()
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

// run works through the queue until ctx ends.
func (j *jobs) run(ctx context.Context) {
	for ctx.Err() == nil {
		j.tidy(ctx)
		if job, working, ok := j.next(ctx); ok {
			j.work(working, job)
			continue
		}
		select {
		case <-ctx.Done():
		case <-j.wake:
		case <-time.After(retryEvery):
		}
	}
}

// next marks the oldest job as running. Cancelling the job ends the context.
func (j *jobs) next(ctx context.Context) (store.Job, context.Context, bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	queue, err := j.store.Queue()
	if err != nil {
		j.log.Error("cannot read the queue of jobs", "error", err)
	}
	queue = slices.DeleteFunc(queue, func(job store.Job) bool { return j.unsaved[job.ID] != ending{} })
	if len(queue) == 0 || j.base == nil || ctx.Err() != nil {
		return store.Job{}, nil, false
	}
	j.running = queue[0].ID
	ctx, j.stop = context.WithCancel(ctx)
	return queue[0], ctx, true
}

// tidy has the trainer delete its copy of each ended job, those that a crash left too. That may free the space
// which the unsaved endings need.
func (j *jobs) tidy(ctx context.Context) {
	ended, err := j.store.Unforgotten()
	if err != nil {
		j.log.Error("cannot read the ended jobs", "error", err)
	}
	j.mutex.Lock()
	for id := range j.unsaved {
		ended = append(ended, id)
	}
	j.mutex.Unlock()

	ctx, cancel := context.WithTimeout(ctx, forgetTime)
	defer cancel()
	for _, id := range ended {
		err := j.trainer.Forget(ctx, id)
		if err == nil {
			err = j.store.SetForgotten(id)
		}
		if err != nil {
			j.log.Warn("cannot clear away an ended job yet", "job", id, "error", err)
		}
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.saveEndings()
}
