package ops

import "cmend/internal/kernel"

// N is the number of rows in use. internal/kernel defines each layer.

// Gather makes row i the sum of the table's rows that list i names. table: [V, D], result: [N, D].
func (g *Graph) Gather(table Tensor, groups *Groups, lists *Lists) Tensor {
	return g.apply("gather", groups, size{groups.Capacity, table.cols}, []Tensor{table},
		func(y matrix, x []matrix) { g.device.Gather(y, x[0], lists) },
		func(dTable matrix, _ []matrix, dY matrix) {
			g.device.Clear(dTable)
			g.device.Scatter(dTable, dY, lists)
		})
}

// Linear is x·weight + bias, plus a residual if one is given.
// x: [N, In], weight: [In, Out], bias: [1, Out], residual and result: [N, Out].
func (g *Graph) Linear(x, weight, bias Tensor, residual ...Tensor) Tensor {
	return g.apply("linear", x.groups, size{x.rows, weight.cols}, append([]Tensor{x, weight, bias}, residual...),
		func(y matrix, x []matrix) {
			var residual matrix
			if len(x) > 3 {
				residual = x[3]
			}
			g.device.Linear(y, x[0], x[1], x[2], residual)
		},
		func(dX matrix, x []matrix, dY matrix) { g.device.MatMulAdd(dX, dY, x[1].T(), matrix{}) },
		func(dWeight matrix, x []matrix, dY matrix) { g.device.MatMulAdd(dWeight, x[0].T(), dY, matrix{}) },
		func(dBias matrix, _ []matrix, dY matrix) { g.device.BiasGrad(dBias, dY) },
		nil)
}

// Join sets two tensors side by side. left: [N, A], right: [N, B], result: [N, A+B].
func (g *Graph) Join(left, right Tensor) Tensor {
	a, b := left.cols, right.cols
	return g.apply("join", left.groups, size{left.rows, a + b}, []Tensor{left, right},
		func(y matrix, x []matrix) {
			g.device.Copy(y.Columns(0, a), x[0])
			g.device.Copy(y.Columns(a, b), x[1])
		},
		func(dLeft matrix, _ []matrix, dY matrix) { g.device.Copy(dLeft, dY.Columns(0, a)) },
		func(dRight matrix, _ []matrix, dY matrix) { g.device.Copy(dRight, dY.Columns(a, b)) })
}

// Columns takes n columns of x, from start on.
func (g *Graph) Columns(x Tensor, start, n int) Tensor {
	return g.apply("columns", x.groups, size{x.rows, n}, []Tensor{x},
		func(y matrix, x []matrix) { g.device.Copy(y, x[0].Columns(start, n)) },
		func(dX matrix, _ []matrix, dY matrix) {
			g.device.Clear(dX)
			g.device.Copy(dX.Columns(start, n), dY)
		})
}

// Norm scales each row to a root mean square of one.
func (g *Graph) Norm(x Tensor) Tensor {
	return g.apply("norm", x.groups, x.size, []Tensor{x},
		func(y matrix, x []matrix) { kernel.Norm(y, x[0]) },
		func(dX matrix, x []matrix, dY matrix) { kernel.NormGrad(dX, x[0], dY) })
}

// SquaredReLU is max(x, 0)².
func (g *Graph) SquaredReLU(x Tensor) Tensor {
	return g.apply("squaredReLU", x.groups, x.size, []Tensor{x},
		func(y matrix, x []matrix) { kernel.SquaredReLU(y, x[0]) },
		func(dX matrix, x []matrix, dY matrix) { kernel.SquaredReLUGrad(dX, x[0], dY) })
}

// Convolve filters each channel within each window. x: [N, D], taps: [K, D].
func (g *Graph) Convolve(x, taps Tensor) Tensor {
	windows := x.groups
	return g.apply("convolve", windows, x.size, []Tensor{x, taps},
		func(y matrix, x []matrix) {
			windows.Each(func(a, b int) { kernel.Convolve(y.Slice(a, b), x[0].Slice(a, b), x[1]) })
		},
		func(dX matrix, x []matrix, dY matrix) {
			windows.Each(func(a, b int) { kernel.ConvolveGrad(dX.Slice(a, b), x[1], dY.Slice(a, b)) })
		},
		func(dTaps matrix, x []matrix, dY matrix) {
			clear(dTaps.Data)
			windows.Each(func(a, b int) { kernel.AddTapsGrad(dTaps, x[0].Slice(a, b), dY.Slice(a, b)) })
		})
}

// Shift gives each token its two neighbours within its window. x: [N, D], result: [N, 2D].
func (g *Graph) Shift(x Tensor) Tensor {
	windows := x.groups
	return g.apply("shift", windows, size{x.rows, 2 * x.cols}, []Tensor{x},
		func(y matrix, x []matrix) {
			windows.Each(func(a, b int) { kernel.Shift(y.Slice(a, b), x[0].Slice(a, b)) })
		},
		func(dX matrix, _ []matrix, dY matrix) {
			windows.Each(func(a, b int) { kernel.ShiftGrad(dX.Slice(a, b), dY.Slice(a, b)) })
		})
}

// Attention is self-attention within each window. qkv: [N, 3D], result: [N, D].
func (g *Graph) Attention(qkv Tensor, heads int) Tensor {
	windows, width := qkv.groups, qkv.cols/3
	var weights, scratch []float32
	// each visits every window with its part of weights.
	each := func(visit func(a, b int, weights []float32)) {
		total := 0
		windows.Each(func(a, b int) {
			total += kernel.AttentionSize(b-a, heads)
			scratch = atLeast(scratch, kernel.AttentionScratch(b-a, width))
		})
		weights = atLeast(weights, total)
		rest := weights
		windows.Each(func(a, b int) {
			visit(a, b, rest)
			rest = rest[kernel.AttentionSize(b-a, heads):]
		})
	}
	return g.apply("attention", windows, size{qkv.rows, width}, []Tensor{qkv},
		func(y matrix, x []matrix) {
			each(func(a, b int, weights []float32) {
				kernel.Attention(y.Slice(a, b), x[0].Slice(a, b), heads, weights, scratch)
			})
		},
		func(dQKV matrix, x []matrix, dY matrix) {
			each(func(a, b int, weights []float32) {
				kernel.AttentionGrad(dQKV.Slice(a, b), x[0].Slice(a, b), dY.Slice(a, b), heads, weights, scratch)
			})
		})
}

// atLeast returns buffer, or a new one if it is shorter than n.
func atLeast(buffer []float32, n int) []float32 {
	if len(buffer) < n {
		return make([]float32, n)
	}
	return buffer
}
