package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/example"
)

func features(n, values int) (all []model.Feature) {
	for i := range n {
		all = append(all, model.Feature{Name: fmt.Sprint("feature ", i), Values: values})
	}
	return all
}

// oddConfig and oddSchema have no size that fills whole vectors.
var (
	oddConfig = model.Config{Width: 18, Layers: 2, Heads: 3, FeedForward: 21}
	oddSchema = model.Schema{Token: features(4, 5), Name: features(3, 4), Edits: make([]model.Edit, 11)}
)

// randomModel has large weights everywhere, so that a mistake in any part shows.
func randomModel(tb testing.TB, config model.Config, schema model.Schema) (*model.Model, *rand.Rand) {
	tb.Helper()
	m, err := model.New(config, schema)
	if err != nil {
		tb.Fatal(err)
	}
	Initialize(m, 1)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, p := range m.Parameters() {
		for i := range p.Data {
			p.Data[i] += float32(rng.NormFloat64() / math.Sqrt(float64(p.Rows+8)))
		}
	}
	return m, rng
}

// randomRows has a column too many, and some values that their feature does not have.
func randomRows(rng *rand.Rand, n int, features []model.Feature) model.Rows {
	rows := model.Rows{Width: len(features) + 1}
	for range n * rows.Width {
		rows.Values = append(rows.Values, uint8(rng.IntN(features[0].Values+1)))
	}
	return rows
}

func randomExample(rng *rand.Rand, schema model.Schema, tokens int, names ...int) example.Example {
	e := example.Example{Tokens: randomRows(rng, tokens, schema.Token)}
	for range 2 {
		e.Right = append(e.Right, example.Choice{Position: rng.IntN(tokens), Edit: rng.IntN(len(schema.Edits))})
	}
	for _, n := range names {
		e.Questions = append(e.Questions, example.Question{
			Position: rng.IntN(tokens), Names: randomRows(rng, n, schema.Name), Right: rng.IntN(n),
		})
	}
	return e
}

func newNetwork(tb testing.TB, m *model.Model, noise Noise) *Network {
	tb.Helper()
	n, err := New(device.CPU{}, m, noise)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func lossOf(tb testing.TB, n *Network, batch []example.Example, seed uint64) float64 {
	tb.Helper()
	loss, err := n.Gradients(batch, seed)
	if err != nil {
		tb.Fatal(err)
	}
	return loss
}

func expectClose(t *testing.T, name string, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", name, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 2e-4*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: value %d is %g, want %g", name, i, got[i], want[i])
		}
	}
}

func logSoftmax(scores kernel.Matrix) []float32 {
	logs := make([]float32, len(scores.Data))
	kernel.LogSoftmax(logs, scores.Data)
	return logs
}

func TestInferenceMatchesTraining(t *testing.T) {
	for _, config := range []model.Config{oddConfig, model.DefaultConfig()} {
		m, rng := randomModel(t, config, oddSchema)
		batch := []example.Example{
			randomExample(rng, oddSchema, 48, 7), randomExample(rng, oddSchema, 1),
			randomExample(rng, oddSchema, 128, 1, 60), randomExample(rng, oddSchema, 9, 3),
		}
		n := newNetwork(t, m, Noise{})
		lossOf(t, n, batch, 0)
		question := 0
		for i, e := range batch {
			reading := m.Read(e.Tokens)
			expectClose(t, "edits", reading.Edits(), logSoftmax(n.editScores.Value().Slice(n.pack.windows.Span(i))))
			for _, q := range e.Questions {
				want := logSoftmax(n.nameScores.Value().Slice(n.pack.questions.Span(question)))
				expectClose(t, "names", reading.Names(q.Position, q.Names), want)
				question++
			}
		}
	}
}

// The slope along each parameter's own gradient is that gradient's length.
func TestGradientsOfTheWholeNetwork(t *testing.T) {
	m, rng := randomModel(t, oddConfig, oddSchema)
	batch := []example.Example{randomExample(rng, oddSchema, 12, 5, 3), randomExample(rng, oddSchema, 7)}
	n := newNetwork(t, m, Noise{Dropout: 0.1, FeatureDropout: 0.1})
	for _, p := range n.parameters {
		const step = 1e-2
		lossOf(t, n, batch, 5)
		weights, direction := slices.Clone(p.Data), slices.Clone(p.gradient.Data)
		length := math.Sqrt(float64(kernel.Dot(direction, direction)))
		if p.Parameter == m.Weights().NameScore.Bias {
			// It moves every name's score alike, which a softmax does not see.
			expectClose(t, p.Name, direction, []float32{0})
			continue
		}
		lossAt := func(distance float64) float64 {
			kernel.Combine(p.Data, 1, weights, float32(distance/length), direction)
			defer copy(p.Data, weights)
			return lossOf(t, n, batch, 5)
		}
		if slope := (lossAt(step) - lossAt(-step)) / (2 * step); !(math.Abs(slope/length-1) < 0.02) {
			t.Errorf("%s: the gradient's length is %g, and the slope along it %g", p.Name, length, slope)
		}
	}
}

func TestPacksAddUpToTheBatch(t *testing.T) {
	m, rng := randomModel(t, oddConfig, oddSchema)
	var batch []example.Example
	for i := range 30 {
		// The first packs run out of tokens and have no questions, and the next run out of names.
		if i < 20 {
			batch = append(batch, randomExample(rng, oddSchema, 8+6*i))
		} else {
			batch = append(batch, randomExample(rng, oddSchema, 8, 100, 200))
		}
	}
	n := newNetwork(t, m, Noise{})
	all := func(batch ...example.Example) []float32 {
		values := []float32{float32(lossOf(t, n, batch, 0))}
		for _, p := range n.parameters {
			values = append(values, p.gradient.Data...)
		}
		return values
	}
	got := all(batch...)
	want := make([]float32, len(got))
	for _, e := range batch {
		kernel.Combine(want, 1, want, 1/float32(len(batch)), all(e))
	}
	expectClose(t, "the loss and the gradients", got, want)
}

func TestNoiseFollowsTheSeed(t *testing.T) {
	m, rng := randomModel(t, oddConfig, oddSchema)
	batch := []example.Example{randomExample(rng, oddSchema, 30, 5)}
	for _, noise := range []Noise{{}, {Dropout: 0.2}, {FeatureDropout: 0.2}} {
		n := newNetwork(t, m, noise)
		first, other, again := lossOf(t, n, batch, 1), lossOf(t, n, batch, 2), lossOf(t, n, batch, 1)
		if first != again || (first == other) != (noise == Noise{}) {
			t.Errorf("with %+v, the seeds 1, 2 and 1 give %g, %g and %g", noise, first, other, again)
		}
	}
}

func TestBadExamplesAreRefused(t *testing.T) {
	m, rng := randomModel(t, oddConfig, oddSchema)
	n := newNetwork(t, m, Noise{})
	for want, spoil := range map[string]func(e *example.Example){
		"empty":       func(e *example.Example) { e.Tokens = model.Rows{} },
		"too many":    func(e *example.Example) { e.Tokens = randomRows(rng, packTokens+1, oddSchema.Token) },
		"edit 11":     func(e *example.Example) { e.Right[0].Edit = 11 },
		"at token 8":  func(e *example.Example) { e.Right[0].Position = 8 },
		"name 3":      func(e *example.Example) { e.Questions[0].Right = 3 },
		"at token -1": func(e *example.Example) { e.Questions[0].Position = -1 },
	} {
		e := randomExample(rng, oddSchema, 8, 3)
		spoil(&e)
		if _, err := n.Gradients([]example.Example{e}, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}
