package kernel

import "math"

// Each layer here is followed by its gradient. dX is the gradient of the loss with respect to x.
// All matrices are dense, and no output may be an input unless the comment allows it.

// Linear computes y = x·w + bias + residual. x: [T, In], w: [In, Out], bias: [Out], y: [T, Out].
// The residual is [T, Out], and may be y itself or the zero Matrix.
func Linear(y, x, w Matrix, bias []float32, residual Matrix) {
	if residual.Data == nil {
		MatMulAdd(y, x, w, Repeat(bias, y.Rows))
		return
	}
	for t := range y.Rows {
		Combine(y.Row(t), 1, residual.Row(t), 1, bias)
	}
	MatMulAdd(y, x, w, y)
}

// BiasGrad sums the rows of dY. Linear's other gradients are plain products.
func BiasGrad(dBias []float32, dY Matrix) {
	clear(dBias)
	for t := range dY.Rows {
		Add(dBias, dY.Row(t))
	}
}

// Norm scales each row of x to a root mean square of one. It has no gain and no bias, because the
// Linear that follows it can learn both. y may be x.
func Norm(y, x Matrix) {
	for t := range x.Rows {
		Scale(y.Row(t), inverseRMS(x.Row(t)), x.Row(t))
	}
}

// NormGrad is the gradient of Norm.
func NormGrad(dX, x, dY Matrix) {
	for t := range x.Rows {
		row, dRow := x.Row(t), dY.Row(t)
		r := inverseRMS(row)
		Combine(dX.Row(t), r, dRow, -r*r*r*Dot(row, dRow)/float32(x.Cols), row)
	}
}

func inverseRMS(x []float32) float32 {
	const epsilon = 1e-5
	return 1 / float32(math.Sqrt(float64(Dot(x, x)/float32(len(x))+epsilon)))
}

// SquaredReLU computes y = max(x, 0)². y may be x.
func SquaredReLU(y, x Matrix) { Gate(y.Data, 1, x.Data, x.Data) }

// SquaredReLUGrad is the gradient of SquaredReLU.
func SquaredReLUGrad(dX, x, dY Matrix) { Gate(dX.Data, 2, x.Data, dY.Data) }

// Convolve filters each channel of one window on its own, with zeros beyond the window's ends.
// x, y: [T, D]; taps: [K, D], where K is odd and the middle row weighs the token itself.
func Convolve(y, x, taps Matrix) {
	clear(y.Data)
	eachTap(x.Rows, taps.Rows, func(tap, to, from int) { mulAdd(y.Row(to), taps.Row(tap), x.Row(from)) })
}

// ConvolveGrad is the gradient of Convolve with respect to x.
func ConvolveGrad(dX, taps, dY Matrix) {
	clear(dX.Data)
	eachTap(dY.Rows, taps.Rows, func(tap, to, from int) { mulAdd(dX.Row(from), taps.Row(tap), dY.Row(to)) })
}

// AddTapsGrad adds one window's gradient of Convolve with respect to the taps.
func AddTapsGrad(dTaps, x, dY Matrix) {
	eachTap(x.Rows, dTaps.Rows, func(tap, to, from int) { mulAdd(dTaps.Row(tap), x.Row(from), dY.Row(to)) })
}

func eachTap(tokens, taps int, visit func(tap, to, from int)) {
	for tap := range taps {
		offset := tap - taps/2
		for to := max(0, -offset); to < min(tokens, tokens-offset); to++ {
			visit(tap, to, to+offset)
		}
	}
}

// Shift gives each token of one window the token before it and the one after it, side by side.
// x: [T, D], y: [T, 2D].
func Shift(y, x Matrix) {
	clear(y.Data)
	for t := 1; t < x.Rows; t++ {
		copy(y.Row(t), x.Row(t-1))
		copy(y.Row(t - 1)[x.Cols:], x.Row(t))
	}
}

// ShiftGrad is the gradient of Shift.
func ShiftGrad(dX, dY Matrix) {
	clear(dX.Data)
	for t := 1; t < dX.Rows; t++ {
		Add(dX.Row(t-1), dY.Row(t))
		Add(dX.Row(t), dY.Row(t - 1)[dX.Cols:])
	}
}
