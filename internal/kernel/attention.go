package kernel

import "math"

// padded rounds a count of keys up to whole vectors, so that no row of weights has a scalar end.
func padded(tokens int) int { return whole(tokens + active.lanes - 1) }

// AttentionSize is the number of floats in the weights of one window.
func AttentionSize(tokens, heads int) int { return heads * tokens * padded(tokens) }

// AttentionScratch is the number of floats of scratch that Attention and its gradient need.
func AttentionScratch(tokens, width int) int { return (width + tokens + 1) * padded(tokens) }

// attention is the layout of one window's self-attention.
type attention struct {
	tokens, keys int // keys is tokens, padded
	width, size  int // of all heads, and of one
	scale        float32
}

func newAttention(qkv Matrix, heads int) attention {
	width := qkv.Cols / 3
	size := width / heads
	return attention{qkv.Rows, padded(qkv.Rows), width, size, float32(1 / math.Sqrt(float64(size)))}
}

// split views one head's queries, keys and values. Each is [T, size].
func (a attention) split(qkv Matrix, head int) (q, k, v Matrix) {
	start := head * a.size
	return qkv.Columns(start, a.size), qkv.Columns(a.width+start, a.size), qkv.Columns(2*a.width+start, a.size)
}

// transpose writes scale·xᵀ to the start of scratch, and returns it and the rest of scratch.
// x: [T, D]; the result is [D, keys], filled up with zeros.
func (a attention) transpose(scratch []float32, x Matrix) (Matrix, []float32) {
	t := Shape(scratch, a.width, a.keys)
	if a.keys > a.tokens {
		clear(t.Data)
	}
	transpose(t, x)
	Scale(t.Data, a.scale, t.Data)
	return t, scratch[len(t.Data):]
}

// Attention lets every token of one window attend to every other. y: [T, D]; qkv: [T, 3D] holds
// the queries, keys and values side by side. It leaves in weights what AttentionGrad needs.
func Attention(y, qkv Matrix, heads int, weights, scratch []float32) {
	if qkv.Rows == 0 {
		return
	}
	a := newAttention(qkv, heads)
	keysT, scratch := a.transpose(scratch, qkv.Columns(a.width, a.width))
	mask := scratch[:a.keys]
	clear(mask)
	for j := a.tokens; j < a.keys; j++ {
		mask[j] = -math.MaxFloat32 / 2
	}
	for head := range heads {
		q, _, v := a.split(qkv, head)
		p := Shape(weights[head*a.tokens*a.keys:], a.tokens, a.keys)
		MatMulAdd(p, q, keysT.Slice(head*a.size, (head+1)*a.size), Repeat(mask, a.tokens))
		for t := range a.tokens {
			row := p.Row(t)
			_, sum := exponentiate(row, row)
			Scale(row, 1/sum, row)
		}
		MatMul(y.Columns(head*a.size, a.size), p.Columns(0, a.tokens), v)
	}
}

// AttentionGrad is the gradient of Attention.
func AttentionGrad(dQKV, qkv, dY Matrix, heads int, weights, scratch []float32) {
	if qkv.Rows == 0 {
		return
	}
	a := newAttention(qkv, heads)
	// Scaling the values here scales the scores' gradient, as scaling the keys did the scores.
	valuesT, scratch := a.transpose(scratch, qkv.Columns(2*a.width, a.width))
	dScores := Shape(scratch, a.tokens, a.keys)
	for head := range heads {
		q, k, _ := a.split(qkv, head)
		dQ, dK, dV := a.split(dQKV, head)
		dHead := dY.Columns(head*a.size, a.size)
		p := Shape(weights[head*a.tokens*a.keys:], a.tokens, a.keys)

		MatMul(dV, p.Columns(0, a.tokens).T(), dHead)
		MatMul(dScores, dHead, valuesT.Slice(head*a.size, (head+1)*a.size))
		for t := range a.tokens {
			row, dRow := p.Row(t), dScores.Row(t)
			mean := Dot(row, dRow)
			Gate(dRow, 1, row, dRow)
			Combine(dRow, 1, dRow, -mean, row)
		}
		MatMul(dQ, dScores.Columns(0, a.tokens), k)
		MatMul(dK, dScores.Columns(0, a.tokens).T(), q)
	}
}
