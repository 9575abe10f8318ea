package kernel

// block is the side of the squares that a path transposes.
const block = 8

// transpose writes srcᵀ to the top left of dst. Neither is a transposed view.
func transpose(dst, src Matrix) {
	rows, cols := src.Rows&^(block-1), src.Cols&^(block-1)
	if active.transpose == nil || cols == 0 {
		rows = 0
	}
	if rows > 0 {
		_, _ = dst.Data[(cols-1)*dst.rowStride+rows-1], src.Data[(rows-1)*src.rowStride+cols-1]
	}
	for i := 0; i < rows; i += block {
		active.transpose(dst.Data[i:], src.Data[i*src.rowStride:], cols, dst.rowStride, src.rowStride)
	}
	for i := range src.Rows {
		row, j := src.Row(i), 0
		if i < rows {
			j = cols
		}
		for ; j < len(row); j++ {
			dst.Data[j*dst.rowStride+i] = row[j]
		}
	}
}
