// Package once computes equal requests once: those at work together share the work, and later ones get its result
// from a cache. Unlike singleflight, it stops the work when the last caller has gone, and not before.
package once

import (
	"context"
	"crypto/sha256"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Key is the hash of all that a result depends on.
type Key = [sha256.Size]byte

// Source says where a result came from.
type Source string

// The values of Source.
const (
	Computed Source = "miss"
	Shared   Source = "shared"
	Cached   Source = "hit"
)

// overhead is about the bytes that an entry takes besides its value.
const overhead = 300

// Cache is safe for concurrent use.
type Cache[V any] struct {
	limit int
	life  time.Duration

	mutex   sync.Mutex
	bytes   int
	kept    *simplelru.LRU[Key, entry[V]]
	flights map[Key]*flight[V]
}

type entry[V any] struct {
	value   V
	bytes   int
	expires time.Time
}

type flight[V any] struct {
	callers int
	cancel  func()
	done    chan struct{}
	value   V
}

// New makes a cache of limit bytes, whose results are good for life.
func New[V any](limit int, life time.Duration) *Cache[V] {
	c := &Cache[V]{limit: limit, life: life, flights: map[Key]*flight[V]{}}
	c.kept, _ = simplelru.NewLRU(math.MaxInt, func(_ Key, old entry[V]) { c.bytes -= old.bytes }) // fails only for a size below one
	return c
}

// Bytes is the size of what is kept.
func (c *Cache[V]) Bytes() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.bytes
}

// Do returns the value for key, and fails only when ctx ends first. compute returns the value's size in bytes, or
// 0 for one that is not to be kept.
func (c *Cache[V]) Do(ctx context.Context, key Key, compute func(context.Context) (V, int)) (value V, source Source, err error) {
	c.mutex.Lock()
	if found, ok := c.kept.Get(key); ok && time.Now().Before(found.expires) {
		c.mutex.Unlock()
		return found.value, Cached, nil
	}
	f, source := c.flights[key], Shared
	if f == nil {
		f, source = c.begin(context.WithoutCancel(ctx), key, compute), Computed
	}
	f.callers++
	c.mutex.Unlock()

	select {
	case <-f.done:
		return f.value, source, nil
	case <-ctx.Done():
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if f.callers--; f.callers == 0 {
		c.end(key, f)
	}
	return value, source, context.Cause(ctx)
}

func (c *Cache[V]) begin(ctx context.Context, key Key, compute func(context.Context) (V, int)) *flight[V] {
	ctx, cancel := context.WithCancel(ctx)
	f := &flight[V]{cancel: cancel, done: make(chan struct{})}
	c.flights[key] = f
	go func() {
		defer close(f.done)
		var bytes int
		f.value, bytes = compute(ctx)
		c.mutex.Lock()
		defer c.mutex.Unlock()
		// One huge answer should not push out a class's worth of ordinary ones.
		if bytes > 0 && bytes <= c.limit/16 && ctx.Err() == nil {
			c.keep(key, entry[V]{f.value, bytes + overhead, time.Now().Add(c.life)})
		}
		c.end(key, f)
	}()
	return f
}

func (c *Cache[V]) end(key Key, f *flight[V]) {
	if f.cancel(); c.flights[key] == f {
		delete(c.flights, key)
	}
}

func (c *Cache[V]) keep(key Key, fresh entry[V]) {
	c.kept.Remove(key)
	c.kept.Add(key, fresh)
	for c.bytes += fresh.bytes; c.bytes > c.limit; {
		c.kept.RemoveOldest()
	}
}
