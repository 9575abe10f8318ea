package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/training/example"
)

func randomSequences(t *testing.T, points bool) (*sequence.Model, []example.Sequence) {
	config := sequence.Config{
		Inputs: []model.Feature{{Name: "a", Values: 5}, {Name: "b", Values: 3}}, Outputs: []string{"", "x", "y", "z"},
		Longest: 12, Size: sequence.Size{Layers: 2, Width: 11, Embedding: 7, Attention: 5},
	}
	if points {
		config.Bidirectional, config.Places = true, 1
	}
	m, err := sequence.New(config)
	if err != nil {
		t.Fatal(err)
	}
	InitializeSequence(m, 1)
	rng, examples := rand.New(rand.NewPCG(1, 2)), make([]example.Sequence, 7)
	for i := range examples {
		e, n, symbols := &examples[i], 1+rng.IntN(config.Longest), 3
		e.Tokens.Width = 2
		for j := range n {
			e.Tokens.Values, e.Twins = append(e.Tokens.Values, uint8(rng.IntN(5)), uint8(rng.IntN(3))), append(e.Twins, int32(j%3))
		}
		if points {
			symbols += n
		}
		for range i {
			e.Output = append(e.Output, int32(1+rng.IntN(symbols)))
		}
	}
	return m, examples
}

func sequenceLoss(t *testing.T, n *Sequence, examples []example.Sequence) float64 {
	t.Helper()
	loss, err := n.Gradients(examples, 1)
	if err != nil {
		t.Fatal(err)
	}
	return loss
}

func TestSequenceInferenceAgreesWithTraining(t *testing.T) {
	for _, points := range []bool{false, true} {
		m, examples := randomSequences(t, points)
		n, err := NewSequence(device.CPU{}, m, Noise{}, 3) // so that there are several packs
		if err != nil {
			t.Fatal(err)
		}
		var jobs []sequence.Job
		for _, e := range examples {
			jobs = append(jobs, sequence.Job{Input: e.Input, Beam: 2, Longest: 3, Given: [][]int32{e.Output}})
		}
		results, err := m.On(device.CPU{}).Decode(jobs)
		if err != nil {
			t.Fatal(err)
		}
		var cost float32
		for _, r := range results {
			cost += r.Given[0].Cost / float32(len(results))
		}
		expectClose(t, "loss", []float32{cost}, []float32{float32(sequenceLoss(t, n, examples))})
	}
}

func TestSequenceGradients(t *testing.T) {
	m, examples := randomSequences(t, true)
	examples[2].Guides = []int32{0, -1, 0}
	n, err := NewSequence(device.CPU{}, m, Noise{Dropout: 0.1, FeatureDropout: 0.1}, 4)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range n.parameters {
		sequenceLoss(t, n, examples)
		steepest := 0
		for i, g := range p.gradient.Data {
			if math.Abs(float64(g)) > math.Abs(float64(p.gradient.Data[steepest])) {
				steepest = i
			}
		}
		const h = 0.02
		got, weight := float64(p.gradient.Data[steepest]), p.Data[steepest]
		p.Data[steepest] = weight + h
		above := sequenceLoss(t, n, examples)
		p.Data[steepest] = weight - h
		want := (above - sequenceLoss(t, n, examples)) / (2 * h)
		p.Data[steepest] = weight
		if got == 0 || math.Abs(got-want) > 2e-4+0.02*math.Abs(want) {
			t.Errorf("%s has the gradient %g, want %g", p.Name, got, want)
		}
	}
}
