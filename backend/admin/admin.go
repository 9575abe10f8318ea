// Package admin is the instructor's side of a server: hosted training, the choice of model, and counts of what
// the class gets wrong.
package admin

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"

	"cmend/backend/class"
	"cmend/backend/store"
	"cmend/backend/trainer"
)

// Trainer fine-tunes, in a child process or on a cluster.
type Trainer interface {
	// Train resumes a job whose id it knows. Ending ctx only pauses the job.
	Train(ctx context.Context, id string, job trainer.Job, progress func(trainer.Point)) (trainer.Result, error)
	// Forget stops a job, and deletes all that the trainer has of it.
	Forget(ctx context.Context, id string) error
}

// Admin serves /api/v1/admin/. Its jobs run and its counts are stored only while Run does.
type Admin struct {
	http.Handler

	store     *store.Store
	log       *slog.Logger
	token     string
	tokenPath string
	changes   *changes
	jobs      *jobs
	tally     *tally
	uploading chan struct{} // holds one for each upload that is being read
	stopped   chan struct{} // closed when Run's context ends

	promoting sync.Mutex // so that promoted follows the store's order
	promoted  atomic.Pointer[class.Model]
}

// Open takes the data folder, which it makes if need be, until Run returns or Close is called.
// base is the server's own edit model, from which jobs start. Without one, jobs are refused.
func Open(dir string, base []byte, trainer Trainer, log *slog.Logger) (*Admin, error) {
	db, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	a := &Admin{
		store:     db,
		log:       log,
		tokenPath: filepath.Join(dir, "admin-token"),
		changes:   newChanges(),
		uploading: make(chan struct{}, maxUploads),
		stopped:   make(chan struct{}),
	}
	a.jobs = newJobs(a, base, trainer)
	a.tally = newTally(db, a.changes)
	a.Handler = a.routes()
	if err := a.load(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return a, nil
}

func (a *Admin) load() (err error) {
	if a.token, err = loadToken(a.tokenPath); err != nil {
		return err
	}
	keep, err := a.store.KeepsCode()
	if err != nil {
		return err
	}
	a.tally.keep.Store(keep)
	model, err := a.store.Serving()
	a.promoted.Store(model)
	return err
}

// TokenPath is the file that holds the token.
func (a *Admin) TokenPath() string { return a.tokenPath }

// Observe counts the mistakes in an answer. It never waits for the disk.
func (a *Admin) Observe(seen class.Seen) { a.tally.observe(seen) }

// KeepsCode says whether students' own fixes are being kept, which their pages must then show.
func (a *Admin) KeepsCode() bool { return a.tally.keep.Load() }

// Promoted is the model that should serve, or nil for the server's own.
func (a *Admin) Promoted() *class.Model {
	if a.jobs.base == nil {
		return nil // the server's model is of another kind, so no edit model can take its place
	}
	return a.promoted.Load()
}

// Run trains and stores counts until ctx ends. It then pauses the job, stores what is left, and closes the folder.
// Call it once.
func (a *Admin) Run(ctx context.Context) error {
	var working sync.WaitGroup
	working.Go(func() { a.jobs.run(ctx) })
	working.Go(func() { a.tally.run(ctx, a.log) })
	<-ctx.Done()
	close(a.stopped)
	working.Wait()
	return errors.Join(a.tally.flush(), a.Close())
}

// Close lets go of the data folder. It is needed only where Run is not called.
func (a *Admin) Close() error { return a.store.Close() }

// serve takes on the model that a promotion or a rollback returns.
func (a *Admin) serve(change func() (*class.Model, error)) error {
	a.promoting.Lock()
	defer a.promoting.Unlock()
	model, err := change()
	if err == nil {
		a.promoted.Store(model)
		a.log.Info("changed the serving model", "promoted", idOf(model))
	}
	return err
}

func idOf(model *class.Model) string {
	if model == nil {
		return ""
	}
	return model.ID
}
