package ops

import (
	"slices"

	"cmend/internal/kernel"
)

// LSTM runs along each sequence of the forest, from a state of zeros. A token is a row of inputs, which
// holds its part of the gates, so a word's projection is computed once however often it occurs.
// inputs: [V, 4H], recurrent: [H, 4H], result: [N, H].
func (g *Graph) LSTM(inputs, recurrent Tensor, forest *Forest) Tensor {
	rows, width := forest.Waves.Capacity, recurrent.rows
	buffer := func() matrix { return kernel.NewMatrix(rows, width) }
	l := &lstm{
		forest: forest, gates: kernel.NewMatrix(rows, 4*width),
		cells: buffer(), before: buffer(), dStates: buffer(), dCells: buffer(),
		zeros: make([]float32, width), unused: make([]float32, width), scratch: make([]float32, 4*width),
	}
	return g.apply("lstm", &forest.Waves, size{rows, width}, []Tensor{inputs, recurrent},
		func(states matrix, x []matrix) { l.forward(states, x[0], x[1]) },
		func(dInputs matrix, x []matrix, dStates matrix) {
			dGates := l.backward(x[1], dStates)
			clear(dInputs.Data)
			for row, n := range forest.nodes {
				kernel.Add(dInputs.Row(int(n.token)), dGates.Row(row))
			}
		},
		func(dRecurrent matrix, x []matrix, dStates matrix) {
			dGates := l.backward(x[1], dStates)
			l.packed.WeightGrad(dRecurrent, l.before.Slice(0, dGates.Rows), dGates)
		})
}

// lstm is what the forward pass leaves for the backward one. Each matrix has the forest's rows.
type lstm struct {
	forest *Forest
	packed kernel.Packed

	gates           matrix // activated, and after the backward pass their gradients
	cells, before   matrix // before holds the parent's state
	dStates, dCells matrix
	reversed        bool // whether the backward pass has run since the forward one

	zeros, unused, scratch []float32
}

// parent returns the row of m that comes before the given one, or otherwise.
func (l *lstm) parent(m *matrix, row int, otherwise []float32) []float32 {
	if parent := l.forest.nodes[row].parent; parent != root {
		return m.Row(int(parent))
	}
	return otherwise
}

func (l *lstm) forward(states, inputs, recurrent matrix) {
	l.reversed = false
	l.packed.Set(recurrent)
	l.forest.Waves.Each(func(start, end int) {
		for row := start; row < end; row++ {
			copy(l.before.Row(row), l.parent(&states, row, l.zeros))
			copy(l.gates.Row(row), inputs.Row(int(l.forest.nodes[row].token)))
		}
		l.packed.AddProduct(l.gates.Slice(start, end), l.before.Slice(start, end))
		for row := start; row < end; row++ {
			kernel.LSTMCell(states.Row(row), l.cells.Row(row), l.gates.Row(row), l.parent(&l.cells, row, l.zeros))
		}
	})
}

// backward returns the gradient of the gates. Both inputs need it, and the first to ask computes it.
func (l *lstm) backward(recurrent, dOutput matrix) matrix {
	dGates := l.gates.Slice(0, dOutput.Rows)
	if l.reversed {
		return dGates
	}
	l.reversed = true
	l.packed.Set(recurrent.T())
	copy(l.dStates.Data, dOutput.Data)
	clear(l.dCells.Data[:len(dOutput.Data)])
	for wave := l.forest.Waves.Len() - 1; wave >= 0; wave-- {
		start, end := l.forest.Waves.Span(wave)
		for row := start; row < end; row++ {
			kernel.LSTMCellGrad(dGates.Row(row), l.parent(&l.dCells, row, l.unused),
				l.cells.Row(row), l.parent(&l.cells, row, l.zeros), l.dStates.Row(row), l.dCells.Row(row), l.scratch)
		}
		// This wave's rows of dStates are spent, and take what goes back to the parents.
		dBefore := l.dStates.Slice(start, end)
		clear(dBefore.Data)
		l.packed.AddProduct(dBefore, dGates.Slice(start, end))
		for row := start; row < end; row++ {
			kernel.Add(l.parent(&l.dStates, row, l.unused), l.dStates.Row(row))
		}
	}
	return dGates
}

// Pool sums up each sequence of the forest by attention. sequences has a row for each.
// states: [N, H], result: [S, H].
func (g *Graph) Pool(states Tensor, forest *Forest, sequences *Groups) Tensor {
	paths := &forest.Paths
	var weights []float32 // laid out as the paths are
	var pooled matrix
	weightsOf := func(i int) []float32 { return weights[paths.Start(i):] }
	return g.apply("pool", sequences, size{sequences.Capacity, states.cols}, []Tensor{states},
		func(y matrix, x []matrix) {
			weights, pooled = slices.Grow(weights[:0], len(paths.Values()))[:len(paths.Values())], y
			for i := range y.Rows {
				kernel.Pool(y.Row(i), x[0], paths.At(i), weightsOf(i))
			}
		},
		func(dStates matrix, x []matrix, dY matrix) {
			clear(dStates.Data)
			for i := range dY.Rows {
				kernel.AddPoolGrad(dStates, x[0], paths.At(i), weightsOf(i), pooled.Row(i), dY.Row(i))
			}
		})
}
