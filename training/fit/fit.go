// Package fit is the training loop, with its checkpoints and curves.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"gorgonia.org/gorgonia"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/network"
)

// learner is a network that learns from examples of type E.
type learner[E any] interface {
	Gradients(batch []E, seed uint64) (loss float64, err error)
	Parameters() []gorgonia.ValueGrad
	Weights() map[string]kernel.Matrix
}

// run is one training in progress.
type run[E any] struct {
	Loop
	parameters []*model.Parameter // on the host, as of the last report
	settings   settings
	history    history

	build    func(device.Device, network.Noise) (learner[E], error)
	check    func(E) error
	count    func(E) // may be nil
	evaluate func(dev []E) (Score, error)

	network learner[E]
	solver  *network.Solver
}

// history is what a run remembers besides the weights and the solver's state.
type history struct {
	Curve      []point
	EditCounts []float64 // for each edit, how many examples it was right in; several right ones share an example
	LossSum    float64   // of the steps since the last point
	Seconds    float64   // spent on steps
}

// train leaves the trained weights in the parameters.
func (r *run[E]) train(ctx context.Context, draw func(i int) E, dev []E) error {
	memory := &device.Scope{Device: r.Device}
	defer memory.Close()
	if err := r.start(memory); err != nil {
		return err
	}
	for i, e := range dev {
		if err := r.check(e); err != nil {
			return fmt.Errorf("dev example %d: %w", i, err)
		}
	}
	if r.Curve != nil {
		for _, p := range r.history.Curve {
			r.Curve(p.Step, p.Loss)
		}
	}
	display := newDisplay(r.Loop, r.parameters, r.solver.Done)
	defer display.clear()
	batches := prefetch(draw, r.solver.Done, r.Steps, r.Batch)
	defer batches.close()

	for r.solver.Done < r.Steps {
		if ctx.Err() != nil {
			return errors.Join(fmt.Errorf("training stopped after step %d: %w", r.solver.Done, ctx.Err()), r.saveCheckpoint())
		}
		began := time.Now()
		if err := r.step(batches.next()); err != nil {
			return err
		}
		r.history.Seconds += time.Since(began).Seconds()
		display.advance()
		// This holds at evenly spaced steps, the last among them.
		if done := r.solver.Done; done*r.Reports/r.Steps > (done-1)*r.Reports/r.Steps {
			if err := r.report(display, dev); err != nil {
				return err
			}
		}
	}
	return r.fetchWeights()
}

// start begins the run, or takes up the one in the checkpoint.
func (r *run[E]) start(d device.Device) (err error) {
	if err := r.validate(); err != nil {
		return err
	}
	if r.network, err = r.build(d, network.Noise{Dropout: r.Dropout, FeatureDropout: r.FeatureDropout}); err != nil {
		return err
	}
	r.solver = network.NewSolver(d, r.parameters, network.Schedule{
		Steps: r.Steps, MuonRate: r.LearningRate, AdamRate: r.AdamRate, WeightDecay: r.WeightDecay, Clip: r.Clip,
	})
	if r.Dir != "" {
		if err := os.MkdirAll(r.Dir, 0o755); err != nil {
			return fmt.Errorf("cannot make the folder for checkpoints: %w", err)
		}
	}
	if err := d.Err(); err != nil || !r.Resume {
		return err
	}
	return r.loadCheckpoint()
}

func (r *run[E]) step(batch []E) error {
	step := r.solver.Done
	for i, e := range batch {
		if err := r.check(e); err != nil {
			return fmt.Errorf("training example %d: %w", step*len(batch)+i, err)
		}
		if r.count != nil {
			r.count(e)
		}
	}
	// The noise depends on the step alone, so a checkpoint needs no generator's state.
	loss, err := r.network.Gradients(batch, r.Seed<<32^uint64(step))
	if err != nil {
		return fmt.Errorf("step %d: %w", step+1, err)
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("the loss became %v at step %d; lower the learning rates", loss, step+1)
	}
	r.history.LossSum += loss
	return r.solver.Step(r.network.Parameters())
}

func (r *run[E]) fetchWeights() error {
	weights := r.network.Weights()
	for _, p := range r.parameters {
		r.Device.Download(p.Matrix, weights[p.Name])
	}
	return r.Device.Err()
}

// report scores the model, extends the curve, and saves it with a checkpoint.
func (r *run[E]) report(display *display, dev []E) error {
	if err := r.fetchWeights(); err != nil {
		return err
	}
	score, err := r.evaluate(dev)
	if err != nil {
		return err
	}
	h, step := &r.history, r.solver.Done
	since := 0
	if len(h.Curve) > 0 {
		since = h.Curve[len(h.Curve)-1].Step
	}
	p := point{Step: step, Examples: step * r.Batch, Seconds: h.Seconds, Loss: h.LossSum / float64(step-since), Dev: score}
	h.Curve, h.LossSum = append(h.Curve, p), 0
	display.report(p)
	if r.Curve == nil {
		return errors.Join(r.saveCheckpoint(), saveCurves(r.Dir, h.Curve))
	}
	if err := r.saveCheckpoint(); err != nil {
		return err
	}
	r.Curve(p.Step, p.Loss)
	return nil
}
