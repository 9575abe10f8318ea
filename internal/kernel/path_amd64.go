package kernel

import "golang.org/x/sys/cpu"

func vectorPaths() (found []path) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		found = append(found, path{
			name: "avx512", lanes: 16, wide: wideAVX512, narrow: narrowAVX512,
			dot: dotAVX512, largest: largestAVX512, exp: expAVX512, combine: combineAVX512,
			gate: gateAVX512, mulAdd: mulAddAVX512, gather: gatherAVX512, scatter: scatterAVX512,
			logistic: logisticAVX512, quadratic: quadraticAVX512,
			transpose: transposeAVX2,
		})
	}
	return append(found, path{
		name: "avx2", lanes: 8, wide: wideAVX2, narrow: narrowAVX2,
		dot: dotAVX2, largest: largestAVX2, exp: expAVX2, combine: combineAVX2,
		gate: gateAVX2, mulAdd: mulAddAVX2, gather: gatherAVX2, scatter: scatterAVX2,
		logistic: logisticAVX2, quadratic: quadraticAVX2,
		transpose: transposeAVX2,
	})
}

func wideAVX512(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func narrowAVX512(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func dotAVX512(x, y []float32) float32
func largestAVX512(x []float32) float32
func expAVX512(dst, x []float32, shift float32) float32
func combineAVX512(dst, x, y []float32, a, b float32)
func gateAVX512(dst, x, y []float32, a float32)
func mulAddAVX512(dst, x, y []float32)
func gatherAVX512(dst, table []float32, rows []int32, stride int)
func scatterAVX512(src, table []float32, rows []int32, stride int)
func logisticAVX512(dst, x []float32, a, b, c float32)
func quadraticAVX512(dst, x, y []float32, a, b, c float32)

func wideAVX2(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func narrowAVX2(c, a, b, d []float32, m, k, cRow, aRow, aCol, bRow, dRow int)
func dotAVX2(x, y []float32) float32
func largestAVX2(x []float32) float32
func expAVX2(dst, x []float32, shift float32) float32
func combineAVX2(dst, x, y []float32, a, b float32)
func gateAVX2(dst, x, y []float32, a float32)
func mulAddAVX2(dst, x, y []float32)
func gatherAVX2(dst, table []float32, rows []int32, stride int)
func scatterAVX2(src, table []float32, rows []int32, stride int)
func logisticAVX2(dst, x []float32, a, b, c float32)
func quadraticAVX2(dst, x, y []float32, a, b, c float32)
func transposeAVX2(dst, src []float32, cols, dstRow, srcRow int)
