package ablation

import (
	"math"
	"math/rand/v2"

	"cmend/internal/kernel"
)

// The published sizes.
const (
	embeddingWidth = 128
	stateWidth     = 256
)

// As in the authors' code, no activation stands between these layers.
var mlpWidths = [...]int{256, 128, 64, 1}

// classifier gives the logit of a trace's passing. It is written twice, in network and in ablate;
// a test compares the two.
type classifier struct {
	vectors   kernel.Matrix // [words, embeddingWidth]; word2vec's, and not trained further
	input     kernel.Matrix // [embeddingWidth, 4·stateWidth]
	recurrent kernel.Matrix // [stateWidth, 4·stateWidth]
	mlp       []layer
}

type layer struct{ weight, bias kernel.Matrix }

// newClassifier starts the weights as PyTorch does.
func newClassifier(vectors kernel.Matrix, rng *rand.Rand) *classifier {
	random := func(rows, cols, fanIn int) kernel.Matrix {
		m := kernel.NewMatrix(rows, cols)
		uniform(m, 1/float32(math.Sqrt(float64(fanIn))), rng)
		return m
	}
	c := &classifier{
		vectors: vectors,
		input:   random(embeddingWidth, 4*stateWidth, stateWidth), recurrent: random(stateWidth, 4*stateWidth, stateWidth),
	}
	in := stateWidth
	for _, out := range mlpWidths {
		c.mlp, in = append(c.mlp, layer{random(in, out, in), kernel.NewMatrix(1, out)}), out
	}
	return c
}

// logits runs the MLP. pooled: [N, stateWidth].
func (c *classifier) logits(pooled kernel.Matrix) []float32 {
	x := pooled
	for _, l := range c.mlp {
		y := kernel.NewMatrix(x.Rows, l.weight.Cols)
		kernel.Linear(y, x, l.weight, l.bias.Data, kernel.Matrix{})
		x = y
	}
	return x.Data
}
