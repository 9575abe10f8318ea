package main

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"cmend/internal/locate"
	"cmend/training/faults"
)

// made has programs of four lines, in which one feature hints at the faulty line and one is noise.
func made(random *rand.Rand) (programs []program) {
	for range 40 {
		p := program{fault: fault{Fault: faults.Fault{FaultyLines: []int{1 + random.IntN(4)}}}, lines: []int{1, 2, 3, 4}}
		for range p.lines {
			p.features = append(p.features, locate.Features{"output/hint": random.Float64(), "shape/noise": random.Float64()})
		}
		p.features[p.FaultyLines[0]-1]["output/hint"]++
		programs = append(programs, p)
	}
	return programs
}

func TestTheGradientMatchesDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	o, numbers := newObjective(made(random), from(sources...))
	at := make([]float64, len(numbers))
	for i := range at {
		at[i] = random.NormFloat64()
	}
	got := make([]float64, len(at))
	want := fd.Gradient(nil, func(x []float64) float64 { return o.loss(x, got) }, at, &fd.Settings{Formula: fd.Central})
	if o.loss(at, got); !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestTheModelThatIsFittedFollowsTheHint(t *testing.T) {
	model, err := fit(made(rand.New(rand.NewPCG(1, 2))), from(sources...))
	if err != nil {
		t.Fatal(err)
	}
	if hint, noise := model.Score(locate.Features{"output/hint": 1.5}), model.Score(locate.Features{"output/hint": 0.5, "shape/noise": 1}); hint < noise+2 {
		t.Errorf("the hint scores %f, and the noise %f", hint, noise)
	}
}
