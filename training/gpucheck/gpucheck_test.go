package gpucheck

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/cuda"
	"cmend/internal/cuda/cudatest"
	"cmend/internal/device"
	"cmend/internal/device/selfcheck"
	"cmend/internal/model/sequence"
)

var tiny = Plan{
	Operators: []selfcheck.Size{{Rows: 3, Width: 2}}, Steps: 20, Edit: smallEdit.config,
	Sequence: smallSequence.size, Batch: 3, Tokens: [2]int{4, 40}, Square: 8,
}

func TestOnTheStandIn(t *testing.T) {
	gpu := cudatest.Open(t)
	var out strings.Builder
	if err := Run(t.Context(), &out, gpu, tiny); err != nil || !strings.Contains(out.String(), "GFLOP/s") {
		t.Errorf("%v\n%s", err, &out)
	}
	t.Run("serving", func(t *testing.T) { testServing(t, gpu) })
}

// testServing ends by using up the GPU's memory.
func testServing(t *testing.T, gpu *cuda.Device) {
	m, err := smallSequence.network()
	if err != nil {
		t.Fatal(err)
	}
	jobs := smallSequence.jobs(6, 2)
	want, err := m.Serve(device.CPU{}, nil).Decode(jobs)
	if err != nil {
		t.Fatal(err)
	}
	var failures []error
	strict, lenient := m.Serve(gpu, nil), m.Serve(gpu, func(err error) { failures = append(failures, err) })
	expectAnswers := func(decoder sequence.Decoder) {
		var requests sync.WaitGroup
		for i := range jobs {
			requests.Go(func() {
				got, err := decoder.Decode(jobs[i : i+1])
				if err != nil || !slices.Equal(got[0].Found[0].Symbols, want[i].Found[0].Symbols) ||
					!(math.Abs(float64(got[0].Given[0].Cost-want[i].Given[0].Cost)) < 1e-4) {
					t.Errorf("job %d gives %v and %v, want %v", i, got, err, want[i])
				}
			})
		}
		requests.Wait()
	}
	expectAnswers(strict)
	expectAnswers(lenient)
	if _, err := lenient.Decode([]sequence.Job{{}}); err == nil || len(failures) > 0 {
		t.Errorf("a bad job gives the error %v, and the failures %v", err, failures)
	}

	expectAnswers(m.Serve(greedy{gpu}, func(err error) { failures = append(failures, err) }))
	expectAnswers(lenient)
	if len(failures) != 2 || !errors.Is(failures[0], cuda.ErrOutOfMemory) {
		t.Errorf("the failures are %v, want one for each decoder", failures)
	}
	if _, err := strict.Decode(jobs); !errors.Is(err, cuda.ErrOutOfMemory) {
		t.Errorf("without a fallback the error is %v", err)
	}
	if err := Run(t.Context(), new(strings.Builder), gpu, tiny); !errors.Is(err, cuda.ErrOutOfMemory) {
		t.Errorf("the check's error is %v", err)
	}
}

// greedy runs out of memory in the middle of a request.
type greedy struct{ *cuda.Device }

func (g greedy) Attend(a device.Attended, weights device.Matrix, spans []device.Span) {
	g.Free(g.New(1<<30, 1))
	g.Device.Attend(a, weights, spans)
}

// forgetful loses the gradients of all embeddings.
type forgetful struct{ device.CPU }

func (forgetful) Scatter(_, _ device.Matrix, _ *device.Lists) {}

func TestAFaultIsReported(t *testing.T) {
	var out strings.Builder
	err := Run(t.Context(), &out, forgetful{}, tiny)
	// The operator, four sets of gradients and two trainings.
	if !errors.Is(err, ErrDiffers) || strings.Count(out.String(), "DIFFERS") != 7 {
		t.Errorf("%v\n%s", err, &out)
	}
}
