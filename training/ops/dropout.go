package ops

import (
	"math/rand/v2"

	"cmend/internal/kernel"
)

// maskStarts is how many different masks a row can get.
const maskStarts = 1 << 12

// Dropout zeroes that share of x, and scales the rest to keep the mean. Each run draws from rng.
//
// A random number for each value would cost more than the layer before it. Instead, each row's mask
// is a slice of one fixed random sequence, from a random start.
func (g *Graph) Dropout(x Tensor, rate float32, rng *rand.Rand) Tensor {
	if rate == 0 {
		return x
	}
	sequence := make([]float32, maskStarts+x.cols)
	dropped := int(rate * float32(len(sequence)))
	for _, i := range rand.New(rand.NewPCG(0, uint64(g.operators))).Perm(len(sequence))[dropped:] {
		sequence[i] = float32(len(sequence)) / float32(len(sequence)-dropped)
	}
	starts := make([]int, x.rows)
	mask := func(y, x matrix) {
		for i := range y.Rows {
			kernel.Gate(y.Row(i), 1, sequence[starts[i]:], x.Row(i))
		}
	}
	return g.apply("dropout", x.groups, x.size, []Tensor{x},
		func(y matrix, x []matrix) {
			for i := range y.Rows {
				starts[i] = rng.IntN(maskStarts)
			}
			mask(y, x[0])
		},
		func(dX matrix, _ []matrix, dY matrix) { mask(dX, dY) })
}
