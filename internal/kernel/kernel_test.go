package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}

// on runs f with p as the active path.
func on(p path, f func()) {
	defer func(before path) { active = before }(active)
	active = p
	f()
}

// expectSame runs compute on every path with the same random numbers, and compares with the reference.
func expectSame(t *testing.T, name string, compute func(rng *rand.Rand) []float32) {
	t.Helper()
	var want []float32
	on(reference, func() { want = compute(rand.New(rand.NewPCG(1, 2))) })
	for _, p := range paths {
		on(p, func() { expectClose(t, p.name+": "+name, compute(rand.New(rand.NewPCG(1, 2))), want) })
	}
}

func expectClose(t *testing.T, name string, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", name, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-4*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: value %d is %g, want %g", name, i, got[i], want[i])
		}
	}
}

func TestName(t *testing.T) {
	for _, p := range paths {
		t.Log("this CPU runs", p.name)
	}
	if !slices.Contains([]string{"avx512", "avx2", "wasm-simd", "go"}, Name()) {
		t.Errorf("unknown path %q", Name())
	}
}

func TestKnownValues(t *testing.T) {
	for _, p := range paths {
		on(p, func() {
			a, c := Shape([]float32{1, 2, 3, 4, 5, 6}, 2, 3), NewMatrix(2, 2)
			MatMulAdd(c, a, a.T(), Repeat([]float32{100, 200}, 2))
			expectClose(t, "product", c.Data, []float32{114, 232, 132, 277})

			logSum := Softmax(c.Data, []float32{1000, 1000, 1000 + math.Ln2, -1000})
			expectClose(t, "softmax", append(c.Data, logSum), []float32{.25, .25, .5, 0, 1000 + 2*math.Ln2})

			Norm(c, Shape([]float32{1, 7, 0, 0}, 2, 2))
			expectClose(t, "norm", c.Data, []float32{.2, 1.4, 0, 0})

			y := NewMatrix(3, 1)
			Convolve(y, Shape([]float32{1, 2, 3}, 3, 1), Shape([]float32{100, 10, 1}, 3, 1))
			expectClose(t, "convolution", y.Data, []float32{12, 123, 230})

			y = NewMatrix(3, 2)
			Shift(y, Shape([]float32{1, 2, 3}, 3, 1))
			expectClose(t, "shift", y.Data, []float32{0, 2, 1, 3, 2, 0})
		})
	}
}

func TestMatMul(t *testing.T) {
	shapes := [][3]int{{0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {48, 64, 200}, {7, depth + 9, 35}, {2*edgeRows + 1, 9, 3}}
	rng := rand.New(rand.NewPCG(3, 4))
	for n := 1; n <= 66; n++ {
		shapes = append(shapes, [3]int{1 + n%13, 1 + rng.IntN(20), n})
	}
	for _, shape := range shapes {
		for form := range 16 {
			expectSame(t, fmt.Sprint(shape, " in form ", form), func(rng *rand.Rand) []float32 {
				m, k, n := shape[0], shape[1], shape[2]
				a, b := random(rng, m, k), random(rng, k, n)
				if form&1 != 0 {
					a = Shape(a.Data, k, m).T()
				}
				if form&2 != 0 {
					b = Shape(b.Data, n, k).T()
				}
				// The frame around c shows a write outside it.
				frame := random(rng, m+2, n+5)
				c := frame.Slice(1, m+2).Columns(2, n)
				c.Rows = m
				addends := []Matrix{{}, c, Repeat(random(rng, 1, n).Data, m), random(rng, m, n)}
				MatMulAdd(c, a, b, addends[form/4])
				return frame.Data
			})
		}
	}
}

func TestVectors(t *testing.T) {
	for n := 1; n <= 100; n++ {
		for name, run := range map[string]func(dst, x, y []float32){
			"dot":         func(dst, x, y []float32) { dst[0] = Dot(x, y) },
			"combine":     func(dst, x, y []float32) { Combine(dst, 2, x, -3, y) },
			"gate":        func(dst, x, y []float32) { Gate(dst, 2, x, y) },
			"mulAdd":      mulAdd,
			"softmax":     func(dst, x, y []float32) { y[0] = Softmax(dst, x) },
			"log-softmax": func(dst, x, _ []float32) { Scale(x, 50, x); LogSoftmax(dst, x) },
		} {
			expectSame(t, fmt.Sprint(name, " of ", n), func(rng *rand.Rand) []float32 {
				m := random(rng, 3, n+1)
				run(m.Row(0)[:n], m.Row(1)[:n], m.Row(2)[:n])
				return m.Data
			})
		}
		for _, rows := range [][]int32{nil, {2}, {4, 0, 4, 1}} {
			expectSame(t, fmt.Sprint("gather and scatter of ", n), func(rng *rand.Rand) []float32 {
				m := random(rng, 7, n)
				Gather(m.Row(0), m.Slice(2, 7), rows)
				Scatter(m.Slice(2, 7), rows, m.Row(1))
				return m.Data
			})
		}
	}
}

func TestExpIsAccurate(t *testing.T) {
	x, got := make([]float32, 4096), make([]float32, 4096)
	for i := range x {
		x[i] = expFloor * float32(i) / float32(len(x))
	}
	for _, p := range paths {
		p.exp(got, x, 0)
		for i := range x {
			if want := math.Exp(float64(x[i])); !(math.Abs(float64(got[i])/want-1) < 5e-6) {
				t.Fatalf("%s: e^%g is %g, want %g", p.name, x[i], got[i], want)
			}
		}
	}
}

func TestAttention(t *testing.T) {
	for _, shape := range [][3]int{{0, 8, 2}, {1, 8, 2}, {7, 15, 3}, {32, 64, 4}, {45, 64, 2}} {
		expectSame(t, fmt.Sprint("attention of ", shape), func(rng *rand.Rand) []float32 {
			tokens, width, heads := shape[0], shape[1], shape[2]
			qkv, dY := random(rng, tokens, 3*width), random(rng, tokens, width)
			y, dQKV := random(rng, tokens, width), random(rng, tokens, 3*width)
			weights := random(rng, 1, AttentionSize(tokens, heads)).Data
			scratch := random(rng, 1, AttentionScratch(tokens, width)).Data
			Attention(y, qkv, heads, weights, scratch)
			AttentionGrad(dQKV, qkv, dY, heads, weights, scratch)
			return append(y.Data, dQKV.Data...)
		})
	}
}

func TestWrongShapesPanicBeforeAssemblyRuns(t *testing.T) {
	m := NewMatrix(32, 32)
	short := m
	short.Data = m.Data[:100]
	for name, run := range map[string]func(){
		"factors":    func() { MatMul(m, m, NewMatrix(31, 32)) },
		"short data": func() { MatMul(m, short, m) },
		"addend":     func() { MatMulAdd(m, m, m, NewMatrix(1, 32)) },
		"row":        func() { Gather(make([]float32, 32), m, []int32{32}) },
		"vector":     func() { Add(m.Data, make([]float32, 8)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			run()
		})
	}
}
