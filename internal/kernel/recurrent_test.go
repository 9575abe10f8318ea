package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestActivationsAreAccurate(t *testing.T) {
	x := []float32{0, 1e-20, -1e-20, 100, -100, 1e30, -1e30}
	for v := float32(-20); v < 20; v += 0.0173 {
		x = append(x, v)
	}
	sigmoid, tanh := make([]float32, len(x)), make([]float32, len(x))
	for _, p := range paths {
		on(p, func() { Sigmoid(sigmoid, x); Tanh(tanh, x) })
		for i, v := range x {
			if !(math.Abs(float64(sigmoid[i])-1/(1+math.Exp(-float64(v)))) < 1e-6 && math.Abs(float64(tanh[i])-math.Tanh(float64(v))) < 1e-6) {
				t.Fatalf("%s: at %g, the sigmoid is %g and tanh is %g", p.name, v, sigmoid[i], tanh[i])
			}
		}
	}
}

func TestLSTMCell(t *testing.T) {
	third := float32(math.Log(3)) // whose sigmoid is 3/4
	state, cell := []float32{0}, []float32{2}
	LSTMCell(state, cell, []float32{third, -third, 0, third / 2}, cell)
	expectClose(t, "one step", append(cell, state...), []float32{0.875, float32(math.Tanh(0.875)) / 2})

	for _, h := range []int{1, 7, 16, 45} {
		expectSame(t, fmt.Sprint("a cell of ", h), func(rng *rand.Rand) []float32 {
			gates, m := random(rng, 1, 4*h).Data, random(rng, 6, h)
			LSTMCell(m.Row(0), m.Row(1), gates, m.Row(2))
			LSTMCellGrad(gates, m.Row(3), m.Row(1), m.Row(2), m.Row(4), m.Row(5), make([]float32, 4*h))
			return append(gates, m.Data...)
		})
	}
}

func TestPool(t *testing.T) {
	states := Shape([]float32{0, 4, 1, 8, float32(math.Log(3)), 0}, 3, 2)
	for _, c := range []struct {
		path []int32
		want []float32
	}{{nil, []float32{0, 0}}, {[]int32{1}, []float32{1, 8}}, {[]int32{0, 1, 2}, []float32{0.75, 7}}} {
		y := []float32{9, 9}
		Pool(y, states, c.path, make([]float32, 3))
		expectClose(t, fmt.Sprint(c.path), y, c.want)
	}
}

func TestPackedAgreesWithMatMul(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, p := range paths {
		var packed Packed
		for _, shape := range [][3]int{{1, 1, 1}, {0, 3, 40}, {3, 0, 40}, {7, 300, 64}, {13, 19, 75}, {300, 9, 33}} {
			m, k, n := shape[0], shape[1], shape[2]
			name, a := fmt.Sprint(p.name, shape), random(rng, m, k)
			for _, b := range []Matrix{random(rng, k, n), random(rng, n, k).T()} {
				got, want := random(rng, m, n), NewMatrix(m, n)
				matMulGo(want, a, b, got)
				on(p, func() { packed.Set(b); packed.AddProduct(got, a) })
				expectClose(t, name, got.Data, want.Data)
			}
			dY, got, want := random(rng, m, n), random(rng, k, n), NewMatrix(k, n)
			matMulGo(want, a.T(), dY, Matrix{})
			on(p, func() { packed.WeightGrad(got, a, dY) })
			expectClose(t, name+" weight gradient", got.Data, want.Data)
		}
	}
}

// BenchmarkRecurrent times the products of an LSTM of 256, packed and plain.
func BenchmarkRecurrent(b *testing.B) {
	const wave, batch, h = 12, 2048, 256
	rng := rand.New(rand.NewPCG(1, 2))
	x, w, y, dW := random(rng, batch, h), random(rng, h, 4*h), random(rng, batch, 4*h), NewMatrix(h, 4*h)
	var packed, scratch Packed
	packed.Set(w)
	states, gates := x.Slice(0, wave), NewMatrix(wave, 4*h)
	eachPath(b, "step", 2*wave*h*4*h, func() { MatMulAdd(gates, states, w, gates) })
	eachPath(b, "packedStep", 2*wave*h*4*h, func() { packed.AddProduct(gates, states) })
	eachPath(b, "weightGrad", 2*batch*h*4*h, func() { MatMul(dW, x.T(), y) })
	eachPath(b, "packedWeightGrad", 2*batch*h*4*h, func() { scratch.WeightGrad(dW, x, y) })
}
