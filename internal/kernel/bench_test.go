package kernel

import (
	"math/rand/v2"
	"testing"
)

// eachPath times run on every path, the reference included.
func eachPath(b *testing.B, name string, flops int, run func()) {
	for _, p := range paths {
		b.Run(name+"/"+p.name, func(b *testing.B) {
			on(p, func() {
				for b.Loop() {
					run()
				}
			})
			b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

// BenchmarkMatMul times a feed-forward layer's product for one window, and its three in training.
func BenchmarkMatMul(b *testing.B) {
	const window, pack, in, out = 48, 512, 64, 256
	rng := rand.New(rand.NewPCG(1, 2))
	x, w, y := random(rng, pack, in), random(rng, in, out), random(rng, pack, out)
	dX, dW := NewMatrix(pack, in), NewMatrix(in, out)
	eachPath(b, "window", 2*window*in*out, func() { MatMul(y.Slice(0, window), x.Slice(0, window), w) })
	eachPath(b, "forward", 2*pack*in*out, func() { MatMul(y, x, w) })
	eachPath(b, "inputGrad", 2*pack*in*out, func() { MatMul(dX, y, w.T()) })
	eachPath(b, "weightGrad", 2*pack*in*out, func() { MatMul(dW, x.T(), y) })
}

func BenchmarkAttention(b *testing.B) {
	const tokens, width, heads = 48, 64, 4
	qkv, y := random(rand.New(rand.NewPCG(1, 2)), tokens, 3*width), NewMatrix(tokens, width)
	weights := make([]float32, heads*tokens*tokens)
	scratch := make([]float32, AttentionScratch(tokens, width))
	eachPath(b, "window", 4*tokens*tokens*width, func() { Attention(y, qkv, heads, weights, scratch) })
}
