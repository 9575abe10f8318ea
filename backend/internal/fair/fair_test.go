package fair

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// expectTurns queues arrivals such as "Ax", address A's client x, behind a busy slot. It compares what became of them,
// in order: a refusal has ! for ErrFull or ? for ErrShare.
func expectTurns(t *testing.T, room int, arrivals, want string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		q.Resize(1, room)
		_ = q.Enter(t.Context(), Who{})
		events := make(chan string, 100)
		for name := range strings.FieldsSeq(arrivals) {
			go func() {
				err := q.Enter(t.Context(), Who{name[:1], name[1:]})
				if events <- name + map[error]string{ErrFull: "!", ErrShare: "?"}[err]; err == nil {
					q.Leave()
				}
			}()
			synctest.Wait()
		}
		q.Leave()
		var got []string
		for range strings.FieldsSeq(arrivals) {
			got = append(got, <-events)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", arrivals, got, want)
		}
	})
}

func TestClientsAndAddressesTakeTurns(t *testing.T) {
	expectTurns(t, 9, "Ax Ax Ax Ay Az", "Ax Ay Az Ax Ax")
	expectTurns(t, 9, "Aw Ax Ay Az Bx Bx", "Aw Bx Ax Bx Ay Az")
}

func TestAFullQueueRefusesWhoeverHasTheMost(t *testing.T) {
	expectTurns(t, 0, "Ax", "Ax!")
	expectTurns(t, 2, "Ax Ay Az", "Az! Ax Ay")
	expectTurns(t, 2, "Ax Bx Cx", "Cx! Ax Bx")
	expectTurns(t, 2, "Ax Ax Ax Ay", "Ax? Ax? Ax Ay")
	expectTurns(t, 3, "Aw Ax Ay Bx Az", "Ay! Az! Aw Bx Ax")
}

func TestNoTurnIsLostOrMadeUp(t *testing.T) {
	var q Queue
	q.Resize(3, 8)
	var working atomic.Int32
	var all sync.WaitGroup
	for seed := range uint64(20) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 300 {
				ctx, cancel := context.WithCancel(t.Context())
				if random.IntN(2) == 0 {
					go cancel()
				}
				err := q.Enter(ctx, Who{fmt.Sprint(random.IntN(3)), fmt.Sprint(random.IntN(3))})
				if err == nil {
					if working.Add(1) > 3 || q.Waiting() > 8 {
						t.Error("the queue is past its bounds")
					}
					runtime.Gosched()
					working.Add(-1)
					q.Leave()
				} else if !errors.Is(err, ErrFull) && !errors.Is(err, ErrShare) && ctx.Err() == nil {
					t.Error(err)
				}
				cancel()
			}
		})
	}
	if all.Wait(); q.Working() != 0 || q.Waiting() != 0 || len(q.waiting.turns) != 0 {
		t.Errorf("%d work and %d wait, at %d addresses", q.Working(), q.Waiting(), len(q.waiting.turns))
	}
}
