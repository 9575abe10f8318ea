package cuda

import (
	"math"
	"unsafe"

	"cmend/internal/device"
)

func (d *Device) Combine(dst matrix, a float32, x matrix, b float32, y matrix) {
	d.threads("combine", values(dst), dst, a, x, b, y)
}

func (d *Device) ScaleBy(dst, factor, x matrix) { d.threads("scale_by", values(dst), dst, factor, x) }

// cuBLAS takes its scalars by address.
var zero, one float32 = 0, 1

// MatMulAdd is one call of cuBLAS, whose matrices lie column by column. So it sees cᵀ = bᵀ·aᵀ.
func (d *Device) MatMulAdd(c, a, b, addend matrix) {
	beta := &one
	if addend.Data == nil {
		beta = &zero
	}
	switch {
	case values(c) > 0 && a.Cols > 0:
		opA, leadA := layout(a)
		opB, leadB := layout(b)
		d.do(func() {
			d.blasOK("multiply", d.cublas.Multiply(d.blas, opB, opA, int32(c.Cols), int32(c.Rows), int32(a.Cols),
				&one, unsafe.SliceData(b.Data), leadB, unsafe.SliceData(a.Data), leadA, beta, unsafe.SliceData(c.Data), int32(c.Cols)))
		})
	case addend.Data == nil:
		d.Clear(c)
	}
}

// layout says how cuBLAS is to read mᵀ.
func layout(m matrix) (op, leading int32) {
	row, col := m.Strides()
	if col != 1 {
		return transposed, int32(col)
	}
	return asItIs, int32(max(row, m.Cols)) // a transposed column has strides of 1 and 1
}

// factor needs no copy, as cuBLAS reads either layout.
type factor struct {
	device *Device
	matrix matrix
}

func (d *Device) NewFactor() device.Factor { return &factor{device: d} }
func (f *factor) Set(b matrix)             { f.matrix = b }
func (f *factor) AddProduct(c, a matrix)   { f.device.MatMulAdd(c, a, f.matrix, c) }

func (d *Device) Adam(weights, gradient, momentum, variance matrix, step int, rate, decay float32) {
	const beta1, beta2 = 0.9, 0.99
	size, unbias := rate/float32(1-math.Pow(beta1, float64(step))), 1/float32(1-math.Pow(beta2, float64(step)))
	d.threads("adam", values(weights), weights, gradient, momentum, variance, float32(beta1), float32(beta2), size, unbias, rate*decay)
}

func (d *Device) Clip(m matrix, limit float32) { d.threads("clip", values(m), m, limit) }

func (d *Device) Normalize(m matrix) {
	sum := d.New(1, 1)
	defer d.Free(sum)
	d.warps("add_squares", m.Rows, sum, m)
	d.threads("divide_by_root", values(m), m, sum)
}
