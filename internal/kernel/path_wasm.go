//go:build go1.27

package kernel

// Scatter is for training, and the last two are for recurrent networks. Neither runs in a browser.
func vectorPaths() []path {
	return []path{{
		name: "wasm-simd", lanes: 4, wide: wideSIMD, narrow: narrowSIMD,
		dot: dotSIMD, largest: largestSIMD, exp: expSIMD, combine: combineSIMD,
		gate: gateSIMD, mulAdd: mulAddSIMD, gather: gatherSIMD, scatter: scatterGo,
		logistic: logisticGo, quadratic: quadraticGo,
	}}
}

func wideSIMD(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func narrowSIMD(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func dotSIMD(x, y []float32) float32
func largestSIMD(x []float32) float32
func expSIMD(dst, x []float32, shift float32) float32
func combineSIMD(dst, x, y []float32, a, b float32)
func gateSIMD(dst, x, y []float32, a float32)
func mulAddSIMD(dst, x, y []float32)
func gatherSIMD(dst, table []float32, rows []int32, stride int)
