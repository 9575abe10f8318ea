package ops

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
		func(y matrix, x []matrix) { g.device.Norm(y, x[0]) },
		func(dX matrix, x []matrix, dY matrix) { g.device.NormGrad(dX, x[0], dY) })
}

// SquaredReLU is max(x, 0)².
func (g *Graph) SquaredReLU(x Tensor) Tensor {
	return g.apply("squaredReLU", x.groups, x.size, []Tensor{x},
		func(y matrix, x []matrix) { g.device.SquaredReLU(y, x[0]) },
		func(dX matrix, x []matrix, dY matrix) { g.device.SquaredReLUGrad(dX, x[0], dY) })
}

// Convolve filters each channel within each window. x: [N, D], taps: [K, D].
func (g *Graph) Convolve(x, taps Tensor) Tensor {
	windows := x.groups
	return g.apply("convolve", windows, x.size, []Tensor{x, taps},
		func(y matrix, x []matrix) { g.device.Convolve(y, x[0], x[1], windows) },
		func(dX matrix, x []matrix, dY matrix) { g.device.ConvolveGrad(dX, x[1], dY, windows) },
		func(dTaps matrix, x []matrix, dY matrix) { g.device.TapsGrad(dTaps, x[0], dY, windows) })
}

// Shift gives each token its two neighbours within its window. x: [N, D], result: [N, 2D].
func (g *Graph) Shift(x Tensor) Tensor {
	windows := x.groups
	return g.apply("shift", windows, size{x.rows, 2 * x.cols}, []Tensor{x},
		func(y matrix, x []matrix) { g.device.Shift(y, x[0], windows) },
		func(dX matrix, _ []matrix, dY matrix) { g.device.ShiftGrad(dX, dY, windows) })
}

// Attention is self-attention within each window. qkv: [N, 3D], result: [N, D].
func (g *Graph) Attention(qkv Tensor, heads int) Tensor {
	windows, attention := qkv.groups, g.device.NewSelfAttention(heads)
	return g.apply("attention", windows, size{qkv.rows, qkv.cols / 3}, []Tensor{qkv},
		func(y matrix, x []matrix) { attention.Forward(y, x[0], windows) },
		func(dQKV matrix, x []matrix, dY matrix) { attention.Backward(dQKV, x[0], dY, windows) })
}
