package ablation

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"cmend/internal/kernel"
)

func TestCorpusSharesTracesAndWords(t *testing.T) {
	m := matrix(5, pass(0, 1, 2), fail(0, 1, 2), pass(0, 1, 2), pass(), pass(2, 3, 4))
	m.Lines[0].Text, m.Lines[1].Text, m.Lines[2].Text = "i++;", "n--;", "  i++;"
	c, err := newCorpus(m)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.passing) != 2 || len(c.failing) != 1 || c.passing[0].tests != 2 || c.words != 4 ||
		!slices.Equal(c.passing[0].words, []int32{0, 1, 0}) || !slices.Equal(c.passing[1].words, []int32{0, 2, 3}) {
		t.Errorf("got %d words, %d failing traces, and the passing ones %v", c.words, len(c.failing), []trace{*c.passing[0], *c.passing[1]})
	}
}

func TestWordsWithTheSameNeighboursLieClose(t *testing.T) {
	// Lines 1 and 2 are two branches between 0 and 3, and 5 and 6 are two between 4 and 7.
	c, err := newCorpus(matrix(8, pass(0, 1, 3), pass(0, 2, 3), pass(4, 5, 7), fail(4, 6, 7)))
	if err != nil {
		t.Fatal(err)
	}
	vectors := c.neighbours().embed(c.words, rand.New(rand.NewPCG(1, 2)))
	cosine := func(a, b *trace) float64 {
		x, y := vectors.Row(int(a.words[1])), vectors.Row(int(b.words[1]))
		return float64(kernel.Dot(x, y)) / math.Sqrt(float64(kernel.Dot(x, x)*kernel.Dot(y, y)))
	}
	if near, far := cosine(c.passing[0], c.passing[1]), cosine(c.passing[0], c.passing[2]); !(near > far+0.3) {
		t.Errorf("the cosine is %g between two branches, and %g between strangers", near, far)
	}
}

func TestDeckDealsEveryTestAlike(t *testing.T) {
	traces := []*trace{{words: make([]int32, 9), tests: 1}, {words: make([]int32, 2), tests: 6}, {words: make([]int32, 5), tests: 3}}
	if hand := newDeck(traces, 3, 16, rand.New(rand.NewPCG(1, 2))).deal(); len(hand) != 3 || hand[1].weight != 0.3 {
		t.Errorf("all three fit, and the hand is %v", hand)
	}
	d, dealt, total := newDeck(traces, 2, 8, rand.New(rand.NewPCG(1, 2))), map[*trace]float64{}, 0.0
	for range 500 {
		words, weight := 0, float32(0)
		for _, e := range d.deal() {
			words, weight, total = words+len(e.words), weight+e.weight, total+1
			dealt[e.trace]++
		}
		if words > d.room || weight != 0.5 {
			t.Fatalf("a hand has %d words and weighs %g", words, weight)
		}
	}
	for _, trace := range traces {
		if share := dealt[trace] / total; math.Abs(share-float64(trace.tests)/10) > 0.01 {
			t.Errorf("the trace of %d tests in 10 got %g of the draws", trace.tests, share)
		}
	}
}

func TestTrainingSeparatesTheVerdicts(t *testing.T) {
	m, _ := planted(1, 12, 15)
	traces, err := newCorpus(m)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	c := newClassifier(traces.neighbours().embed(traces.words, rng), rng)
	gap := func() float32 {
		mean := func(all []*trace) (sum float32) {
			for _, trace := range all {
				sum += plainLogit(t, c, trace.words) / float32(len(all))
			}
			return sum
		}
		return mean(traces.passing) - mean(traces.failing)
	}
	before := gap()
	if err := c.train(t.Context(), traces, rng, func() {}); err != nil {
		t.Fatal(err)
	}
	if after := gap(); !(after > 5*max(before, -before)) {
		t.Errorf("passing traces led by %g before training, and by %g after", before, after)
	}
}

// plainLogit runs the graph on one trace, so that nothing is shared.
func plainLogit(tb testing.TB, c *classifier, words []int32) float32 {
	tb.Helper()
	n, err := newNetwork(c, 1, len(words)+1)
	if err == nil {
		err = n.run([]example{{trace: &trace{words: words}}})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return n.output.Value().Data[0]
}

// randomTrace returns a classifier whose vectors have the given size, and a trace for it.
func randomTrace(length int, size float32) (*classifier, []int32) {
	rng := rand.New(rand.NewPCG(1, 2))
	vectors, words := kernel.NewMatrix(40, embeddingWidth), make([]int32, length)
	uniform(vectors, size, rng)
	for i := range words {
		words[i] = rng.Int32N(40)
	}
	return newClassifier(vectors, rng), words
}

func TestSharedAblationAgreesWithNaive(t *testing.T) {
	for _, length := range []int{1, 2, 3, 2*lanes + 5} {
		// Larger vectors than word2vec's make attention uneven.
		c, words := randomTrace(length, 3)
		want, spread := make([]float32, length), float32(0)
		whole := plainLogit(t, c, words)
		for i := range words {
			want[i] = plainLogit(t, c, slices.Delete(slices.Clone(words), i, i+1))
			spread += max(want[i]-whole, whole-want[i]) / float32(length)
		}
		// The errors are shares of what an average removal changes.
		for tolerance, allowed := range map[float32]float32{-1: 0.001, tolerance: 0.01} {
			gotWhole, got, err := c.ablate(t.Context(), words, tolerance)
			near := func(a, b float32) bool { return max(a-b, b-a) < allowed*spread }
			if err != nil || !near(gotWhole, whole) || !slices.EqualFunc(got, want, near) {
				t.Errorf("%d words, tolerance %g: got %g, %v, %v; want %g, %v", length, tolerance, gotWhole, got, err, whole, want)
			}
		}
	}
}

func TestAblationsRejoin(t *testing.T) {
	c, words := randomTrace(200, 0.35)
	for _, r := range c.newAblator(words, tolerance).remove(0, lanes) {
		if len(r.own) > 30 {
			t.Errorf("removing word %d recomputed %d states", r.word, len(r.own))
		}
	}
}

// BenchmarkAblate removes each word of a trace of 400. naive only runs the LSTM over each shortened trace.
func BenchmarkAblate(b *testing.B) {
	c, words := randomTrace(400, 0.35)
	b.Run("naive", func(b *testing.B) {
		for b.Loop() {
			for i := range words {
				c.newAblator(slices.Delete(slices.Clone(words), i, i+1), 0)
			}
		}
	})
	for name, tolerance := range map[string]float32{"prefixes": -1, "rejoining": tolerance} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := c.ablate(b.Context(), words, tolerance); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestANetworkIsFreed(t *testing.T) {
	c := newClassifier(kernel.NewMatrix(4, embeddingWidth), rand.New(rand.NewPCG(1, 2)))
	n, err := newNetwork(c, 1, 4)
	if err != nil {
		t.Fatal(err)
	}
	held := weak.Make(n)
	if runtime.GC(); held.Value() != nil {
		t.Error("a network that nothing uses is still in memory")
	}
}
