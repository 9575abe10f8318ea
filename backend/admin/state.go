package admin

import (
	"errors"
	"slices"
	"sync"

	"cmend/backend/store"
	"cmend/internal/explain"
)

// shownJobs is how many of the latest jobs a State has.
const shownJobs = 50

// State is all that the admin page shows. Its lists are never null.
type State struct {
	KeepCode    bool          `json:"keep_code"`
	Pairs       int           `json:"pairs"`
	Counts      []Count       `json:"counts"`
	Jobs        []store.Job   `json:"jobs"`
	Models      []store.Model `json:"models"`
	CanRollBack bool          `json:"can_roll_back"`
}

// Count is a stored count, with its kind in words.
type Count struct {
	store.Count
	Title string `json:"title"`
}

func (a *Admin) state() (State, error) {
	// Jobs are read before models, so that the model of a job that is done is always listed.
	jobs, errJobs := a.jobs.list(shownJobs)
	models, errModels := a.store.Models()
	counts, errCounts := a.store.Counts()
	pairs, errPairs := a.store.CountPairs()
	state := State{KeepCode: a.KeepsCode(), Pairs: pairs, Counts: []Count{}, Jobs: jobs, Models: models}
	state.CanRollBack = slices.ContainsFunc(models, func(m store.Model) bool { return m.Serving })
	for _, count := range counts {
		state.Counts = append(state.Counts, Count{count, titles()[count.Kind]})
	}
	return state, errors.Join(errJobs, errModels, errCounts, errPairs)
}

var titles = sync.OnceValue(func() map[string]string {
	byKind := map[string]string{}
	for _, kind := range explain.Codes() {
		lesson, _ := explain.Lookup(kind)
		byKind[kind] = lesson.Message
	}
	return byKind
})

// changes wakes the sockets when the state may have changed.
type changes struct {
	mutex  sync.Mutex
	coming chan struct{}
}

func newChanges() *changes { return &changes{coming: make(chan struct{})} }

// next is closed at the next change.
func (c *changes) next() <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.coming
}

func (c *changes) announce() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	close(c.coming)
	c.coming = make(chan struct{})
}
