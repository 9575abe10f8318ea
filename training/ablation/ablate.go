package ablation

import (
	"context"
	"slices"

	"cmend/internal/kernel"
)

// tolerance is how near, in every value, an ablated cell and state must come to the whole trace's at the
// same word for the rest of the two to count as equal.
const tolerance = 1e-3

// lanes is how many ablations advance together: a whole number of the kernel's tiles.
const lanes = 24

// ablator removes each word of one trace in turn. An ablation shares the whole trace's states up to the
// removed word, and again from where the LSTM has forgotten the difference. It computes only those between.
type ablator struct {
	recurrent *kernel.Packed
	tolerance float32
	inputs    kernel.Matrix // [T, 4H]: each word's part of the gates
	cells     kernel.Matrix // [T+1, H]: row t is the whole trace's cell after t words
	// states starts with rows like those of cells. The ablations' own states follow.
	states []float32
}

// removal is an ablation under way.
type removal struct {
	word, next  int     // positions in the trace: the one removed, and the one to read next
	own         []int32 // its rows of states
	state, cell []float32
}

// ablate returns the logit of the whole trace, and that without each word.
func (c *classifier) ablate(ctx context.Context, words []int32, tolerance float32) (whole float32, without []float32, err error) {
	a := c.newAblator(words, tolerance)
	n := len(words)
	pooled, weights := kernel.NewMatrix(n+1, stateWidth), make([]float32, n)
	all, path := make([]int32, n), make([]int32, 0, n)
	for t := range all {
		all[t] = int32(t + 1)
	}
	kernel.Pool(pooled.Row(n), a.view(), all, weights)
	for first := 0; first < n; first += lanes {
		if err := ctx.Err(); err != nil {
			return 0, nil, err
		}
		for _, r := range a.remove(first, min(first+lanes, n)) {
			path = append(append(append(path[:0], all[:r.word]...), r.own...), all[r.next:]...)
			kernel.Pool(pooled.Row(r.word), a.view(), path, weights)
		}
	}
	logits := c.logits(pooled)
	return logits[n], logits[:n], nil
}

// newAblator runs the whole trace.
func (c *classifier) newAblator(words []int32, tolerance float32) *ablator {
	n := len(words)
	a := &ablator{
		recurrent: new(kernel.Packed), tolerance: tolerance, inputs: kernel.NewMatrix(n, 4*stateWidth),
		cells: kernel.NewMatrix(n+1, stateWidth), states: make([]float32, (n+1)*stateWidth),
	}
	embedded := kernel.NewMatrix(n, embeddingWidth)
	for t, word := range words {
		copy(embedded.Row(t), c.vectors.Row(int(word)))
	}
	kernel.MatMul(a.inputs, embedded, c.input)
	a.recurrent.Set(c.recurrent)
	states, gates := a.view(), kernel.NewMatrix(1, 4*stateWidth)
	for t := range words {
		copy(gates.Data, a.inputs.Row(t))
		a.recurrent.AddProduct(gates, states.Slice(t, t+1))
		kernel.LSTMCell(states.Row(t+1), a.cells.Row(t+1), gates.Data, a.cells.Row(t))
	}
	return a
}

func (a *ablator) view() kernel.Matrix {
	return kernel.Shape(a.states, len(a.states)/stateWidth, stateWidth)
}

// remove runs the ablations of the words from first up to end. Their states replace those of the last call.
func (a *ablator) remove(first, end int) []*removal {
	a.states = a.states[:len(a.cells.Data)]
	whole := a.view()
	var all []*removal
	for word := first; word < end; word++ {
		all = append(all, &removal{
			word: word, next: word + 1,
			state: slices.Clone(whole.Row(word)), cell: slices.Clone(a.cells.Row(word)),
		})
	}
	finished := func(r *removal) bool {
		return r.next == a.inputs.Rows || a.near(r.cell, a.cells.Row(r.next)) && a.near(r.state, whole.Row(r.next))
	}
	before, gates := kernel.NewMatrix(lanes, stateWidth), kernel.NewMatrix(lanes, 4*stateWidth)
	for running := slices.Clone(all); ; {
		if running = slices.DeleteFunc(running, finished); len(running) == 0 {
			return all
		}
		for i, r := range running {
			copy(before.Row(i), r.state)
			copy(gates.Row(i), a.inputs.Row(r.next))
		}
		a.recurrent.AddProduct(gates.Slice(0, len(running)), before.Slice(0, len(running)))
		for i, r := range running {
			kernel.LSTMCell(r.state, r.cell, gates.Row(i), r.cell)
			r.own, r.next = append(r.own, int32(len(a.states)/stateWidth)), r.next+1
			a.states = append(a.states, r.state...)
		}
	}
}

func (a *ablator) near(x, y []float32) bool {
	for i, v := range x {
		if d := v - y[i]; d > a.tolerance || d < -a.tolerance {
			return false
		}
	}
	return true
}
