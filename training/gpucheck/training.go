package gpucheck

import (
	"context"
	"fmt"
	"math"

	"cmend/internal/device"
	"cmend/training/fit"
)

const (
	devExamples = 32
	// lossTolerance is a share of what training takes off the loss. Rounding errors grow from step to step.
	lossTolerance = 0.02
)

// losses is a model's loss before training and after, both as the CPU computes it.
type losses struct{ before, after float64 }

func (c *check) training(ctx context.Context) error {
	c.heading(fmt.Sprintf("Loss after %d steps", c.Steps), fmt.Sprintf("%10s%10s%10s", "at first", "GPU", "CPU"))
	loop := fit.Loop{Steps: c.Steps, Batch: smallBatch, Seed: 1, LearningRate: 0.01, AdamRate: 0.01, WeightDecay: 0.05, Clip: 1, Dropout: 0.1, Reports: 1}
	for _, t := range []interface {
		train(context.Context, fit.Loop) (losses, error)
	}{smallEdit, smallSequence} {
		got, want, err := onBoth(c, func(d device.Device) (losses, error) {
			loop.Device = d
			return t.train(ctx, loop)
		})
		if err != nil {
			return err
		}
		c.judge(fmt.Sprint(t), fmt.Sprintf("%10.4f%10.4f%10.4f", want.before, got.after, want.after),
			math.Abs(got.after-want.after) < lossTolerance*(want.before-want.after))
	}
	return nil
}

func (t editTask) train(ctx context.Context, loop fit.Loop) (losses, error) {
	first, err := t.network()
	if err != nil {
		return losses{}, err
	}
	trained, err := fit.Run(ctx, fit.Options{Loop: loop, Config: t.config, Schema: t.schema(), Init: first}, t.draw, nil)
	if err != nil {
		return losses{}, err
	}
	dev := some(devExamples, t.draw)
	return losses{fit.Evaluate(first, dev).Loss, fit.Evaluate(trained, dev).Loss}, nil
}

func (t sequenceTask) train(ctx context.Context, loop fit.Loop) (losses, error) {
	m, err := t.network()
	if err != nil {
		return losses{}, err
	}
	dev := some(devExamples, t.draw)
	before, err := fit.EvaluateSequence(device.CPU{}, m, dev)
	if err == nil {
		err = fit.RunSequence(ctx, loop, m, t.draw, nil)
	}
	if err != nil {
		return losses{}, err
	}
	after, err := fit.EvaluateSequence(device.CPU{}, m, dev)
	return losses{before.Loss, after.Loss}, err
}
