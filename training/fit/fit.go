// Package fit is the training loop, with its checkpoints and curves.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/network"
)

// run is one training in progress.
type run struct {
	options  Options
	model    *model.Model
	network  *network.Network
	solver   *network.Solver
	settings settings
	history  history
}

// history is what a run remembers besides the weights and the solver's state.
type history struct {
	Curve      []point
	EditCounts []float64 // for each edit, how many examples it was right in; several right ones share an example
	LossSum    float64   // of the steps since the last point
	Seconds    float64   // spent on steps
}

// Run trains a model on the examples draw(0) to draw(Steps·Batch - 1), and scores it on dev.
//
// draw must be deterministic, and is called from several goroutines. The same options, examples and
// kernel path give the same weights, however often the run is interrupted and resumed.
// When ctx ends, Run writes a checkpoint and returns an error that wraps ctx's.
func Run(ctx context.Context, options Options, draw func(i int) example.Example, dev []example.Example) (*model.Model, error) {
	r, err := start(options)
	if err != nil {
		return nil, err
	}
	for i, e := range dev {
		if err := network.Check(e, options.Schema); err != nil {
			return nil, fmt.Errorf("dev example %d: %w", i, err)
		}
	}
	display := newDisplay(options, r.model, r.solver.Done)
	defer display.clear()
	batches := prefetch(draw, r.solver.Done, options.Steps, options.Batch)
	defer batches.close()

	for r.solver.Done < options.Steps {
		if ctx.Err() != nil {
			return nil, errors.Join(fmt.Errorf("training stopped after step %d: %w", r.solver.Done, ctx.Err()), r.saveCheckpoint())
		}
		began := time.Now()
		if err := r.step(batches.next()); err != nil {
			return nil, err
		}
		r.history.Seconds += time.Since(began).Seconds()
		display.advance()
		// This holds at evenly spaced steps, the last among them.
		if done := r.solver.Done; done*options.Reports/options.Steps > (done-1)*options.Reports/options.Steps {
			display.report(r.addPoint(dev))
			if err := errors.Join(r.saveCheckpoint(), saveCurves(options.Dir, r.history.Curve)); err != nil {
				return nil, err
			}
		}
	}
	return r.model.WithShares(shares(r.history.EditCounts)), nil
}

// start returns a new run, or the one in the checkpoint.
func start(o Options) (*run, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	m, err := model.New(o.Config, o.Schema)
	if err != nil {
		return nil, err
	}
	if o.Init == nil {
		network.Initialize(m, o.Seed)
	} else {
		for i, p := range o.Init.Parameters() {
			copy(m.Parameters()[i].Data, p.Data)
		}
	}
	r := &run{options: o, model: m, history: history{EditCounts: make([]float64, len(o.Schema.Edits))}}
	if r.settings, err = settingsOf(o); err != nil {
		return nil, err
	}
	if r.network, err = network.New(m, network.Noise{Dropout: o.Dropout, FeatureDropout: o.FeatureDropout}); err != nil {
		return nil, err
	}
	r.solver = network.NewSolver(m, network.Schedule{
		Steps: o.Steps, MuonRate: o.LearningRate, AdamRate: o.AdamRate, WeightDecay: o.WeightDecay,
	})
	if o.Dir != "" {
		if err := os.MkdirAll(o.Dir, 0o755); err != nil {
			return nil, fmt.Errorf("cannot make the folder for checkpoints: %w", err)
		}
	}
	if o.Resume {
		err = r.loadCheckpoint()
	}
	return r, err
}

func (r *run) step(batch []example.Example) error {
	step := r.solver.Done
	for i, e := range batch {
		if err := network.Check(e, r.options.Schema); err != nil {
			return fmt.Errorf("training example %d: %w", step*len(batch)+i, err)
		}
		for _, choice := range e.Right {
			r.history.EditCounts[choice.Edit] += 1 / float64(len(e.Right))
		}
	}
	// The noise depends on the step alone, so a checkpoint needs no generator's state.
	loss, err := r.network.Gradients(batch, r.options.Seed<<32^uint64(step))
	if err != nil {
		return fmt.Errorf("step %d: %w", step+1, err)
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("the loss became %v at step %d; lower the learning rates", loss, step+1)
	}
	r.history.LossSum += loss
	return r.solver.Step(r.network.Parameters())
}

// addPoint scores the model, and extends the curve.
func (r *run) addPoint(dev []example.Example) point {
	h, step := &r.history, r.solver.Done
	since := 0
	if len(h.Curve) > 0 {
		since = h.Curve[len(h.Curve)-1].Step
	}
	p := point{
		Step: step, Examples: step * r.options.Batch, Seconds: h.Seconds,
		Loss: h.LossSum / float64(step-since), Dev: Evaluate(r.model, dev),
	}
	h.Curve, h.LossSum = append(h.Curve, p), 0
	return p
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
