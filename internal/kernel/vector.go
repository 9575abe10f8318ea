package kernel

import "math"

// These functions give whole vectors to the active path, and what is left to the reference.
// The first slice sets the length, and the destination may be one of the sources.

// whole is the part of n floats that fills vectors.
func whole(n int) int { return n &^ (active.lanes - 1) }

// Dot returns the sum of x·y.
func Dot(x, y []float32) (sum float32) {
	n := whole(len(x))
	if n > 0 {
		sum = active.dot(x[:n], y[:n])
	}
	return sum + dotGo(x[n:], y[n:])
}

// Combine computes dst = a·x + b·y.
func Combine(dst []float32, a float32, x []float32, b float32, y []float32) {
	n := whole(len(dst))
	if n > 0 {
		active.combine(dst[:n], x[:n], y[:n], a, b)
	}
	combineGo(dst[n:], x[n:], y[n:], a, b)
}

// Scale computes dst = a·x, for a finite x.
func Scale(dst []float32, a float32, x []float32) { Combine(dst, a, x, 0, x) }

// Add computes dst += x.
func Add(dst, x []float32) { Combine(dst, 1, dst, 1, x) }

// Gate computes dst = a·max(x, 0)·y.
func Gate(dst []float32, a float32, x, y []float32) {
	n := whole(len(dst))
	if n > 0 {
		active.gate(dst[:n], x[:n], y[:n], a)
	}
	gateGo(dst[n:], x[n:], y[n:], a)
}

// mulAdd computes dst += x·y.
func mulAdd(dst, x, y []float32) {
	n := whole(len(dst))
	if n > 0 {
		active.mulAdd(dst[:n], x[:n], y[:n])
	}
	mulAddGo(dst[n:], x[n:], y[n:])
}

// exponentiate computes dst = e^(x - top), where top is the largest of x, and sums it.
func exponentiate(dst, x []float32) (top, sum float32) {
	n := whole(len(dst))
	top = largestGo(x[n:len(dst)])
	if n > 0 {
		top = max(top, active.largest(x[:n]))
		sum = active.exp(dst[:n], x[:n], top)
	}
	if n < len(dst) {
		sum += expGo(dst[n:], x[n:], top)
	}
	return top, sum
}

// Softmax turns the scores x into probabilities, and returns the logarithm of the sum of e^x.
func Softmax(dst, x []float32) float32 {
	top, sum := exponentiate(dst, x)
	Scale(dst, 1/sum, dst)
	return top + float32(math.Log(float64(sum)))
}

// LogSoftmax turns the scores x into log-probabilities. dst must not be x.
func LogSoftmax(dst, x []float32) {
	top, sum := exponentiate(dst, x)
	logSum := float32(math.Log(float64(sum)))
	for i, v := range x[:len(dst)] {
		dst[i] = v - top - logSum
	}
}

// Gather sets dst to the sum of the given rows of table. dst: [D], table: [V, D].
func Gather(dst []float32, table Matrix, rows []int32) {
	n := checkRows(dst, &table, rows)
	if n > 0 {
		active.gather(dst[:n], table.Data, rows, table.rowStride)
	}
	if n < len(dst) {
		gatherGo(dst[n:], table.Data[n:], rows, table.rowStride)
	}
}

// Scatter adds src to each of the given rows of table. It is the gradient of Gather.
func Scatter(table Matrix, rows []int32, src []float32) {
	n := checkRows(src, &table, rows)
	if n > 0 {
		active.scatter(src[:n], table.Data, rows, table.rowStride)
	}
	if n < len(src) {
		scatterGo(src[n:], table.Data[n:], rows, table.rowStride)
	}
}

// checkRows does the bounds checks that assembly leaves out, and returns how much of x the path takes.
func checkRows(x []float32, table *Matrix, rows []int32) int {
	if !table.fits(table.Rows, len(x)) || table.colStride != 1 {
		panic("kernel: the table and the vector differ in width")
	}
	for _, row := range rows {
		if uint(row) >= uint(table.Rows) {
			panic("kernel: no such row in the table")
		}
	}
	if len(rows) == 0 {
		return 0
	}
	return len(x) &^ (2*active.lanes - 1)
}
