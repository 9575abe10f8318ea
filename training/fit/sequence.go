package fit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"cmend/internal/device"
	"cmend/internal/model/sequence"
	"cmend/training/example"
	"cmend/training/network"
)

// RunSequence is Run for an encoder and decoder. It trains m in place, from the weights that it has.
func RunSequence(ctx context.Context, o Loop, m *sequence.Model, draw func(i int) example.Sequence, dev []example.Sequence) error {
	config, err := json.Marshal(m.Config)
	if err != nil {
		return err
	}
	r := &run[example.Sequence]{
		Loop: o, parameters: m.Parameters, settings: o.settings(),
		check:    func(e example.Sequence) error { return network.CheckSequence(e, m.Config) },
		evaluate: func(dev []example.Sequence) (Score, error) { return EvaluateSequence(o.Device, m, dev) },
		build: func(d device.Device, noise network.Noise) (learner[example.Sequence], error) {
			return network.NewSequence(d, m, noise, o.Batch)
		},
	}
	r.settings["network"], r.settings["symbols"], r.settings["clip"] = fmt.Sprintf("%+v", m.Config.Size), digest(config), fmt.Sprint(o.Clip)
	return r.train(ctx, draw, dev)
}

// EvaluateSequence scores the model as inference runs it. Its loss leaves out the guides.
func EvaluateSequence(d device.Device, m *sequence.Model, examples []example.Sequence) (Score, error) {
	const batch = 32
	runner, score := m.On(d), Score{Outputs: len(examples)}
	defer runner.Close()
	for part := range slices.Chunk(examples, batch) {
		var jobs []sequence.Job
		for _, e := range part {
			jobs = append(jobs, sequence.Job{Input: e.Input, Beam: 1, Longest: network.LongestOutput, Given: [][]int32{e.Output}})
		}
		results, err := runner.Decode(jobs)
		if err != nil {
			return Score{}, err
		}
		for _, r := range results {
			score.Loss += float64(r.Given[0].Cost) / float64(len(examples))
			if len(r.Found) > 0 && slices.Equal(r.Found[0].Symbols, r.Given[0].Symbols) {
				score.OutputsRight += 1 / float64(len(examples))
			}
		}
	}
	return score, nil
}
