package kernel

import (
	"fmt"
	"sync"
)

const (
	maxLanes = 16
	// depth is how many rows of b a strip takes at once: few enough to stay in the first-level cache.
	depth = 256
	// edgeRows is how many rows of the last, partial vector are computed at once.
	edgeRows = 48
)

// zeros is the addend of a product that has none.
var zeros [2 * maxLanes]float32

// workspace holds the copies that let a strip run on any operands.
type workspace struct {
	panel [depth * 2 * maxLanes]float32
	edge  [edgeRows * maxLanes]float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// MatMul computes c = a·b. a: [M, K], b: [K, N], c: [M, N]. Either factor may be a transposed view.
func MatMul(c, a, b Matrix) {
	MatMulAdd(c, a, b, Matrix{})
}

// MatMulAdd computes c = a·b + d. The addend may be c itself, or a bias made by Repeat.
func MatMulAdd(c, a, b, d Matrix) {
	m, k, n := a.Rows, a.Cols, b.Cols
	if !a.fits(m, k) || !b.fits(k, n) || !c.fits(m, n) || c.colStride != 1 ||
		d.Data != nil && (!d.fits(m, n) || d.colStride != 1) {
		panic(fmt.Sprintf("kernel: cannot compute [%d, %d] = [%d, %d]·[%d, %d] + [%d, %d]",
			c.Rows, c.Cols, m, k, b.Rows, n, d.Rows, d.Cols))
	}
	if active.wide == nil || m == 0 || k == 0 || n == 0 {
		matMulGo(c, a, b, d)
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	for start := 0; start < k; start += depth {
		rows := min(depth, k-start)
		w.multiply(c, a.Columns(start, rows), b.T().Columns(start, rows).T(), d)
		d = c
	}
}

// multiply computes c = a·b + d in strips of columns. b has at most depth rows.
func (w *workspace) multiply(c, a, b, d Matrix) {
	lanes := active.lanes
	for j := 0; j < c.Cols; {
		width, run := 2*lanes, active.wide
		if c.Cols-j < width {
			width, run = lanes, active.narrow
		}
		cols := min(width, c.Cols-j)

		panel, panelRow := b.Data[j*b.colStride:], b.rowStride
		if b.colStride != 1 || cols < width {
			panel, panelRow = w.pack(b.Columns(j, cols), width), width
		}
		addend, addendRow := zeros[:], 0
		if d.Data != nil {
			addend, addendRow = d.Data[j:], d.rowStride
		}
		if cols == width {
			run(c.Data[j:], a.Data, panel, addend, a.Rows, a.Cols, c.rowStride, a.rowStride, a.colStride, panelRow, addendRow)
		} else {
			w.multiplyEdge(c.Columns(j, cols), a, panel, addend, addendRow)
		}
		j += cols
	}
}

// pack copies b into dense rows of the given width, filled up with zeros.
func (w *workspace) pack(b Matrix, width int) []float32 {
	panel := w.panel[:b.Rows*width]
	if b.Cols < width {
		clear(panel)
	}
	if b.colStride != 1 {
		transpose(Shape(panel, b.Rows, width), b.T())
		return panel
	}
	for k := range b.Rows {
		copy(panel[k*width:], b.Row(k))
	}
	return panel
}

// multiplyEdge serves a c that is narrower than one vector, which a strip would overrun.
func (w *workspace) multiplyEdge(c, a Matrix, panel, addend []float32, addendRow int) {
	lanes, edge := active.lanes, w.edge[:]
	for start := 0; start < c.Rows; start += edgeRows {
		rows := min(edgeRows, c.Rows-start)
		for i := range rows {
			copy(edge[i*lanes:], addend[(start+i)*addendRow:][:c.Cols])
		}
		active.narrow(edge, a.Data[start*a.rowStride:], panel, edge, rows, a.Cols, lanes, a.rowStride, a.colStride, lanes, lanes)
		for i := range rows {
			copy(c.Row(start+i), edge[i*lanes:])
		}
	}
}
