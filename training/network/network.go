// Package network is the edit model as a gorgonia graph, and the solver that trains it.
package network

import (
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/ops"
)

// Noise is what keeps the network from learning its examples by heart. Each is a share from 0 up to 1.
type Noise struct {
	Dropout        float32 // of the embedded tokens, attention's output and the feed-forward's hidden values
	FeatureDropout float32 // of the features of tokens and names
}

// Network computes gradients for a model, whose weights it shares.
type Network struct {
	pack       *pack
	random     *rand.PCG
	machine    *ops.Machine
	parameters []*parameter

	editScores, nameScores ops.Tensor
	editLoss, nameLoss     ops.Tensor
}

// parameter is a gorgonia.ValueGrad whose gradient is summed over the packs of a batch.
type parameter struct {
	*model.Parameter
	gradient kernel.Matrix
}

func (p *parameter) Value() gorgonia.Value         { return ops.Dense(p.Matrix) }
func (p *parameter) Grad() (gorgonia.Value, error) { return ops.Dense(p.gradient), nil }

// New builds the graph. model.Read computes the same network.
func New(m *model.Model, noise Noise) (*Network, error) {
	n := &Network{random: new(rand.PCG)}
	rng := rand.New(n.random)
	n.pack = newPack(m.Schema(), noise.FeatureDropout, n.random)

	g, tensors := ops.NewGraph(), map[*model.Parameter]ops.Tensor{}
	for _, p := range m.Parameters() {
		tensors[p] = g.Parameter(p.Name, p.Matrix)
		n.parameters = append(n.parameters, &parameter{p, kernel.NewMatrix(p.Rows, p.Cols)})
	}
	linear := func(l model.Linear, x ops.Tensor, residual ...ops.Tensor) ops.Tensor {
		return g.Linear(x, tensors[l.Weight], tensors[l.Bias], residual...)
	}
	drop := func(x ops.Tensor) ops.Tensor { return g.Dropout(x, noise.Dropout, rng) }
	w, p := m.Weights(), n.pack

	x := drop(g.Gather(tensors[w.Tokens], &p.windows, &p.tokens))
	x = g.Convolve(x, tensors[w.Taps])
	x = linear(w.Shift, g.Shift(x), x)
	for _, layer := range w.Layers {
		x = linear(layer.Out, drop(g.Attention(linear(layer.QKV, g.Norm(x)), m.Config().Heads)), x)
		x = linear(layer.Down, drop(g.SquaredReLU(linear(layer.Up, g.Norm(x)))), x)
	}
	x = g.Norm(x)
	n.editScores = linear(w.Edits, x)
	n.editLoss = g.ChoiceLoss(n.editScores, &p.rightEdits)

	names, places := g.Gather(tensors[w.Names], &p.questions, &p.names), g.Gather(x, &p.questions, &p.places)
	n.nameScores = linear(w.NameScore, g.SquaredReLU(linear(w.NamePlace, places, names)))
	n.nameLoss = g.ChoiceLoss(n.nameScores, &p.rightNames)

	var err error
	if n.machine, err = g.Compile(n.editLoss, n.nameLoss); err != nil {
		return nil, err
	}
	return n, nil
}

// Parameters returns the model's parameters, in its order, with the gradients of the last batch.
func (n *Network) Parameters() []gorgonia.ValueGrad {
	all := make([]gorgonia.ValueGrad, len(n.parameters))
	for i, p := range n.parameters {
		all[i] = p
	}
	return all
}

// Gradients computes the batch's mean loss and its gradients. The seed decides what is dropped.
func (n *Network) Gradients(batch []example.Example, seed uint64) (loss float64, err error) {
	n.random.Seed(seed, 0)
	for _, p := range n.parameters {
		clear(p.gradient.Data)
	}
	for rest := batch; len(rest) > 0; {
		if rest, err = n.pack.fill(rest); err != nil {
			return 0, err
		}
		if err := n.machine.Run(1 / float32(len(batch))); err != nil {
			return 0, err
		}
		for i, p := range n.parameters {
			kernel.Add(p.gradient.Data, n.machine.Gradient(i).Data)
		}
		loss += float64(n.editLoss.Value().Data[0]+n.nameLoss.Value().Data[0]) / float64(len(batch))
	}
	return loss, nil
}
