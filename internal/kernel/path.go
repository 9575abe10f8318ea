// Package kernel is the float32 arithmetic that models run and train on.
//
// The operators are written once, in Go, on a handful of primitives. A path is one implementation
// of those primitives: AVX-512, AVX2, wasm SIMD, or the reference in plain Go.
package kernel

// path holds the primitives for one instruction set. reference.go says what each of them computes.
// They check no bounds, and the first slice's length must be a positive multiple of lanes
// (of twice that for gather and scatter).
type path struct {
	name  string
	lanes int // floats in a vector; a power of two

	wide, narrow strip // two vectors across, and one

	dot     func(x, y []float32) float32
	largest func(x []float32) float32
	exp     func(dst, x []float32, shift float32) float32
	combine func(dst, x, y []float32, a, b float32)
	gate    func(dst, x, y []float32, a float32)
	mulAdd  func(dst, x, y []float32)
	gather  func(dst, table []float32, rows []int32, stride int)
	scatter func(src, table []float32, rows []int32, stride int)

	logistic  func(dst, x []float32, a, b, c float32)
	quadratic func(dst, x, y []float32, a, b, c float32)

	// transpose turns src: [block, cols] into dst: [cols, block]. It may be nil.
	transpose func(dst, src []float32, cols, dstRow, srcRow int)
}

// strip computes c = a·b + d for a fixed number of columns. a: [m, k], with m and k above zero.
// The other arguments are the distances between rows, and between a's columns, in floats.
type strip func(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)

// paths holds what this CPU can run, fastest first.
var paths = append(vectorPaths(), reference)

// active changes only in tests.
var active = paths[0]

// Name says which path runs: "avx512", "avx2", "wasm-simd" or "go".
func Name() string { return active.name }

// expFloor is the least exponent that counts. Anything smaller is as good as zero beside e^0,
// and would lead to denormal numbers, which are slow.
const expFloor = -40
