package ops

import (
	"math/rand/v2"
	"testing"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

// gentle returns weights small enough for no gate to be saturated.
func (b *bench) gentle(rows, cols int) Tensor {
	t := b.weights(rows, cols)
	last := b.parameters[len(b.parameters)-1].Data
	kernel.Scale(last, 0.4, last)
	return t
}

func (b *bench) in(groups *Groups, cols int) Tensor {
	t := b.weights(groups.Capacity, cols)
	t.groups = groups
	return t
}

func (b *bench) gru(in, width int) GRU {
	return GRU{b.gentle(in, 3*width), b.gentle(1, 3*width), b.gentle(width, 3*width)}
}

func newWaves(lengths ...int) *device.Waves {
	waves := &device.Waves{Groups: Groups{Capacity: 12}}
	waves.Set(lengths)
	return waves
}

func TestGRUGradients(t *testing.T) {
	b, waves := newBench(), newWaves(2, 5, 1, 2)
	b.expectNumericalGradients(t, b.project(b.GRU(b.in(&waves.Groups, 5), b.gru(5, 11), waves)))
}

func TestDecoderGradients(t *testing.T) {
	const width, values, attention = 9, 6, 10
	b, waves, sequences := newBench(), newWaves(2, 4, 1), &Groups{Capacity: 4}
	sequences.Add(3)
	out := b.Decode(Decoder{
		Gates: b.in(&waves.Groups, 3*width), Layers: []GRU{b.gru(values, width), b.gru(width, width)},
		First: []Tensor{b.in(sequences, width), b.in(sequences, width)},
		Query: b.gentle(width, attention), Vector: b.gentle(1, attention), Keys: b.tokens(attention), Values: b.tokens(values),
		Waves: waves, Spans: &[]device.Span{{Start: 6, End: 16}, {Start: 0, End: 4}, {Start: 4, End: 6}}, Longest: 12,
		Dropout: 0.2, Random: rand.New(b.noise),
	})
	// Every span has two scores, and the padding after them is too large to sum.
	b.expectNumericalGradients(t, b.project(b.Columns(out, 0, width+values+2)))
}

func TestATensorThatIsReadThreeTimes(t *testing.T) {
	b := newBench()
	x := b.tokens(7)
	b.expectNumericalGradients(t, b.project(b.Join(b.Columns(x, 2, 3), b.Join(x, b.Norm(x)))))
}
