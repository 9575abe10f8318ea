package fit

import (
	"runtime"
	"sync"
)

// batches draws the batches of a run ahead of their use. Its workers take turns, so reading their
// queues in turn gives the batches in order.
type batches[E any] struct {
	queues  []chan []E
	turn    int
	stop    chan struct{}
	workers sync.WaitGroup
}

// prefetch starts drawing the batches for the steps from first up to end.
func prefetch[E any](draw func(i int) E, first, end, size int) *batches[E] {
	const maxWorkers, ahead = 8, 4
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	b := &batches[E]{stop: make(chan struct{})}
	for worker := range workers {
		queue := make(chan []E, ahead)
		b.queues = append(b.queues, queue)
		b.workers.Go(func() {
			for step := first + worker; step < end; step += workers {
				batch := make([]E, size)
				for i := range batch {
					batch[i] = draw(step*size + i)
				}
				select {
				case queue <- batch:
				case <-b.stop:
					return
				}
			}
		})
	}
	return b
}

func (b *batches[E]) next() []E {
	queue := b.queues[b.turn%len(b.queues)]
	b.turn++
	return <-queue
}

// close returns once draw is no longer running.
func (b *batches[E]) close() {
	close(b.stop)
	b.workers.Wait()
}
