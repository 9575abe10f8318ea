// Package quota counts what clients hold of the server, such as connections or bytes, in all and by address.
package quota

import (
	"errors"
	"sync"
)

// The ways in which Take fails.
var (
	ErrTotal   = errors.New("the server holds all that it may")
	ErrAddress = errors.New("this address holds all that it may")
)

// Limits are in whatever is counted.
type Limits struct{ Total, PerAddress int }

// Quota is safe for concurrent use.
type Quota struct {
	limits Limits
	mutex  sync.Mutex
	total  int
	held   map[string]int
}

// New makes a quota of which nothing is held.
func New(limits Limits) *Quota { return &Quota{limits: limits, held: map[string]int{}} }

// Take adds n unless a limit has been reached already, so that nothing is too large ever to fit.
func (q *Quota) Take(address string, n int) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	switch {
	case n == 0:
		return nil
	case q.held[address] >= q.limits.PerAddress:
		return ErrAddress
	case q.total >= q.limits.Total:
		return ErrTotal
	}
	q.total += n
	q.held[address] += n
	return nil
}

// Give undoes Take.
func (q *Quota) Give(address string, n int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.total -= n
	if q.held[address] -= n; q.held[address] == 0 {
		delete(q.held, address)
	}
}

// Held is the total.
func (q *Quota) Held() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.total
}
