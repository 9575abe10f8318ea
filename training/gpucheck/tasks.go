package gpucheck

import (
	"math/rand/v2"

	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/training/example"
	"cmend/training/network"
)

// The check makes up its examples, so that it needs no files.

// editTask asks for the edit of a marked token's kind at that token, and for the name of the same kind.
type editTask struct {
	config        model.Config
	kinds, tokens int
}

func (t editTask) schema() model.Schema {
	kind := model.Feature{Name: "kind", Values: t.kinds}
	return model.Schema{Token: []model.Feature{kind, {Name: "mark", Values: 2}}, Name: []model.Feature{kind}, Edits: make([]model.Edit, t.kinds)}
}

func (t editTask) network() (*model.Model, error) {
	m, err := model.New(t.config, t.schema())
	if err == nil {
		network.Initialize(m, 1)
	}
	return m, err
}

func (t editTask) draw(i int) example.Example {
	rng := rand.New(rand.NewPCG(uint64(i), 1))
	tokens := model.Rows{Width: 2}
	for range t.tokens/2 + rng.IntN(t.tokens/2+1) {
		tokens.Values = append(tokens.Values, uint8(rng.IntN(t.kinds)), 0)
	}
	place := rng.IntN(tokens.Len())
	tokens.Row(place)[1] = 1
	kind := int(tokens.Row(place)[0])
	names := model.Rows{Width: 1, Values: []uint8{uint8(rng.IntN(t.kinds)), uint8(kind), uint8(rng.IntN(t.kinds))}}
	return example.Example{
		Tokens: tokens, Right: []example.Choice{{Position: place, Edit: kind}},
		Questions: []example.Question{{Position: place, Names: names, Right: 1}},
	}
}

// sequenceTask asks for the last tokens of the input, backwards. A network that points answers by pointing at them.
type sequenceTask struct {
	size    sequence.Size
	points  bool // and is bidirectional, as the line rewriter is
	symbols int
	tokens  [2]int // the least and the most
	output  int    // the most; no more than the least tokens
}

func (t sequenceTask) network() (*sequence.Model, error) {
	config := sequence.Config{
		Inputs: []model.Feature{{Name: "symbol", Values: t.symbols}}, Outputs: make([]string, t.symbols), Longest: t.tokens[1], Size: t.size,
	}
	if t.points {
		config.Bidirectional, config.Places = true, 1
	}
	m, err := sequence.New(config)
	if err == nil {
		network.InitializeSequence(m, 1)
	}
	return m, err
}

func (t sequenceTask) draw(i int) (e example.Sequence) {
	rng := rand.New(rand.NewPCG(uint64(i), 2))
	n, first := t.tokens[0]+rng.IntN(t.tokens[1]-t.tokens[0]+1), map[uint8]int32{}
	e.Tokens = model.Rows{Width: 1}
	for j := range int32(n) {
		symbol := uint8(1 + rng.IntN(t.symbols-1))
		if _, seen := first[symbol]; !seen {
			first[symbol] = j
		}
		e.Tokens.Values, e.Twins = append(e.Tokens.Values, symbol), append(e.Twins, first[symbol])
	}
	for j := range t.output - n%(t.output/2+1) {
		symbol := int32(e.Tokens.Values[n-1-j])
		if t.points {
			symbol = int32(t.symbols + n - 1 - j)
		}
		e.Output = append(e.Output, symbol)
	}
	return e
}

// some returns n examples that training does not draw.
func some[E any](n int, draw func(i int) E) []E {
	examples := make([]E, n)
	for i := range examples {
		examples[i] = draw(-1 - i)
	}
	return examples
}

// The small tasks fit the CPU's pack, so that both devices drop the same values.
var (
	smallEdit     = editTask{config: model.Config{Width: 16, Layers: 1, Heads: 2, FeedForward: 24}, kinds: 4, tokens: 8}
	smallSequence = sequenceTask{size: sequence.Size{Layers: 2, Width: 18, Embedding: 8, Attention: 10}, points: true, symbols: 6, tokens: [2]int{3, 7}, output: 3}
)

const smallBatch = 8

func (p Plan) edit() editTask { return editTask{config: p.Edit, kinds: 200, tokens: 64} }

func (p Plan) sequence() sequenceTask {
	return sequenceTask{size: p.Sequence, symbols: 130, tokens: p.Tokens, output: min(24, p.Tokens[0])}
}
