package ablation

import (
	"math"
	"math/rand/v2"
	"slices"

	"cmend/internal/kernel"
)

// The settings of word2vec.
const (
	negatives    = 5
	drawsPerPair = 20   // on average, for each distinct pair of neighbours
	firstRate    = 0.05 // which falls linearly to zero
	// vectorScale is the root mean square of the finished vectors. It keeps the LSTM's gates far from saturation.
	vectorScale = 0.2
)

// pair is a word and its neighbour.
type pair struct{ word, neighbour int32 }

// neighbours is all that skip-gram with a window of one sees of a corpus.
type neighbours struct {
	pairs  []pair
	counts []float64 // of each pair, over all tests
	total  float64
}

func (c *corpus) neighbours() (n neighbours) {
	index := map[pair]int{}
	for _, t := range slices.Concat(c.passing, c.failing) {
		for i := 1; i < len(t.words); i++ {
			p := pair{t.words[i-1], t.words[i]}
			at, seen := index[p]
			if !seen {
				at, index[p] = len(n.pairs), len(n.pairs)
				n.pairs, n.counts = append(n.pairs, p, pair{p.neighbour, p.word}), append(n.counts, 0, 0)
			}
			n.counts[at] += float64(t.tests)
			n.counts[at+1] += float64(t.tests)
			n.total += 2 * float64(t.tests)
		}
	}
	return n
}

// draw samples the pairs in proportion to their counts, and shuffles them. Frequent words must not be thinned
// out, nor each vector scaled on its own: a vector's length says how common its word is, and the ranking needs that.
func (n neighbours) draw(rng *rand.Rand) (drawn []pair) {
	share := drawsPerPair * float64(len(n.pairs)) / n.total
	for i, p := range n.pairs {
		for range int(n.counts[i]*share + rng.Float64()) {
			drawn = append(drawn, p)
		}
	}
	rng.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

// embed trains word2vec, as skip-gram with negative sampling. The result is [words, embeddingWidth].
func (n neighbours) embed(words int, rng *rand.Rand) kernel.Matrix {
	vectors, contexts := kernel.NewMatrix(words, embeddingWidth), kernel.NewMatrix(words, embeddingWidth)
	uniform(vectors, 1./embeddingWidth, rng)
	drawn, change := n.draw(rng), make([]float32, embeddingWidth)
	for i, p := range drawn {
		vector, rate := vectors.Row(int(p.word)), firstRate*(1-float32(i)/float32(len(drawn)))
		learn := func(word int32, truth float32) {
			context := contexts.Row(int(word))
			step := rate * (truth - float32(sigmoid(kernel.Dot(vector, context))))
			kernel.Combine(change, 1, change, step, context)
			kernel.Combine(context, 1, context, step, vector)
		}
		clear(change)
		learn(p.neighbour, 1)
		for range negatives {
			if other := drawn[rng.IntN(len(drawn))].neighbour; other != p.neighbour {
				learn(other, 0)
			}
		}
		kernel.Add(vector, change)
	}
	standardize(vectors)
	return vectors
}

// standardize moves the vectors' mean to zero, and scales them all by one factor.
func standardize(vectors kernel.Matrix) {
	sum := make([]float32, vectors.Cols)
	kernel.BiasGrad(sum, vectors)
	for i := range vectors.Rows {
		kernel.Combine(vectors.Row(i), 1, vectors.Row(i), -1/float32(vectors.Rows), sum)
	}
	all := kernel.Shape(vectors.Data, 1, len(vectors.Data))
	kernel.Norm(all, all)
	kernel.Scale(all.Data, vectorScale, all.Data)
}

func sigmoid(x float32) float64 { return 1 / (1 + math.Exp(-float64(x))) }

// uniform draws each value from -bound to bound.
func uniform(m kernel.Matrix, bound float32, rng *rand.Rand) {
	for i := range m.Data {
		m.Data[i] = bound * (2*rng.Float32() - 1)
	}
}
