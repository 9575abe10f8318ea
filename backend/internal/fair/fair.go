// Package fair is a bounded queue in which addresses take turns, and so do the clients behind one address. However
// many clients an address claims to have, it gets one turn.
package fair

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// The ways in which a full queue refuses.
var (
	ErrFull  = errors.New("the queue is full")
	ErrShare = errors.New("the queue is full, and this client has more of it than any other")
)

// Who asks for a turn.
type Who struct{ Address, Client string }

// Queue lets so many work at once, and so many more wait.
type Queue struct {
	mutex       sync.Mutex
	slots, room int
	working     int
	waiting     line
}

// line holds addresses, each of which holds clients, each of which holds tickets.
type line struct {
	name    string
	size    int     // of all the tickets below it
	turns   []*line // the next first
	tickets []ticket
}

// ticket receives nil when it is its turn, or why it lost its place.
type ticket chan error

// Resize lets slots work at once, and room wait; both are 0 until then. It stops no work, and takes nobody's place.
func (q *Queue) Resize(slots, room int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.slots, q.room = slots, room
	q.dispatch()
}

// Working counts those whose turn it is.
func (q *Queue) Working() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.working
}

// Waiting counts the others.
func (q *Queue) Waiting() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.waiting.size
}

// Enter waits for a turn, which Leave ends. In a full queue it takes the last place of whoever has the most, which
// may be its own.
func (q *Queue) Enter(ctx context.Context, who Who) error {
	path, mine := []string{who.Address, who.Client}, make(ticket, 1)
	q.mutex.Lock()
	q.waiting.add(path, mine)
	q.dispatch()
	if q.waiting.size > q.room {
		q.shed(who)
	}
	q.mutex.Unlock()

	select {
	case err := <-mine:
		return err
	case <-ctx.Done():
	}
	q.mutex.Lock()
	waited := q.waiting.remove(path, mine)
	q.mutex.Unlock()
	if !waited && <-mine == nil {
		q.Leave()
	}
	return context.Cause(ctx)
}

// Leave ends a turn.
func (q *Queue) Leave() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.working--
	q.dispatch()
}

func (q *Queue) dispatch() {
	for ; q.working < q.slots && q.waiting.size > 0; q.working++ {
		q.waiting.next() <- nil
	}
}

// shed refuses the newest ticket of the longest client of the longest address.
func (q *Queue) shed(newcomer Who) {
	address := q.waiting.longest(newcomer.Address)
	if address.name != newcomer.Address {
		newcomer = Who{}
	}
	client := address.longest(newcomer.Client)
	last, why := client.tickets[client.size-1], ErrFull
	if client.size > 1 {
		why = ErrShare
	}
	q.waiting.remove([]string{address.name, client.name}, last)
	last <- why
}

// longest breaks a tie against the newcomer, or else against whoever would come last.
func (l *line) longest(newcomer string) *line {
	found := l.turns[0]
	for _, other := range l.turns {
		if other.size > found.size || other.size == found.size && found.name != newcomer {
			found = other
		}
	}
	return found
}

func (l *line) find(name string) int {
	return slices.IndexFunc(l.turns, func(other *line) bool { return other.name == name })
}

func (l *line) add(path []string, t ticket) {
	l.size++
	if len(path) == 0 {
		l.tickets = append(l.tickets, t)
		return
	}
	i := l.find(path[0])
	if i < 0 {
		i, l.turns = len(l.turns), append(l.turns, &line{name: path[0]})
	}
	l.turns[i].add(path[1:], t)
}

// next takes the first ticket, and sends its client and its address to the back.
func (l *line) next() (t ticket) {
	l.size--
	if len(l.tickets) > 0 {
		t, l.tickets = l.tickets[0], l.tickets[1:]
		return t
	}
	first := l.turns[0]
	if t, l.turns = first.next(), l.turns[1:]; first.size > 0 {
		l.turns = append(l.turns, first)
	}
	return t
}

func (l *line) remove(path []string, t ticket) bool {
	if len(path) == 0 {
		i := slices.Index(l.tickets, t)
		if i < 0 {
			return false
		}
		l.tickets = slices.Delete(l.tickets, i, i+1)
	} else {
		i := l.find(path[0])
		if i < 0 || !l.turns[i].remove(path[1:], t) {
			return false
		}
		if l.turns[i].size == 0 {
			l.turns = slices.Delete(l.turns, i, i+1)
		}
	}
	l.size--
	return true
}
