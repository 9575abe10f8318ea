package gpucheck

import (
	"fmt"
	"math"

	"gorgonia.org/gorgonia"

	"cmend/internal/device"
	"cmend/internal/device/selfcheck"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/training/network"
	"cmend/training/ops"
)

// learner is a new network with one batch of examples.
type learner struct {
	parameters []*model.Parameter
	nodes      []gorgonia.ValueGrad
	gradients  func() (loss float64, err error)
}

type task interface {
	fmt.Stringer
	learner(d device.Device, noise network.Noise, batch int) (learner, error)
}

func (t editTask) String() string {
	return fmt.Sprintf("Edit model, %d x %d", t.config.Layers, t.config.Width)
}

func (t sequenceTask) String() string {
	if t.points {
		return fmt.Sprintf("GRU with pointers, %d x %d", t.size.Layers, t.size.Width)
	}
	return fmt.Sprintf("GRU, %d x %d", t.size.Layers, t.size.Width)
}

func (t editTask) learner(d device.Device, noise network.Noise, batch int) (learner, error) {
	m, err := t.network()
	if err != nil {
		return learner{}, err
	}
	n, err := network.New(d, m, noise)
	if err != nil {
		return learner{}, err
	}
	examples := some(batch, t.draw)
	return learner{m.Parameters(), n.Parameters(), func() (float64, error) { return n.Gradients(examples, 1) }}, nil
}

func (t sequenceTask) learner(d device.Device, noise network.Noise, batch int) (learner, error) {
	m, err := t.network()
	if err != nil {
		return learner{}, err
	}
	n, err := network.NewSequence(d, m, noise, batch)
	if err != nil {
		return learner{}, err
	}
	examples := some(batch, t.draw)
	return learner{m.Parameters, n.Parameters(), func() (float64, error) { return n.Gradients(examples, 1) }}, nil
}

func (t sequenceTask) jobs(n, beam int) (jobs []sequence.Job) {
	for _, e := range some(n, t.draw) {
		jobs = append(jobs, sequence.Job{Input: e.Input, Beam: beam, Longest: t.output, Given: [][]int32{e.Output}})
	}
	return jobs
}

func (c *check) networks() error {
	c.heading("Whole networks", "difference")
	noise := network.Noise{Dropout: 0.2, FeatureDropout: 0.1}
	for _, err := range []error{
		// The devices pack a large batch differently, and so would drop other values.
		c.compareGradients(c.edit(), network.Noise{}, c.Batch), c.compareGradients(c.sequence(), network.Noise{}, c.Batch),
		c.compareGradients(smallEdit, noise, smallBatch), c.compareGradients(smallSequence, noise, smallBatch),
		c.compareDecoding(c.sequence()), c.compareDecoding(smallSequence),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *check) compareGradients(t task, noise network.Noise, batch int) error {
	got, want, err := onBoth(c, func(d device.Device) ([][]float32, error) {
		l, err := t.learner(d, noise, batch)
		if err != nil {
			return nil, err
		}
		loss, err := l.gradients()
		if err != nil {
			return nil, err
		}
		return fetchGradients(d, l, [][]float32{{float32(loss)}})
	})
	if err == nil {
		difference := max(selfcheck.Difference(got[0], want[0]), distance(got[1:], want[1:]))
		c.judgeDifference(selfcheck.Result{Operator: fmt.Sprint(t, ": loss and gradients"), Difference: difference})
	}
	return err
}

func fetchGradients(d device.Device, l learner, all [][]float32) ([][]float32, error) {
	for _, node := range l.nodes {
		value, err := node.Grad()
		if err != nil {
			return nil, err
		}
		gradient, err := ops.Matrix(value)
		if err != nil {
			return nil, err
		}
		all = append(all, device.Fetch(d, gradient).Data)
	}
	return all, nil
}

// distance is the largest error of a gradient, as a share of its length. A hundredth of the longest one's length
// is added to that, as some are nothing but rounding.
func distance(got, want [][]float32) (largest float64) {
	errs, lengths, longest := make([]float64, len(want)), make([]float64, len(want)), 0.0
	for i := range want {
		for j, w := range want[i] {
			errs[i], lengths[i] = math.Hypot(errs[i], float64(got[i][j]-w)), math.Hypot(lengths[i], float64(w))
		}
		longest = max(longest, lengths[i])
	}
	for i := range want {
		largest = max(largest, errs[i]/(lengths[i]+longest/100))
	}
	return largest
}

// compareDecoding scores given outputs, as rounding may tip a search either way.
func (c *check) compareDecoding(t sequenceTask) error {
	m, err := t.network()
	if err != nil {
		return err
	}
	got, want, err := onBoth(c, func(d device.Device) (all [3][]float32, err error) {
		results, err := m.On(d).Decode(t.jobs(3, 2))
		for _, r := range results {
			all[0], all[1] = append(all[0], r.Given[0].Cost), append(all[1], r.State...)
			for _, weights := range r.Given[0].Attention {
				all[2] = append(all[2], weights...)
			}
		}
		return all, err
	})
	if err != nil {
		return err
	}
	result := selfcheck.Result{Operator: fmt.Sprint(t, ": decoding")}
	for i := range want {
		result.Difference = max(result.Difference, selfcheck.Difference(got[i], want[i]))
	}
	c.judgeDifference(result)
	return nil
}
