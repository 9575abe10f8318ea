package kernel

// Matrix is a view of floats as [Rows, Cols]. Views made from it share its Data.
type Matrix struct {
	Rows, Cols int
	Data       []float32

	rowStride, colStride int // in floats
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Shape(make([]float32, rows*cols), rows, cols)
}

// Shape views the start of data as a dense matrix, row after row.
func Shape(data []float32, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Data: data[:rows*cols], rowStride: cols, colStride: 1}
}

// Repeat views one row as a matrix in which every row is that one.
func Repeat(row []float32, rows int) Matrix {
	return Matrix{Rows: rows, Cols: len(row), Data: row, colStride: 1}
}

// T views m transposed. Only the factors of MatMul may be such views.
func (m Matrix) T() Matrix {
	return Matrix{Rows: m.Cols, Cols: m.Rows, Data: m.Data, rowStride: m.colStride, colStride: m.rowStride}
}

// Row returns row i.
func (m *Matrix) Row(i int) []float32 {
	return m.Data[i*m.rowStride:][:m.Cols]
}

// Slice views the rows from start up to end of a dense matrix.
func (m Matrix) Slice(start, end int) Matrix {
	return Shape(m.Data[start*m.Cols:], end-start, m.Cols)
}

// Columns views n columns, from start on.
func (m Matrix) Columns(start, n int) Matrix {
	m.Data, m.Cols = m.Data[start*m.colStride:], n
	return m
}

func (m *Matrix) at(i, j int) float32 {
	return m.Data[i*m.rowStride+j*m.colStride]
}

// clone returns a dense copy.
func (m Matrix) clone() Matrix {
	dense := NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		for j := range m.Cols {
			dense.Data[i*m.Cols+j] = m.at(i, j)
		}
	}
	return dense
}

// fits says whether m has that shape and lies within its Data.
func (m *Matrix) fits(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols &&
		(rows == 0 || cols == 0 || (rows-1)*m.rowStride+(cols-1)*m.colStride < len(m.Data))
}

// Strides returns the distances between rows and between columns, in floats.
func (m Matrix) Strides() (row, col int) { return m.rowStride, m.colStride }
