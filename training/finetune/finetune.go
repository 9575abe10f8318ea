// Package finetune teaches a trained edit model the habits of one course, and scores it on a part held back.
package finetune

import (
	"cmp"
	"context"
	"fmt"

	"cmend/backend/trainer"
	"cmend/internal/device"
	"cmend/internal/engine"
	"cmend/internal/feature"
	"cmend/internal/model"
	"cmend/training/fit"
)

const (
	defaultSteps = 800
	rateShare    = 0.1 // of the learning rates that trained the base
	// A checkpoint is written, and the loss reported, every so many steps, or more often in a short job.
	reportEvery   = 10
	fewestReports = 10
)

// Run does a job, or takes it up from the checkpoint in dir. When ctx ends it writes one, and returns an error that wraps ctx's.
func Run(ctx context.Context, d device.Device, dir string, job trainer.Job, progress func(trainer.Point)) (result trainer.Result, err error) {
	base, err := load(job)
	if err != nil {
		return result, err
	}
	learned, held, err := split(job.Programs)
	if err != nil {
		return result, err
	}
	data, err := newExamples(base, learned, job.Seed)
	if err != nil {
		return result, err
	}

	o := fit.Defaults()
	o.Device, o.Dir, o.Resume, o.Data = d, dir, true, data.course.Digest()
	o.Init, o.Config, o.Schema = base, base.Config(), base.Schema()
	o.Steps, o.Seed = cmp.Or(job.Steps, defaultSteps), job.Seed
	o.LearningRate, o.AdamRate, o.WeightDecay, o.FeatureDropout = o.LearningRate*rateShare, o.AdamRate*rateShare, 0, 0
	o.Reports = max(o.Steps/reportEvery, fewestReports)
	o.Curve = func(step int, loss float64) { progress(trainer.Point{Step: step, Steps: o.Steps, Loss: loss}) }
	tuned, err := fit.Run(ctx, o, data.draw, nil)
	if err != nil {
		return result, err
	}
	tuned = tuned.WithShares(shares(base))

	if result.Weights, err = tuned.Save(); err != nil {
		return result, err
	}
	if result.Browser, err = tuned.SaveInt8(); err != nil {
		return result, err
	}
	pairs, sentence := exam(held, len(learned)+len(held))
	result.Held = sentence
	if result.Current, err = score(ctx, job.Serving(), pairs); err != nil {
		return result, err
	}
	result.Tuned, err = score(ctx, result.Weights, pairs)
	return result, err
}

// load checks a job before any time is spent on it, and returns the model to start from.
func load(job trainer.Job) (*model.Model, error) {
	if err := job.Check(); err != nil {
		return nil, err
	}
	base, err := model.Load(job.Base)
	if err == nil {
		err = feature.Fits(base.Schema())
	}
	if err != nil {
		return nil, fmt.Errorf("the model to start from cannot be fine-tuned: %w", err)
	}
	_, err = engine.LoadProposer(job.Serving())
	return base, err
}

// shares are the base's, as they tell of far more mistakes than a course has.
func shares(base *model.Model) (all []float32) {
	for _, edit := range base.Schema().Edits {
		all = append(all, edit.Share)
	}
	return all
}
