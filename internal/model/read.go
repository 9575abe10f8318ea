package model

import (
	"sync"

	"cmend/internal/kernel"
)

// Reading is what the model made of one window. It is safe for concurrent use.
type Reading struct {
	model  *Model
	states kernel.Matrix // [T, D], after the last norm
	edits  []float32
}

// Read runs the network on a window of T tokens. training/network builds the same network.
func (m *Model) Read(tokens Rows) *Reading { return m.read(tokens, func([]float32) {}) }

// Attention returns the weight that each token of a window has for one of them, as the mean over all heads of all layers.
func (m *Model) Attention(tokens Rows, position int) []float32 {
	mean, heads := make([]float32, tokens.Len()), m.config.Heads
	m.read(tokens, func(weights []float32) {
		rows := kernel.Shape(weights, heads*len(mean), len(weights)/(heads*len(mean)))
		for head := range heads {
			kernel.Combine(mean, 1, mean, 1/float32(heads*m.config.Layers), rows.Row(head*len(mean) + position)[:len(mean)])
		}
	})
	return mean
}

// read shows each layer's weights of attention to attended.
func (m *Model) read(tokens Rows, attended func(weights []float32)) *Reading {
	a := arenas.Get().(*arena)
	defer a.release()
	w, t, d := &m.weights, tokens.Len(), m.config.Width

	embedded, neighbours := a.matrix(t, d), a.matrix(t, 2*d)
	a.embed(embedded, w.Tokens, m.schema.Token, tokens)
	x := kernel.NewMatrix(t, d)
	kernel.Convolve(x, embedded, w.Taps.Matrix)
	kernel.Shift(neighbours, x)
	w.Shift.addTo(x, neighbours)

	normed, qkv, mixed, hidden := a.matrix(t, d), a.matrix(t, 3*d), a.matrix(t, d), a.matrix(t, m.config.FeedForward)
	weights, scratch := a.floats(kernel.AttentionSize(t, m.config.Heads)), a.floats(kernel.AttentionScratch(t, d))
	for _, layer := range w.Layers {
		kernel.Norm(normed, x)
		layer.QKV.apply(qkv, normed)
		kernel.Attention(mixed, qkv, m.config.Heads, weights, scratch)
		attended(weights)
		layer.Out.addTo(x, mixed)

		kernel.Norm(normed, x)
		layer.Up.apply(hidden, normed)
		kernel.SquaredReLU(hidden, hidden)
		layer.Down.addTo(x, hidden)
	}
	kernel.Norm(x, x)

	scores := a.matrix(t, len(m.schema.Edits))
	w.Edits.apply(scores, x)
	r := &Reading{model: m, states: x, edits: make([]float32, len(scores.Data))}
	kernel.LogSoftmax(r.edits, scores.Data)
	return r
}

// Edits returns the log-probability of each edit at each token: [T, len(Schema.Edits)].
// They are one distribution over the whole window.
func (r *Reading) Edits() []float32 { return r.edits }

// Names returns, for each of the names, the log-probability that it belongs at a position of the window.
func (r *Reading) Names(position int, names Rows) []float32 {
	a := arenas.Get().(*arena)
	defer a.release()
	w, n := &r.model.weights, names.Len()

	place, hidden, scores := a.matrix(1, w.Names.Cols), a.matrix(n, w.Names.Cols), a.matrix(n, 1)
	w.NamePlace.apply(place, r.states.Slice(position, position+1))
	a.embed(hidden, w.Names, r.model.schema.Name, names)
	for i := range n {
		kernel.Add(hidden.Row(i), place.Data)
	}
	kernel.SquaredReLU(hidden, hidden)
	w.NameScore.apply(scores, hidden)
	logs := make([]float32, n)
	kernel.LogSoftmax(logs, scores.Data)
	return logs
}

func (l Linear) apply(y, x kernel.Matrix) {
	kernel.Linear(y, x, l.Weight.Matrix, l.Bias.Data, kernel.Matrix{})
}

func (l Linear) addTo(y, x kernel.Matrix) {
	kernel.Linear(y, x, l.Weight.Matrix, l.Bias.Data, y)
}

// arena hands out memory, not zeroed, that lasts for one call.
type arena struct {
	data []float32
	used int
	rows []int32
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) floats(n int) []float32 {
	const cacheLine = 16 // floats
	start := a.used
	a.used += (n + cacheLine - 1) / cacheLine * cacheLine
	if a.used > len(a.data) {
		// What was handed out keeps the old block alive until the call ends.
		a.data = make([]float32, 2*a.used)
	}
	return a.data[start : start+n : start+n]
}

func (a *arena) matrix(rows, cols int) kernel.Matrix {
	return kernel.Shape(a.floats(rows*cols), rows, cols)
}

func (a *arena) release() {
	a.used = 0
	arenas.Put(a)
}

// embed sets each row of y to the sum of the embeddings of one row of values.
func (a *arena) embed(y kernel.Matrix, table *Parameter, features []Feature, values Rows) {
	for i := range y.Rows {
		a.rows = EmbeddingRows(a.rows[:0], features, values.Row(i))
		kernel.Gather(y.Row(i), table.Matrix, a.rows)
	}
}
