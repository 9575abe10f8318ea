package network

import (
	"math/rand/v2"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/ops"
)

// Network computes gradients for the edit model.
type Network struct {
	*learner
	pack *pack

	editScores, nameScores ops.Tensor
	editLoss, nameLoss     ops.Tensor
}

// New builds the graph. model.Read computes the same network.
func New(d device.Device, m *model.Model, noise Noise) (*Network, error) {
	l, err := newLearner(d, m.Parameters())
	if err != nil {
		return nil, err
	}
	n := &Network{learner: l, pack: newPack(m.Schema(), noise.FeatureDropout, l.random)}
	if !device.IsCPU(d) {
		n.pack.windows.Capacity, n.pack.questions.Capacity = gpuPacks*packTokens, gpuPacks*packNames
	}
	g, tensors, linear, rng := l.graph, l.tensors, l.linear, rand.New(l.random)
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

	return n, l.compile(n.editLoss, n.nameLoss)
}

// Gradients computes the batch's mean loss and its gradients. The seed decides what is dropped.
func (n *Network) Gradients(batch []example.Example, seed uint64) (loss float64, err error) {
	return gradients(n.learner, batch, seed, n.pack.fill)
}
