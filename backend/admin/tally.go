package admin

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"cmend/backend/class"
	"cmend/backend/store"
)

const (
	flushEvery = time.Second
	maxVisits  = 4096 // remembered at once; the least recent is forgotten
	// These bound one batch, and so what is held while the disk refuses it.
	maxBatchCounts = 10000
	maxBatchPairs  = 256
)

// tally turns answers into counts and pairs in memory, and stores them in batches.
type tally struct {
	store   *store.Store
	changes *changes
	keep    atomic.Bool

	writing sync.Mutex // held over the store's writes, so that no batch lands after a deletion that came later

	mutex  sync.Mutex // guards the rest, and is never held while the disk works
	visits *simplelru.LRU[visitKey, *visit]
	counts map[countKey]int
	pairs  []store.Pair
}

type (
	visitKey struct{ client, assignment string }
	countKey struct{ assignment, kind string }
)

// visit is what is remembered of a client's work on an assignment.
type visit struct {
	kinds  []string // in its last answer
	broken string   // its last program, if that did not compile and may be kept
	id     string   // made up here, so that nothing stored leads back to the client
	pairs  int
}

func newTally(db *store.Store, changes *changes) *tally {
	visits, _ := simplelru.NewLRU[visitKey, *visit](maxVisits, nil) // it refuses only a size below 1
	return &tally{store: db, changes: changes, visits: visits, counts: map[countKey]int{}}
}

// observe counts a kind only if the client's last answer lacked it, as a page asks again while the student types.
func (t *tally) observe(seen class.Seen) {
	key, kinds := visitKey{seen.Client, label(seen.Assignment)}, seen.Kinds
	t.mutex.Lock()
	defer t.mutex.Unlock()
	last, known := t.visits.Get(key)
	if !known {
		last = &visit{id: rand.Text()}
		if seen.Client != "" {
			t.visits.Add(key, last)
		}
	}
	for _, kind := range kinds {
		if !slices.Contains(last.kinds, kind) {
			t.count(countKey{key.assignment, kind}, 1)
		}
	}
	last.kinds = kinds

	before := last.broken
	last.broken = ""
	switch {
	case !t.keep.Load() || !seen.Told || len(seen.Code) > maxKeptCode:
	case !seen.Passes:
		last.broken = seen.Code
	case before != "" && last.pairs < maxVisitPairs && len(t.pairs) < maxBatchPairs && isFix(before, seen.Code):
		last.pairs++
		t.pairs = append(t.pairs, store.Pair{Visit: last.id, Code: before, Fixed: seen.Code})
	}
}

func (t *tally) count(key countKey, n int) {
	if t.counts[key] == 0 && len(t.counts) >= maxBatchCounts {
		key.assignment = store.OtherAssignments
	}
	t.counts[key] += n
}

func (t *tally) run(ctx context.Context, log *slog.Logger) {
	for failing := false; sleep(ctx, flushEvery); {
		err := t.flush()
		if err != nil && !failing {
			log.Error("cannot store the counts; they wait in memory", "error", err)
		}
		failing = err != nil
	}
}

// flush stores the batch. Counts that the store refuses go into the next, and pairs are dropped.
func (t *tally) flush() error {
	t.writing.Lock()
	defer t.writing.Unlock()
	t.mutex.Lock()
	var counts []store.Count
	for key, n := range t.counts {
		counts = append(counts, store.Count{Assignment: key.assignment, Kind: key.kind, Count: n})
	}
	pairs := t.pairs
	t.counts, t.pairs = map[countKey]int{}, nil
	t.mutex.Unlock()

	var errCounts, errPairs error
	if len(counts) > 0 {
		errCounts = t.store.AddCounts(counts)
	}
	if len(pairs) > 0 {
		errPairs = t.store.AddPairs(pairs)
	}
	if len(counts)+len(pairs) > 0 {
		t.changes.announce()
	}
	if errCounts != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		for _, c := range counts {
			t.count(countKey{c.Assignment, c.Kind}, c.Count)
		}
	}
	return errors.Join(errCounts, errPairs)
}

func (t *tally) setKeep(keep bool) error {
	return t.change(func() error { return t.store.SetKeepsCode(keep) }, func() {
		if t.keep.Store(keep); !keep {
			t.dropBroken()
		}
	})
}

func (t *tally) deletePairs() error {
	return t.change(t.store.DeletePairs, func() {
		t.pairs = nil
		t.dropBroken()
	})
}

func (t *tally) deleteCounts() error {
	return t.change(t.store.DeleteCounts, func() { clear(t.counts) })
}

// change makes a change in the store and then in memory, with no batch between them.
func (t *tally) change(stored func() error, inMemory func()) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	if err := stored(); err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	inMemory()
	return nil
}

func (t *tally) dropBroken() {
	for _, last := range t.visits.Values() {
		last.broken = ""
	}
}

// sleep is false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
