package sandbox

import (
	"context"
	"io"

	"github.com/tetratelabs/wazero/experimental"
)

// keptMemory is the bytes that a memory keeps between runs. A usual check fits in it.
const keptMemory = 48 << 20

// memory is a guest's linear memory. It is reused, since clearing pages is cheaper than faulting in new ones.
type memory struct {
	// data is zero from its length up to its capacity.
	data     []byte
	limit    uint64
	exceeded func()
}

func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory {
	clear(m.data)
	m.data = m.data[:0]
	return m
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.exceeded()
		// wazero cannot take a refusal of the initial size. That run stops at its first reading of the clock.
		if len(m.data) > 0 {
			return nil
		}
	}
	if size > uint64(cap(m.data)) {
		m.data = append(make([]byte, 0, max(size, min(max(keptMemory, 2*size), m.limit))), m.data...)
	}
	m.data = m.data[:size]
	return m.data[:size:size]
}

func (m *memory) Free() {
	if cap(m.data) > keptMemory {
		m.data = nil
	}
}

// turns holds a memory for each run that may go on at once.
type turns chan *memory

func newTurns(limits Limits) turns {
	t := make(turns, limits.Parallel)
	for range limits.Parallel {
		t <- &memory{limit: uint64(limits.Memory)}
	}
	return t
}

// take waits for a turn. Sending the memory back ends it.
func (t turns) take(ctx context.Context) (*memory, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case mem := <-t:
		return mem, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// quota is the bytes that a run may still write.
type quota struct {
	left     int
	exceeded func()
}

func (q *quota) take(n int64) bool {
	if n > int64(q.left) {
		q.exceeded()
		return false
	}
	q.left -= int(n)
	return true
}

// stream collects what a guest prints.
type stream struct {
	data  []byte
	quota *quota
}

func (s *stream) Write(p []byte) (int, error) {
	if !s.quota.take(int64(len(p))) {
		return 0, io.ErrShortWrite
	}
	s.data = append(s.data, p...)
	return len(p), nil
}
