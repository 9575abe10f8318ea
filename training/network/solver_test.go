package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
)

func TestSchedule(t *testing.T) {
	s := Schedule{Steps: 1000}
	got := []float32{s.Factor(0), s.Factor(19), s.Factor(400), s.Factor(700), s.Factor(999)}
	expectClose(t, "factors", got, []float32{0.05, 1, 1, 0.5, 1. / 600})
}

func TestOrthogonalize(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{12, 40}, {40, 12}} {
		x, gram := kernel.NewMatrix(shape[0], shape[1]), kernel.NewMatrix(12, 12)
		for i := range x.Data {
			x.Data[i] = float32(1e-3 * (1 + rng.NormFloat64())) // the mean makes one direction dominate
		}
		orthogonalize(device.CPU{}, x, make([]float32, 3*len(x.Data)))
		if x.Rows > x.Cols {
			x = x.T()
		}
		kernel.MatMul(gram, x, x.T())
		// Muon's iteration leaves singular values from about 0.7 to 1.2.
		for i := range gram.Rows {
			gram.Row(i)[i]--
			if off := math.Sqrt(float64(kernel.Dot(gram.Row(i), gram.Row(i)))); !(off < 0.55) {
				t.Errorf("%v: row %d of x·xᵀ is %g away from the identity's", shape, i, off)
			}
		}
	}
}

// AdamW's first step has the size of the learning rate whatever the gradient's, and Muon does not move without one.
func TestFirstStep(t *testing.T) {
	m, _ := randomModel(t, oddConfig, oddSchema)
	n := newNetwork(t, m, Noise{})
	var want [][]float32
	for _, p := range n.parameters {
		weights := slices.Clone(p.Data)
		for i, w := range weights {
			switch p.Role {
			case model.Hidden, model.Residual:
				weights[i] = w * (1 - 0.2*0.5)
			case model.Embedding, model.Head:
				p.gradient.Data[i], weights[i] = 7, w*(1-0.1*0.5)-0.1
			case model.Bias, model.Filter:
				p.gradient.Data[i], weights[i] = -0.01, w+0.1
			}
		}
		want = append(want, weights)
	}
	if err := NewSolver(device.CPU{}, m.Parameters(), Schedule{Steps: 10, MuonRate: 0.2, AdamRate: 0.1, WeightDecay: 0.5}).Step(n.Parameters()); err != nil {
		t.Fatal(err)
	}
	for i, p := range n.parameters {
		expectClose(t, p.Name, p.Data, want[i])
	}
}
