package sequence

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

// echo answers each job with its Beam, refuses a Beam of 0 and panics at one of -1. It waits for the gate to open.
type echo struct {
	gate    chan struct{}
	batches []int // their sizes
}

func (e *echo) Decode(jobs []Job) (results []Result, err error) {
	e.batches = append(e.batches, len(jobs))
	<-e.gate
	for _, job := range jobs {
		switch job.Beam {
		case 0:
			return nil, errors.New("refused")
		case -1:
			panic("panicked")
		}
		results = append(results, Result{State: []float32{float32(job.Beam)}})
	}
	return results, nil
}

// crowd sends the requests one by one while the first is still running, and returns what each got.
func crowd(t *testing.T, requests ...[]int) (answers []string, batches []int) {
	synctest.Test(t, func(t *testing.T) {
		decoder := &echo{gate: make(chan struct{})}
		batcher := NewBatcher(decoder)
		answers = make([]string, len(requests))
		var callers sync.WaitGroup
		for i, beams := range requests {
			callers.Go(func() {
				defer func() {
					if recover() != nil {
						answers[i] = errAbandoned.Error()
					}
				}()
				var jobs []Job
				for _, beam := range beams {
					jobs = append(jobs, Job{Beam: beam})
				}
				results, err := batcher.Decode(jobs)
				for _, r := range results {
					answers[i] += fmt.Sprint(r.State[0])
				}
				if err != nil {
					answers[i] = err.Error()
				}
			})
			if synctest.Wait(); len(decoder.batches) != 1 {
				t.Errorf("after request %d the batches are %v; want the first to start at once, and the others to wait", i, decoder.batches)
			}
		}
		close(decoder.gate)
		callers.Wait()
		batches = decoder.batches
	})
	return answers, batches
}

func TestBatcher(t *testing.T) {
	ones := func(n int) []int { return slices.Repeat([]int{1}, n) }
	abandoned := errAbandoned.Error()
	for name, c := range map[string]struct {
		requests [][]int
		answers  []string
		batches  []int
	}{
		"alone":    {[][]int{{1, 2}}, []string{"12"}, []int{2}},
		"together": {[][]int{{1}, {2, 3}, {}, {4}}, []string{"1", "23", "", "4"}, []int{1, 3}},
		"bad job":  {[][]int{{1}, {2}, {0, 3}, {4}}, []string{"1", "2", "refused", "4"}, []int{1, 4, 1, 2, 1}},
		"panic":    {[][]int{{1}, {2}, {-1}}, []string{"1", abandoned, abandoned}, []int{1, 2}},
		"too many": {[][]int{{1}, ones(batchJobs - 1), {2}, {3}, ones(batchJobs + 1)}, nil, []int{1, batchJobs, 1, batchJobs + 1}},
	} {
		answers, batches := crowd(t, c.requests...)
		if c.answers != nil && !slices.Equal(answers, c.answers) || !slices.Equal(batches, c.batches) {
			t.Errorf("%s: got %q in batches of %v, want %q in %v", name, answers, batches, c.answers, c.batches)
		}
	}
}
