package network

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/training/example"
	"cmend/training/ops"
)

// Sequence computes gradients for an encoder and decoder.
type Sequence struct {
	*learner
	pack *sequencePack
}

// NewSequence builds the graph, for batches of up to so many examples. sequence.Runner computes the same network.
func NewSequence(d device.Device, m *sequence.Model, noise Noise, batch int) (*Sequence, error) {
	l, err := newLearner(d, m.Parameters)
	if err != nil {
		return nil, err
	}
	p := newSequencePack(d, m, batch, noise.FeatureDropout, l.random)
	c, g, tensors, rng := m.Config, l.graph, l.tensors, rand.New(l.random)
	drop := func(x ops.Tensor) ops.Tensor { return g.Dropout(x, noise.Dropout, rng) }
	gru := func(layer sequence.GRU) ops.GRU {
		return ops.GRU{Weight: tensors[layer.Weight], Bias: tensors[layer.Bias], Recurrent: tensors[layer.Recurrent]}
	}
	decoder := ops.Decoder{
		Query: tensors[m.Query], Vector: tensors[m.Vector],
		Waves: &p.outputs, Spans: &p.spans, Longest: c.Longest, Dropout: noise.Dropout, Random: rng,
	}

	waves := &p.Waves.Groups
	mirror := func(x ops.Tensor) ops.Tensor { return g.Gather(x, waves, &p.Mirror) }
	x := g.Gather(tensors[m.Tokens], waves, &p.Features)
	for i, layer := range m.Forward {
		x = drop(x)
		states := g.GRU(x, gru(layer), &p.Waves)
		decoder.First, decoder.Layers = append(decoder.First, g.Gather(states, &p.examples, &p.ends)), append(decoder.Layers, gru(m.Decoder[i]))
		if c.Bidirectional {
			states = g.Join(states, mirror(g.GRU(mirror(x), gru(m.Backward[i]), &p.Waves)))
		}
		x = states
	}
	decoder.Values = g.Gather(x, &p.Inputs, &p.Ordered)
	decoder.Keys = l.linear(m.Keys, decoder.Values)

	fed := g.Gather(tensors[m.Symbols], &p.outputs.Groups, &p.symbols)
	if c.Places > 0 {
		fed = g.Join(fed, g.Gather(decoder.Values, &p.outputs.Groups, &p.pointed))
	}
	decoder.Gates = l.linear(m.Feed, drop(fed))
	decoded, top := g.Decode(decoder).In(&p.steps), c.Width+c.StateWidth()
	scores, attention := l.linear(m.Output, drop(g.Columns(decoded, 0, top))), g.Columns(decoded, top, c.Longest)
	if c.Places > 0 {
		scores = g.Join(scores, attention)
	}
	return &Sequence{l, p}, l.compile(g.ChoiceLoss(scores, &p.right), g.ChoiceLoss(attention, &p.guides))
}

// Gradients computes the batch's mean loss and its gradients. The seed decides what is dropped.
func (n *Sequence) Gradients(batch []example.Sequence, seed uint64) (loss float64, err error) {
	// Inputs of one length keep every wave full.
	sorted := slices.SortedStableFunc(slices.Values(batch), func(a, b example.Sequence) int {
		return cmp.Compare(a.Tokens.Len(), b.Tokens.Len())
	})
	return gradients(n.learner, sorted, seed, n.pack.fill)
}

// InitializeSequence gives a model random weights whose size suits each layer's.
func InitializeSequence(m *sequence.Model, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for _, p := range m.Parameters {
		deviation := 1 / math.Sqrt(float64(p.Rows))
		switch {
		case p == m.Tokens:
			deviation = 1 / math.Sqrt(float64(len(m.Config.Inputs)))
		case p == m.Symbols:
			deviation = 1
		case p == m.Vector:
			deviation = 0.3
		case p.Role == model.Bias:
			deviation = 0
		}
		for i := range p.Data {
			p.Data[i] = float32(deviation * rng.NormFloat64())
		}
	}
	// The update gates start with memories of every length, from one token to the whole input.
	for _, layer := range slices.Concat(m.Forward, m.Backward) {
		h := m.Config.Width
		for i := range h {
			share := float64(i) / float64(h)
			layer.Bias.Data[h+i] = float32(-1 + share*share*(1+math.Log(float64(m.Config.Longest))))
		}
	}
}

// InitializeUniform gives a model DeepFix's published start: weights from U(-0.07, 0.07), and biases of 1.
func InitializeUniform(m *sequence.Model, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for _, p := range m.Parameters {
		for i := range p.Data {
			if p.Data[i] = 0.07 * (2*rng.Float32() - 1); p.Role == model.Bias {
				p.Data[i] = 1
			}
		}
	}
}
