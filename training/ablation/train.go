package ablation

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"cmend/internal/kernel"
)

// The training is short and slow on purpose. A classifier that is fitted to the end needs only a few lines to
// tell the traces apart, and ranks the others at random.
const (
	steps        = 20
	learningRate = 5e-5
)

// The size of a batch, in traces and in words. The room grows to hold the longest trace.
const (
	passingTraces, passingRoom = 11, 4096
	failingTraces, failingRoom = 4, 2048
)

// train fits the classifier to the corpus, and calls advance after each step.
func (c *classifier) train(ctx context.Context, traces *corpus, rng *rand.Rand, advance func()) error {
	passing := newDeck(traces.passing, passingTraces, passingRoom, rng)
	failing := newDeck(traces.failing, failingTraces, failingRoom, rng)
	n, err := newNetwork(c, passing.most+failing.most, passing.room+failing.room)
	if err != nil {
		return err
	}
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := n.run(append(passing.deal(), failing.deal()...)); err != nil {
			return err
		}
		for i, p := range n.parameters {
			kernel.Adam(p.weights, n.machine.Gradient(i).Data, p.momentum, p.variance, step+1, learningRate, 0)
		}
		advance()
	}
	return nil
}

// example is a trace with its share of a batch's loss.
type example struct {
	*trace
	weight float32
}

// deck deals the traces of one verdict. Each hand weighs a half, which is the authors' weighting of a
// failing test by P/(P+F) and of a passing one by F/(P+F), up to a constant factor.
type deck struct {
	traces     []*trace
	upTo       []int // how many tests each trace and those before it stand for
	words      int   // in all the traces
	most, room int   // traces and words in a hand
	// next says, from 0 up to 1, where among the tests the next draw falls. Steps of the golden ratio
	// spread few draws more evenly than random ones would.
	next float64
}

func newDeck(traces []*trace, most, room int, rng *rand.Rand) *deck {
	d := &deck{traces: traces, most: most, next: rng.Float64()}
	tests, longest := 0, 0
	for _, t := range traces {
		tests, longest = tests+t.tests, max(longest, len(t.words))
		d.upTo, d.words = append(d.upTo, tests), d.words+len(t.words)
	}
	d.room = max(longest, min(room, most*longest))
	return d
}

// deal returns all the traces if they fit, and otherwise a sample in which every test is as likely.
func (d *deck) deal() (hand []example) {
	tests := d.upTo[len(d.upTo)-1]
	if len(d.traces) <= d.most && d.words <= d.room {
		for _, t := range d.traces {
			hand = append(hand, example{t, 0.5 * float32(t.tests) / float32(tests)})
		}
		return hand
	}
	for words := 0; len(hand) < d.most; d.next = math.Mod(d.next+math.Phi, 1) {
		i, _ := slices.BinarySearch(d.upTo, 1+int(d.next*float64(tests)))
		if words += len(d.traces[i].words); words > d.room {
			break // it opens the next hand
		}
		hand = append(hand, example{trace: d.traces[i]})
	}
	for i := range hand {
		hand[i].weight = 0.5 / float32(len(hand))
	}
	return hand
}
