package fit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/network"
)

// Options describes a run of the edit model. Start from Defaults, and set at least Schema.
type Options struct {
	Loop
	Config model.Config
	Schema model.Schema
	// Init, if not nil, gives the first weights and is not changed. Its Config and Schema must be the run's.
	Init *model.Model
}

// Defaults returns the options for the default network.
func Defaults() Options {
	return Options{Config: model.DefaultConfig(), Loop: Loop{
		Device: device.CPU{}, Steps: 6000, Batch: 64, Seed: 1,
		LearningRate: 0.01, AdamRate: 0.005, WeightDecay: 0.05, FeatureDropout: 0.03,
		Reports: 20,
	}}
}

// Run trains an edit model on the examples draw(0) to draw(Steps·Batch - 1), and scores it on dev.
//
// draw must be deterministic, and is called from several goroutines. On the CPU the same options, examples and
// kernel path give the same weights, however often the run is interrupted and resumed.
// When ctx ends, Run writes a checkpoint and returns an error that wraps ctx's.
func Run(ctx context.Context, o Options, draw func(i int) example.Example, dev []example.Example) (*model.Model, error) {
	m, err := o.firstModel()
	if err != nil {
		return nil, err
	}
	r := &run[example.Example]{
		Loop: o.Loop, parameters: m.Parameters(), history: history{EditCounts: make([]float64, len(o.Schema.Edits))},
		check:    func(e example.Example) error { return network.Check(e, o.Schema) },
		evaluate: func(dev []example.Example) (Score, error) { return Evaluate(m, dev), nil },
		build: func(d device.Device, noise network.Noise) (learner[example.Example], error) {
			return network.New(d, m, noise)
		},
	}
	r.count = func(e example.Example) {
		for _, choice := range e.Right {
			r.history.EditCounts[choice.Edit] += 1 / float64(len(e.Right))
		}
	}
	if r.settings, err = o.settings(); err != nil {
		return nil, err
	}
	if err := r.train(ctx, draw, dev); err != nil {
		return nil, err
	}
	return m.WithShares(shares(r.history.EditCounts)), nil
}

func (o Options) firstModel() (*model.Model, error) {
	m, err := model.New(o.Config, o.Schema)
	switch {
	case err != nil:
		return nil, err
	case o.Init == nil:
		network.Initialize(m, o.Seed)
	case o.Init.Config() != o.Config:
		return nil, fmt.Errorf("the model to start from has the size %+v, and the run has %+v", o.Init.Config(), o.Config)
	case !o.Init.Schema().Matches(o.Schema):
		return nil, errors.New("the model to start from has other features or edits than the run")
	default:
		for i, p := range o.Init.Parameters() {
			copy(m.Parameters()[i].Data, p.Data)
		}
	}
	return m, nil
}

func (o Options) settings() (settings, error) {
	// Shares are a result of training, so they may differ.
	schema := model.Schema{Token: o.Schema.Token, Name: o.Schema.Name}
	for _, edit := range o.Schema.Edits {
		schema.Edits = append(schema.Edits, model.Edit{Name: edit.Name})
	}
	schemaJSON, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	firstWeights := "random"
	if o.Init != nil {
		data, err := o.Init.Save()
		if err != nil {
			return nil, err
		}
		firstWeights = digest(data)
	}
	s := o.Loop.settings()
	s["network"], s["features and edits"], s["first weights"] = fmt.Sprintf("%+v", o.Config), digest(schemaJSON), firstWeights
	return s, nil
}

// shares scales the counts to sum to one.
func shares(counts []float64) []float32 {
	total := 0.0
	for _, count := range counts {
		total += count
	}
	result := make([]float32, len(counts))
	for i, count := range counts {
		result[i] = float32(ratio(count, total))
	}
	return result
}
