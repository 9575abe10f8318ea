package kernel

import "math"

// reference serves every CPU without a vector path, and the ends of slices on those with one.
var reference = path{
	name: "go", lanes: 1,
	dot: dotGo, largest: largestGo, exp: expGo, combine: combineGo,
	gate: gateGo, mulAdd: mulAddGo, gather: gatherGo, scatter: scatterGo,
	logistic: logisticGo, quadratic: quadraticGo,
}

// matMulGo computes c = a·b + d.
func matMulGo(c, a, b, d Matrix) {
	if b.colStride != 1 {
		b = b.clone()
	}
	for i := range c.Rows {
		sum := c.Row(i)
		if d.Data == nil {
			clear(sum)
		} else {
			copy(sum, d.Row(i))
		}
		// Four rows of b at a time save three of four loads and stores of the sum.
		k := 0
		for ; k+4 <= a.Cols; k += 4 {
			x0, x1, x2, x3 := a.at(i, k), a.at(i, k+1), a.at(i, k+2), a.at(i, k+3)
			y0, y1, y2, y3 := b.Row(k)[:len(sum)], b.Row(k + 1)[:len(sum)], b.Row(k + 2)[:len(sum)], b.Row(k + 3)[:len(sum)]
			for j := range sum {
				sum[j] += x0*y0[j] + x1*y1[j] + x2*y2[j] + x3*y3[j]
			}
		}
		for ; k < a.Cols; k++ {
			x := a.at(i, k)
			for j, y := range b.Row(k)[:len(sum)] {
				sum[j] += x * y
			}
		}
	}
}

func dotGo(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func largestGo(x []float32) float32 {
	top := float32(math.Inf(-1))
	for _, v := range x {
		if v > top {
			top = v
		}
	}
	return top
}

func expGo(dst, x []float32, shift float32) (sum float32) {
	for i := range dst {
		dst[i] = float32(math.Exp(float64(max(x[i]-shift, expFloor))))
		sum += dst[i]
	}
	return sum
}

func combineGo(dst, x, y []float32, a, b float32) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

func gateGo(dst, x, y []float32, a float32) {
	for i := range dst {
		dst[i] = a * max(x[i], 0) * y[i]
	}
}

func mulAddGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] += x[i] * y[i]
	}
}

func gatherGo(dst, table []float32, rows []int32, stride int) {
	clear(dst)
	for _, row := range rows {
		for i, v := range table[int(row)*stride:][:len(dst)] {
			dst[i] += v
		}
	}
}

func scatterGo(src, table []float32, rows []int32, stride int) {
	for _, row := range rows {
		dst := table[int(row)*stride:][:len(src)]
		for i, v := range src {
			dst[i] += v
		}
	}
}

func logisticGo(dst, x []float32, a, b, c float32) {
	for i := range dst {
		dst[i] = b/(1+float32(math.Exp(float64(min(max(a*x[i], expFloor), -expFloor))))) + c
	}
}

func quadraticGo(dst, x, y []float32, a, b, c float32) {
	for i := range dst {
		dst[i] = ((a*x[i]+b)*x[i] + c) * y[i]
	}
}
