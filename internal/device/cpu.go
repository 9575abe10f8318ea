package device

import (
	"math"
	"sync"

	"cmend/internal/kernel"
)

// CPU is the device that internal/kernel computes on. Each operator runs on the caller's goroutine.
// The interfaces of Device describe its methods.
type CPU struct{}

var _ Device = CPU{}

// tall is the number of rows from which packing a factor pays for one product.
const tall = 1024

var factors = sync.Pool{New: func() any { return new(kernel.Packed) }}

func (CPU) Name() string              { return "the CPU (" + kernel.Name() + ")" }
func (CPU) Err() error                { return nil }
func (CPU) New(rows, cols int) Matrix { return kernel.NewMatrix(rows, cols) }
func (CPU) Share(host Matrix) Matrix  { return host }
func (CPU) Free(Matrix)               {}
func (CPU) Upload(dst, host Matrix)   { copy(dst.Data, host.Data) }
func (CPU) Download(host, src Matrix) { copy(host.Data, src.Data) }
func (CPU) Clear(m Matrix)            { clear(m.Data) }
func (CPU) NewFactor() Factor         { return new(kernel.Packed) }

func (CPU) Copy(dst, src Matrix) {
	for i := range dst.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

func (CPU) Combine(dst Matrix, a float32, x Matrix, b float32, y Matrix) {
	kernel.Combine(dst.Data, a, x.Data, b, y.Data)
}

func (CPU) ScaleBy(dst, factor, x Matrix) { kernel.Scale(dst.Data, factor.Data[0], x.Data) }

func (CPU) MatMulAdd(c, a, b, d Matrix) {
	_, aCol := a.Strides()
	_, bCol := b.Strides()
	weightGrad := a.Cols >= tall && aCol != 1 && bCol == 1 && d.Data == nil
	if a.Rows < tall && !weightGrad {
		kernel.MatMulAdd(c, a, b, d)
		return
	}
	factor := factors.Get().(*kernel.Packed)
	defer factors.Put(factor)
	if weightGrad {
		factor.WeightGrad(c, a.T(), b)
		return
	}
	if d.Data == nil {
		clear(c.Data)
	}
	factor.Set(b)
	factor.AddProduct(c, a)
}

func (cpu CPU) Linear(y, x, w, bias, residual Matrix) {
	if y.Rows < tall || residual.Data != nil {
		kernel.Linear(y, x, w, bias.Data, residual)
		return
	}
	cpu.Copy(y, kernel.Repeat(bias.Data, y.Rows))
	cpu.MatMulAdd(y, x, w, y)
}

func (CPU) BiasGrad(dBias, dY Matrix) { kernel.BiasGrad(dBias.Data, dY) }

func (CPU) Gather(y, table Matrix, lists *Lists) {
	for i := range y.Rows {
		kernel.Gather(y.Row(i), table, lists.At(i))
	}
}

func (CPU) Scatter(dTable, dY Matrix, lists *Lists) {
	for i := range dY.Rows {
		kernel.Scatter(dTable, lists.At(i), dY.Row(i))
	}
}

func (CPU) Mask(y, x, sequence Matrix, starts []int32) {
	for i := range y.Rows {
		kernel.Gate(y.Row(i), 1, sequence.Data[starts[i]:], x.Row(i))
	}
}

// ChoiceLoss has as its gradient the softmax over all choices, less the softmax over the right ones alone.
func (CPU) ChoiceLoss(loss, slopes, scores Matrix, groups *Groups, right *Lists) {
	loss.Data[0] = 0
	var chosen []float32
	for i := range groups.Len() {
		all, slopes := scores.Slice(groups.Span(i)).Data, slopes.Slice(groups.Span(i)).Data
		chosen = chosen[:0]
		for _, choice := range right.At(i) {
			chosen = append(chosen, all[choice])
		}
		if len(chosen) == 0 {
			clear(slopes)
			continue
		}
		loss.Data[0] += kernel.Softmax(slopes, all) - kernel.Softmax(chosen, chosen)
		for j, choice := range right.At(i) {
			slopes[choice] -= chosen[j]
		}
	}
}

func (CPU) Adam(weights, gradient, momentum, variance Matrix, step int, rate, decay float32) {
	kernel.Adam(weights.Data, gradient.Data, momentum.Data, variance.Data, step, rate, decay)
}

func (CPU) Clip(m Matrix, limit float32) {
	for i, v := range m.Data {
		m.Data[i] = max(-limit, min(v, limit))
	}
}

func (CPU) Normalize(m Matrix) {
	kernel.Scale(m.Data, 1/(float32(math.Sqrt(float64(kernel.Dot(m.Data, m.Data))))+1e-12), m.Data)
}
