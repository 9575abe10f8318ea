package ops

import (
	"math/rand/v2"

	"cmend/internal/kernel"
)

// maskStarts is how many different masks a row can get.
const maskStarts = 1 << 12

// Dropout zeroes that share of x, and scales the rest to keep the mean. Each run draws from rng.
func (g *Graph) Dropout(x Tensor, rate float32, rng *rand.Rand) Tensor {
	if rate == 0 {
		return x
	}
	m := g.newMask(x.size, rate, rng)
	return g.apply("dropout", x.groups, x.size, []Tensor{x},
		func(y matrix, x []matrix) {
			m.draw(y.Rows)
			g.device.Mask(y, x[0], m.sequence, m.starts[:y.Rows])
		},
		func(dX matrix, _ []matrix, dY matrix) { g.device.Mask(dX, dY, m.sequence, m.starts[:dY.Rows]) })
}

// mask is what dropout multiplies by. A random number for each value would cost more than the layer before it.
// Instead, each row's mask is a slice of one fixed random sequence, from a random start.
type mask struct {
	sequence matrix // [1, maskStarts + D]
	starts   []int32
	rng      *rand.Rand
}

func (g *Graph) newMask(s size, rate float32, rng *rand.Rand) mask {
	sequence := make([]float32, maskStarts+s.cols)
	dropped := int(rate * float32(len(sequence)))
	for _, i := range rand.New(rand.NewPCG(0, uint64(g.operators))).Perm(len(sequence))[dropped:] {
		sequence[i] = float32(len(sequence)) / float32(len(sequence)-dropped)
	}
	return mask{g.device.Share(kernel.Shape(sequence, 1, len(sequence))), make([]int32, s.rows), rng}
}

func (m mask) draw(rows int) {
	for i := range rows {
		m.starts[i] = int32(m.rng.IntN(maskStarts))
	}
}
