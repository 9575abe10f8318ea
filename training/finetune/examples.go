package finetune

import (
	"math"
	"math/rand/v2"
	"slices"

	"cmend/internal/model"
	"cmend/training/corpus"
	"cmend/training/example"
	"cmend/training/label"
)

const (
	// Of a batch, these shares are real mistakes and anchors. The rest are corruptions.
	realShare   = 0.15
	anchorShare = 0.6
	// More programs than these would only slow the start of a job, which every resumption repeats.
	mostPairs   = 1000
	mostCorrect = 4000
	// plentyReal is how many real mistakes earn their whole share of a batch. Fewer would be learned by heart.
	plentyReal = 200
)

// examples is the stream that a job learns from.
type examples struct {
	base *model.Model
	seed uint64
	// course copies the course's own mistakes among its corruptions, and plain knows none of them.
	course, plain *corpus.Corpus[example.Example]
}

func newExamples(base *model.Model, groups []group, seed uint64) (*examples, error) {
	pairs, correct := sides(groups)
	pairs, correct = spread(pairs, mostPairs), spread(correct, mostCorrect)
	course, err := corpus.New(label.Edits, [][]corpus.Program{slices.Concat(pairs, correct)}, seed)
	if err != nil {
		return nil, err
	}
	plain, err := corpus.New(label.Edits, [][]corpus.Program{correct}, seed)
	return &examples{base, seed, course, plain}, err
}

// draw returns example i. It is safe for concurrent use.
func (e *examples) draw(i int) example.Example {
	random := rand.New(rand.NewPCG(^e.seed, uint64(i))) // a stream apart from the corpora's
	var x example.Example
	switch mistakes, lot := e.course.Real(), random.Float64(); {
	case lot < realShare*min(float64(len(mistakes))/plentyReal, 1):
		x = mistakes[random.IntN(len(mistakes))]
	case lot < 1-anchorShare:
		x = e.course.Draw(i, 0)
	}
	// The catalogue may have grown since the base was trained.
	x.Right = slices.DeleteFunc(slices.Clone(x.Right), func(c example.Choice) bool { return c.Edit >= len(e.base.Schema().Edits) })
	if len(x.Right) > 0 {
		return x
	}
	return e.anchor(e.plain.Draw(i, 0), random)
}

// anchor labels an example with answers drawn from the base model's own probabilities. On average its gradient is
// that of the divergence from the base, so it holds on to what that learned from real mistakes which are not at hand.
func (e *examples) anchor(x example.Example, random *rand.Rand) example.Example {
	reading, edits := e.base.Read(x.Tokens), len(e.base.Schema().Edits)
	choice := sample(reading.Edits(), random)
	x.Right = []example.Choice{{Position: choice / edits, Edit: choice % edits}}
	for i, q := range x.Questions {
		x.Questions[i].Right = sample(reading.Names(q.Position, q.Names), random)
	}
	return x
}

// sample draws an index, given the logarithm of each one's probability.
func sample(logs []float32, random *rand.Rand) (index int) {
	const negligible = -20
	left := random.Float64()
	for i := 0; i < len(logs) && left >= 0; i++ {
		if logs[i] > negligible {
			index, left = i, left-math.Exp(float64(logs[i]))
		}
	}
	return index
}
