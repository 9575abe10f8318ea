package locate

import (
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync"
)

// ModelVersion changes with the layout of a Model, or with the meaning of a feature that it names.
const ModelVersion = 1

// Model scores a line from its features: a linear term plus one hidden layer. training/rank fits it.
type Model struct {
	Version int `json:"version"`
	// Weights has a row for each feature: its linear weight, and then its weight in each hidden unit.
	// Features that it lacks are ignored.
	Weights map[string][]float64 `json:"weights"`
	// Bias and Output have a number for each hidden unit.
	Bias   []float64 `json:"bias"`
	Output []float64 `json:"output"`
}

//go:embed weights.json
var weights []byte

// Learned returns the model that was fitted on faults/train.
var Learned = sync.OnceValue(func() *Model {
	model := new(Model)
	if err := json.Unmarshal(weights, model); err != nil || model.Version != ModelVersion {
		panic("locate: weights.json is damaged or of another version; run `make train-rank`")
	}
	return model
})

// Score is the logarithm of a line's odds against the others of its program, give or take a constant.
func (m *Model) Score(features Features) float64 {
	sums := append([]float64{0}, m.Bias...)
	for _, name := range slices.Sorted(maps.Keys(features)) {
		for i, weight := range m.Weights[name] {
			sums[i] += weight * features[name]
		}
	}
	for i, weight := range m.Output {
		sums[0] += weight * math.Tanh(sums[i+1])
	}
	return sums[0]
}
