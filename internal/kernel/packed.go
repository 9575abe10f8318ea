package kernel

// panelWidth is the widest strip of any path.
const panelWidth = 2 * maxLanes

// Packed is a right-hand factor that is laid out in the order in which the strips read it. That pays when
// the factor is used many times, as in a recurrent layer, and when its rows are 4 KiB apart, which
// puts them all in one set of the cache. The zero value is ready for Set.
type Packed struct {
	rows, cols int
	panels     []float32 // [cols/panelWidth, rows, panelWidth]
}

// Set copies b, which may be a transposed view.
func (p *Packed) Set(b Matrix) {
	p.rows, p.cols = b.Rows, b.Cols
	if size := b.Rows * (b.Cols + panelWidth); len(p.panels) < size {
		p.panels = make([]float32, size)
	}
	for j := 0; j < b.Cols && b.Rows > 0; j += panelWidth {
		panel := p.panel(j)
		if part := b.Columns(j, panel.Cols); b.colStride != 1 {
			transpose(panel, part.T())
		} else {
			for k := range b.Rows {
				copy(panel.Row(k), part.Row(k))
			}
		}
	}
}

// panel views the panel that starts at column j.
func (p *Packed) panel(j int) Matrix {
	return Shape(p.panels[j*p.rows:], p.rows, panelWidth).Columns(0, min(panelWidth, p.cols-j))
}

// AddProduct computes c += a·p. a: [M, K], c: [M, N].
func (p *Packed) AddProduct(c, a Matrix) {
	if !a.fits(c.Rows, p.rows) || !c.fits(a.Rows, p.cols) || c.colStride != 1 {
		panic("kernel: the packed factor does not fit the product")
	}
	// A few rows at a time stay in the cache while every panel passes over them.
	const rows = 48
	for start := 0; start < a.Rows; start += rows {
		n := min(rows, a.Rows-start)
		p.addBlock(c.T().Columns(start, n).T(), a.T().Columns(start, n).T())
	}
}

func (p *Packed) addBlock(c, a Matrix) {
	for j := 0; j < p.cols && p.rows > 0; j += panelWidth {
		if active.wide == nil || p.cols-j < panelWidth {
			part := c.Columns(j, min(panelWidth, p.cols-j))
			MatMulAdd(part, a, p.panel(j), part)
			continue
		}
		for i := 0; i < panelWidth; i += 2 * active.lanes {
			sum := c.Data[j+i:]
			active.wide(sum, a.Data, p.panels[j*p.rows+i:], sum, a.Rows, a.Cols, c.rowStride, a.rowStride, a.colStride, panelWidth, c.rowStride)
		}
	}
}

// WeightGrad computes dW = xᵀ·dY as MatMul does, but through p, whose content it replaces.
// x: [N, In], dY: [N, Out], dW: [In, Out]; all are dense.
func (p *Packed) WeightGrad(dW, x, dY Matrix) {
	const rows = 128 // of dY at a time, so that a panel and its part of x share the first-level cache
	clear(dW.Data)
	for start := 0; start < x.Rows; start += rows {
		end := min(start+rows, x.Rows)
		p.Set(dY.Slice(start, end))
		p.AddProduct(dW, x.Slice(start, end).T())
	}
}
