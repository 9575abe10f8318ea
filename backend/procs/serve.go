package procs

import (
	"context"
	"encoding/gob"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"
)

// order goes to the child's standard input, and report comes from its standard output.
type order struct {
	Job    []byte
	Cancel bool // stops the latest job, which still gets its answer
}

// A child reports once when it has started. For each job it reports that it has taken it, and then the answer.
type report struct {
	Failure string // why it could not start
	Answer  []byte
}

// exitMemory is the exit code of a child that outgrew its memory.
const exitMemory = 87

// Handler does one job. It should return soon after ctx ends, or its process is killed.
type Handler func(ctx context.Context, job []byte) []byte

// Serve is the whole life of a child. It ends the process when the parent goes, or when Go's heap has grown by more
// than memory bytes since start returned.
func Serve(memory uint64, start func() (Handler, error)) error {
	// A service manager signals every process at once, and the parent needs its children for the drain.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
	takeName()
	jobs := make(chan task)
	go listen(jobs)
	reports := gob.NewEncoder(os.Stdout)
	handle, err := start()
	if err != nil {
		return reports.Encode(report{Failure: err.Error()})
	}

	debug.SetGCPercent(25) // nearly all of the heap is clang, which would otherwise get as much again for garbage
	debug.FreeOSMemory()
	resting := heapBytes()
	var working atomic.Bool
	go watch(resting+memory, &working)
	for err = reports.Encode(report{}); err == nil; {
		next := <-jobs
		if err = reports.Encode(report{}); err != nil {
			break
		}
		working.Store(true)
		err = reports.Encode(report{Answer: handle(next.ctx, next.job)})
		working.Store(false)
		if heapBytes() > resting+memory/4 {
			debug.FreeOSMemory()
		}
	}
	return err
}

type task struct {
	ctx context.Context
	job []byte
}

func listen(jobs chan<- task) {
	orders := gob.NewDecoder(os.Stdin)
	cancel := func() {}
	for {
		var next order
		if orders.Decode(&next) != nil {
			os.Exit(0) // the pipe closes with the parent, however that ends
		}
		if cancel(); !next.Cancel {
			ctx, stop := context.WithCancel(context.Background())
			cancel = stop
			jobs <- task{ctx, next.Job}
		}
	}
}

func watch(limit uint64, working *atomic.Bool) {
	for range time.Tick(100 * time.Millisecond) {
		if !working.Load() || heapBytes() <= limit {
			continue
		}
		if debug.FreeOSMemory(); heapBytes() > limit {
			os.Exit(exitMemory)
		}
	}
}

// heapBytes is what the Go runtime holds of the system's memory. A guest's memory is part of it.
func heapBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
