// Package network is the models as gorgonia graphs, and the solver that trains them.
package network

import (
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/ops"
)

// Noise is what keeps a network from learning its examples by heart. Each is a share from 0 up to 1.
type Noise struct {
	Dropout        float32 // of the values that pass from one layer to the next
	FeatureDropout float32 // of the features of tokens and names
}

// learner is what the networks share: a graph over a model's parameters, on a device.
type learner struct {
	device     device.Device
	random     *rand.PCG
	graph      *ops.Graph
	tensors    map[*model.Parameter]ops.Tensor
	parameters []*parameter
	machine    *ops.Machine
	losses     []ops.Tensor
}

// parameter is a gorgonia.ValueGrad on the device, whose gradient is summed over the packs of a batch.
type parameter struct {
	*model.Parameter
	weights, gradient kernel.Matrix
}

func (p *parameter) Value() gorgonia.Value         { return ops.Dense(p.weights) }
func (p *parameter) Grad() (gorgonia.Value, error) { return ops.Dense(p.gradient), nil }

func newLearner(d device.Device, parameters []*model.Parameter) (*learner, error) {
	l := &learner{device: d, random: new(rand.PCG), graph: ops.NewGraph(d), tensors: map[*model.Parameter]ops.Tensor{}}
	for _, p := range parameters {
		own := &parameter{p, d.Share(p.Matrix), d.New(p.Rows, p.Cols)}
		if err := d.Err(); err != nil {
			return nil, err
		}
		l.tensors[p], l.parameters = l.graph.Parameter(p.Name, own.weights), append(l.parameters, own)
	}
	return l, nil
}

func (l *learner) linear(weights model.Linear, x ops.Tensor, residual ...ops.Tensor) ops.Tensor {
	return l.graph.Linear(x, l.tensors[weights.Weight], l.tensors[weights.Bias], residual...)
}

func (l *learner) compile(losses ...ops.Tensor) (err error) {
	l.losses = losses
	l.machine, err = l.graph.Compile(losses...)
	return err
}

// Parameters returns the model's parameters, in its order, with the gradients of the last batch.
func (l *learner) Parameters() []gorgonia.ValueGrad {
	all := make([]gorgonia.ValueGrad, len(l.parameters))
	for i, p := range l.parameters {
		all[i] = p
	}
	return all
}

// Weights returns the matrices that training changes, by name. Only on the CPU are they the model's own.
func (l *learner) Weights() map[string]kernel.Matrix {
	weights := map[string]kernel.Matrix{}
	for _, p := range l.parameters {
		weights[p.Name] = p.weights
	}
	return weights
}

// gradients computes the batch's mean loss and its gradients. fill packs some examples, and returns the rest.
func gradients[E any](l *learner, batch []E, seed uint64, fill func([]E) ([]E, error)) (loss float64, err error) {
	l.random.Seed(seed, 0)
	for _, p := range l.parameters {
		l.device.Clear(p.gradient)
	}
	for rest := batch; len(rest) > 0; {
		if rest, err = fill(rest); err != nil {
			return 0, err
		}
		if err := l.machine.Run(1 / float32(len(batch))); err != nil {
			return 0, err
		}
		for i, p := range l.parameters {
			l.device.Combine(p.gradient, 1, p.gradient, 1, l.machine.Gradient(i))
		}
		for _, part := range l.losses {
			loss += float64(device.Fetch(l.device, part.Value()).Data[0]) / float64(len(batch))
		}
	}
	return loss, l.device.Err()
}
