package fit

import (
	"runtime"
	"sync"

	"cmend/training/example"
)

// batches draws the batches of a run ahead of their use. Its workers take turns, so reading their
// queues in turn gives the batches in order.
type batches struct {
	queues  []chan []example.Example
	turn    int
	stop    chan struct{}
	workers sync.WaitGroup
}

// prefetch starts drawing the batches for the steps from first up to end.
func prefetch(draw func(i int) example.Example, first, end, size int) *batches {
	const maxWorkers, ahead = 8, 4
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	b := &batches{stop: make(chan struct{})}
	for worker := range workers {
		queue := make(chan []example.Example, ahead)
		b.queues = append(b.queues, queue)
		b.workers.Go(func() {
			for step := first + worker; step < end; step += workers {
				batch := make([]example.Example, size)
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

func (b *batches) next() []example.Example {
	queue := b.queues[b.turn%len(b.queues)]
	b.turn++
	return <-queue
}

// close returns once draw is no longer running.
func (b *batches) close() {
	close(b.stop)
	b.workers.Wait()
}
