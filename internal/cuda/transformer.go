package cuda

import (
	"math"

	"cmend/internal/device"
)

func (d *Device) Norm(y, x matrix)          { d.warps("rms_norm", x.Rows, y, x) }
func (d *Device) NormGrad(dX, x, dY matrix) { d.warps("rms_norm_grad", x.Rows, dX, x, dY) }
func (d *Device) SquaredReLU(y, x matrix)   { d.threads("gate", values(y), y, float32(1), x, x) }

func (d *Device) SquaredReLUGrad(dX, x, dY matrix) {
	d.threads("gate", values(dX), dX, float32(2), x, dY)
}

func (d *Device) Convolve(y, x, taps matrix, windows *device.Groups) {
	d.threads("convolve", values(y), y, x, taps, tokenSpans(windows), 1)
}

func (d *Device) ConvolveGrad(dX, taps, dY matrix, windows *device.Groups) {
	d.threads("convolve", values(dX), dX, dY, taps, tokenSpans(windows), -1)
}

func (d *Device) TapsGrad(dTaps, x, dY matrix, windows *device.Groups) {
	d.Clear(dTaps)
	d.threads("add_taps_grad", chunks(x.Rows)*values(dTaps), dTaps, x, dY, tokenSpans(windows))
}

func (d *Device) Shift(y, x matrix, windows *device.Groups) {
	d.threads("shift", values(x), y, x, tokenSpans(windows))
}

func (d *Device) ShiftGrad(dX, dY matrix, windows *device.Groups) {
	d.threads("shift_grad", values(dX), dX, dY, tokenSpans(windows))
}

// tokenSpans returns each token's window.
func tokenSpans(windows *device.Groups) []device.Span {
	spans := make([]device.Span, 0, windows.Rows())
	windows.Each(func(start, end int) {
		for range end - start {
			spans = append(spans, device.Span{Start: int32(start), End: int32(end)})
		}
	})
	return spans
}

// selfAttention computes its weights again in Backward, so that it holds no memory that would need freeing.
type selfAttention struct {
	*Device
	heads int
}

func (d *Device) NewSelfAttention(heads int) device.SelfAttention { return selfAttention{d, heads} }

func (s selfAttention) Forward(y, qkv matrix, windows *device.Groups) {
	if qkv.Rows == 0 {
		return
	}
	spans := tokenSpans(windows)
	q, k, v := thirds(qkv)
	weights := s.weights(q, k, spans)
	defer s.Free(weights)
	s.threads("head_mix", values(y), y, weights, v, spans, asItIs)
}

func (s selfAttention) Backward(dQKV, qkv, dY matrix, windows *device.Groups) {
	if qkv.Rows == 0 {
		return
	}
	spans := tokenSpans(windows)
	q, k, v := thirds(qkv)
	dQ, dK, dV := thirds(dQKV)
	weights := s.weights(q, k, spans)
	defer s.Free(weights)
	dScores := s.uninitialized(weights.Rows, weights.Cols)
	defer s.Free(dScores)
	s.warps("head_scores_grad", dScores.Rows, dScores, s.scale(q), weights, dY, v, spans)
	s.threads("head_mix", values(dQ), dQ, dScores, k, spans, asItIs)
	s.threads("head_mix", values(dK), dK, dScores, q, spans, transposed)
	s.threads("head_mix", values(dV), dV, weights, dY, spans, transposed)
}

// weights returns [N·heads, the longest window], which the caller frees.
func (s selfAttention) weights(q, k matrix, spans []device.Span) matrix {
	longest := 0
	for _, span := range spans {
		longest = max(longest, int(span.End-span.Start))
	}
	weights := s.uninitialized(q.Rows*s.heads, longest)
	s.warps("head_weights", weights.Rows, weights, s.scale(q), q, k, spans)
	return weights
}

func (s selfAttention) scale(q matrix) float32 {
	return float32(1 / math.Sqrt(float64(q.Cols/s.heads)))
}

func thirds(m matrix) (q, k, v matrix) {
	width := m.Cols / 3
	return m.Columns(0, width), m.Columns(width, width), m.Columns(2*width, width)
}
