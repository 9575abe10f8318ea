package ops

import (
	"math"
	"slices"
	"testing"

	"cmend/internal/kernel"
)

// forest has a shared start, a repeat, a start of another, an empty sequence and one of a single token.
func forest() (*Forest, *Groups) {
	all := [][]int32{{0, 1, 2, 3, 1}, {0, 1, 4}, {0, 1, 4}, {0, 1}, nil, {2}, {3, 1, 2}}
	f, sequences := &Forest{Waves: Groups{Capacity: 20}}, &Groups{Capacity: 9}
	f.Fill([][]int32{{4, 4, 4}}) // which must leave no trace
	f.Fill(all)
	sequences.Add(len(all))
	return f, sequences
}

func TestForestSharesCommonStarts(t *testing.T) {
	f, _ := forest()
	for i, want := range [][]int32{{0, 3, 5, 8, 9}, {0, 3, 6}, {0, 3, 6}, {0, 3}, {}, {1}, {2, 4, 7}} {
		if got := f.Paths.At(i); !slices.Equal(got, want) {
			t.Errorf("sequence %d has the rows %v, want %v", i, got, want)
		}
	}
	var ends []int
	f.Waves.Each(func(_, end int) { ends = append(ends, end) })
	if want := []int{3, 5, 8, 9, 10}; !slices.Equal(ends, want) {
		t.Errorf("the waves end at %v, want %v", ends, want)
	}
}

func TestClassifierGradients(t *testing.T) {
	for name, build := range map[string]func(b *bench) Tensor{
		"lstm": func(b *bench) Tensor {
			f, _ := forest()
			inputs, recurrent := b.weights(5, 4*9), b.weights(9, 4*9)
			kernel.Scale(b.parameters[1].Data, 0.5, b.parameters[1].Data)
			return b.LSTM(inputs, recurrent, f)
		},
		"pool": func(b *bench) Tensor {
			f, sequences := forest()
			states := b.weights(f.Waves.Capacity, 19)
			kernel.Scale(b.parameters[0].Data, 0.5, b.parameters[0].Data)
			states.groups = &f.Waves
			return b.Pool(states, f, sequences)
		},
		"project": func(b *bench) Tensor { return b.Project(b.random(20, 7), b.windows, b.weights(7, 35)) },
		"binary loss": func(b *bench) Tensor {
			labels := make([]Label, 20)
			for i := range labels {
				labels[i] = Label{Yes: i%3 == 0, Weight: float32(i) / 4}
			}
			return b.BinaryLoss(b.tokens(1), labels)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench()
			b.expectNumericalGradients(t, b.project(build(b)))
		})
	}
}

func TestBinaryLossStaysFinite(t *testing.T) {
	b := newBench()
	logits := b.weights(3, 1)
	copy(b.parameters[0].Data, []float32{0, 1000, 1000})
	got := b.value(t, b.BinaryLoss(logits, []Label{{true, 2}, {true, 1}, {false, 0.01}}))[0]
	if want := 2*math.Ln2 + 10; math.Abs(float64(got)-want) > 1e-5 {
		t.Errorf("the loss is %g, want %g", got, want)
	}
}
