package network

import (
	"math"
	"math/rand/v2"

	"cmend/internal/model"
)

// Initialize gives a model the random weights that training starts from.
func Initialize(m *model.Model, seed uint64) {
	rng, w := rand.New(rand.NewPCG(seed, 1)), m.Weights()
	for _, p := range m.Parameters() {
		var deviation float64
		switch p.Role {
		case model.Embedding:
			// The sum over a row's features has a deviation of one.
			features := m.Schema().Token
			if p == w.Names {
				features = m.Schema().Name
			}
			deviation = 1 / math.Sqrt(float64(len(features)))
		case model.Filter:
			deviation = 0.1
		case model.Hidden:
			deviation = 0.5 / math.Sqrt(float64(p.Rows))
		case model.Residual, model.Head:
			// Each layer starts close to passing its input on, and each softmax close to even.
			deviation = 0.1 / math.Sqrt(float64(p.Rows))
		case model.Bias:
		}
		for i := range p.Data {
			p.Data[i] = float32(deviation * rng.NormFloat64())
		}
	}
	own := w.Taps.Row(w.Taps.Rows / 2)
	for i := range own {
		own[i] = 1
	}
}
