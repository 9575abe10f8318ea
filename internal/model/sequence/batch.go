package sequence

import (
	"errors"
	"slices"
	"sync"
)

// batchJobs is the most jobs that requests are joined into, which bounds a batch's memory.
const batchJobs = 128

// Batcher is a Decoder that runs one batch at a time, and joins the requests that arrive meanwhile into the next.
// Nothing waits for company: a request that finds it idle starts at once.
type Batcher struct {
	decoder Decoder
	turn    chan struct{} // full while a batch runs

	mutex   sync.Mutex
	waiting []*request
}

type request struct {
	jobs    []Job
	results []Result
	err     error
	done    chan struct{}
}

// NewBatcher returns a Batcher that hands its batches to decoder.
func NewBatcher(decoder Decoder) *Batcher {
	return &Batcher{decoder: decoder, turn: make(chan struct{}, 1)}
}

// errAbandoned is what the other requests get if their batch panics.
var errAbandoned = errors.New("the network failed on a batch of requests")

// Decode answers the jobs. Callers take turns to run the batches, so there is no goroutine to stop.
func (b *Batcher) Decode(jobs []Job) ([]Result, error) {
	own := &request{jobs: jobs, err: errAbandoned, done: make(chan struct{})}
	b.mutex.Lock()
	b.waiting = append(b.waiting, own)
	b.mutex.Unlock()
	for {
		select {
		case <-own.done:
			return own.results, own.err
		case b.turn <- struct{}{}:
			b.run(b.take(own))
		}
	}
}

// take returns the oldest requests, as many as fit, or none if own has been answered.
func (b *Batcher) take(own *request) []*request {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !slices.Contains(b.waiting, own) {
		return nil
	}
	n, jobs := 1, len(b.waiting[0].jobs)
	for ; n < len(b.waiting) && jobs+len(b.waiting[n].jobs) <= batchJobs; n++ {
		jobs += len(b.waiting[n].jobs)
	}
	batch := slices.Clone(b.waiting[:n])
	b.waiting = slices.Delete(b.waiting, 0, n)
	return batch
}

// run answers the requests, and ends the turn.
func (b *Batcher) run(batch []*request) {
	defer func() {
		for _, r := range batch {
			close(r.done)
		}
		<-b.turn
	}()
	if len(batch) > 1 && b.together(batch) {
		return
	}
	// One request's bad job must not fail the others.
	for _, r := range batch {
		r.results, r.err = b.decoder.Decode(r.jobs)
	}
}

func (b *Batcher) together(batch []*request) (ok bool) {
	var jobs []Job
	for _, r := range batch {
		jobs = append(jobs, r.jobs...)
	}
	results, err := b.decoder.Decode(jobs)
	if err != nil {
		return false
	}
	for _, r := range batch {
		n := len(r.jobs)
		r.results, r.err, results = results[:n:n], nil, results[n:]
	}
	return true
}
