package device

import "cmend/internal/kernel"

func (CPU) Norm(y, x Matrix)                         { kernel.Norm(y, x) }
func (CPU) NormGrad(dX, x, dY Matrix)                { kernel.NormGrad(dX, x, dY) }
func (CPU) SquaredReLU(y, x Matrix)                  { kernel.SquaredReLU(y, x) }
func (CPU) SquaredReLUGrad(dX, x, dY Matrix)         { kernel.SquaredReLUGrad(dX, x, dY) }
func (CPU) NewSelfAttention(heads int) SelfAttention { return &selfAttention{heads: heads} }

func (CPU) Convolve(y, x, taps Matrix, windows *Groups) {
	windows.Each(func(a, b int) { kernel.Convolve(y.Slice(a, b), x.Slice(a, b), taps) })
}

func (CPU) ConvolveGrad(dX, taps, dY Matrix, windows *Groups) {
	windows.Each(func(a, b int) { kernel.ConvolveGrad(dX.Slice(a, b), taps, dY.Slice(a, b)) })
}

func (CPU) TapsGrad(dTaps, x, dY Matrix, windows *Groups) {
	clear(dTaps.Data)
	windows.Each(func(a, b int) { kernel.AddTapsGrad(dTaps, x.Slice(a, b), dY.Slice(a, b)) })
}

func (CPU) Shift(y, x Matrix, windows *Groups) {
	windows.Each(func(a, b int) { kernel.Shift(y.Slice(a, b), x.Slice(a, b)) })
}

func (CPU) ShiftGrad(dX, dY Matrix, windows *Groups) {
	windows.Each(func(a, b int) { kernel.ShiftGrad(dX.Slice(a, b), dY.Slice(a, b)) })
}

// selfAttention keeps the weights of all windows from Forward to Backward.
type selfAttention struct {
	heads            int
	weights, scratch []float32
}

func (s *selfAttention) Forward(y, qkv Matrix, windows *Groups) {
	s.each(windows, y.Cols, func(a, b int, weights []float32) {
		kernel.Attention(y.Slice(a, b), qkv.Slice(a, b), s.heads, weights, s.scratch)
	})
}

func (s *selfAttention) Backward(dQKV, qkv, dY Matrix, windows *Groups) {
	s.each(windows, dY.Cols, func(a, b int, weights []float32) {
		kernel.AttentionGrad(dQKV.Slice(a, b), qkv.Slice(a, b), dY.Slice(a, b), s.heads, weights, s.scratch)
	})
}

// each visits every window with its part of the weights.
func (s *selfAttention) each(windows *Groups, width int, visit func(a, b int, weights []float32)) {
	total := 0
	windows.Each(func(a, b int) {
		total += kernel.AttentionSize(b-a, s.heads)
		s.scratch = atLeast(s.scratch, kernel.AttentionScratch(b-a, width))
	})
	s.weights = atLeast(s.weights, total)
	rest := s.weights
	windows.Each(func(a, b int) {
		visit(a, b, rest)
		rest = rest[kernel.AttentionSize(b-a, s.heads):]
	})
}

// atLeast returns buffer, or a new one if it is shorter than n.
func atLeast(buffer []float32, n int) []float32 {
	if len(buffer) < n {
		return make([]float32, n)
	}
	return buffer
}
