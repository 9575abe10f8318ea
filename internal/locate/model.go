package locate

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"
)

// ModelVersion changes with the layout of a Model, or with the meaning of a feature that it names.
const ModelVersion = 1

// Model scores a line by a weighted sum of its features. training/rank fits it.
type Model struct {
	Version int `json:"version"`
	// Weights are by feature. One that has none is ignored.
	Weights map[string]float64 `json:"weights"`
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
func (m *Model) Score(features Features) (score float64) {
	for _, name := range slices.Sorted(maps.Keys(features)) { // in order, so that the sum rounds the same each time
		score += m.Weights[name] * features[name]
	}
	return score
}
