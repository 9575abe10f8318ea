package ops

import "cmend/internal/device"

// GRU is the weights of one layer. Weight: [In, 3H], Bias: [1, 3H], Recurrent: [H, 3H].
type GRU struct{ Weight, Bias, Recurrent Tensor }

// GRU runs a layer along each sequence of the waves, from a state of zeros. x: [N, In], result: [N, H].
func (g *Graph) GRU(x Tensor, layer GRU, waves *device.Waves) Tensor {
	d, width := g.device, layer.Recurrent.rows
	room, factor := device.NewTrace(d, x.rows, width), d.NewFactor()
	dStates, unused := room.States, d.New(x.rows, width) // the states themselves are the operator's output
	var trace device.Trace
	var reversed bool
	// Every input's gradient needs the pass backwards, and the first to ask makes it.
	reverse := func(recurrent, dY matrix) {
		if reversed {
			return
		}
		reversed = true
		factor.Set(recurrent.T())
		d.Copy(dStates.Slice(0, dY.Rows), dY)
		for i := waves.Len() - 1; i >= 0; i-- {
			start, end := waves.Span(i)
			dBefore := unused.Slice(0, end-start)
			if i > 0 {
				dBefore = waves.Leading(dStates, i)
			}
			trace.Slice(start, end).StepBack(d, factor, dBefore, dStates.Slice(start, end))
		}
	}
	after := func(back backward) backward {
		return func(dX matrix, x []matrix, dY matrix) {
			reverse(x[3], dY)
			back(dX, x, dY)
		}
	}
	return g.apply("gru", &waves.Groups, size{x.rows, width}, []Tensor{x, layer.Weight, layer.Bias, layer.Recurrent},
		func(y matrix, x []matrix) {
			trace, reversed = room.Slice(0, y.Rows), false
			trace.States = y
			d.Linear(trace.Gates, x[0], x[1], x[2], matrix{})
			factor.Set(x[3])
			trace.Run(d, factor, waves)
		},
		after(func(dX matrix, x []matrix, _ matrix) { d.MatMulAdd(dX, trace.Gates, x[1].T(), matrix{}) }),
		after(func(dWeight matrix, x []matrix, _ matrix) { d.MatMulAdd(dWeight, x[0].T(), trace.Gates, matrix{}) }),
		after(func(dBias matrix, _ []matrix, _ matrix) { d.BiasGrad(dBias, trace.Gates) }),
		after(func(dRecurrent matrix, _ []matrix, _ matrix) {
			d.MatMulAdd(dRecurrent, trace.Before.T(), trace.Recurrent, matrix{})
		}))
}
