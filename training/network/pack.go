package network

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/ops"
)

// What one run of the graph has room for, which also limits one example. It hardly affects the CPU's speed.
const (
	packTokens = 768
	packNames  = 1024
	// gpuPacks is how many times as much a GPU takes, whose time goes into starting operators.
	gpuPacks = 8
)

// pack holds the graph's input: as many examples as fit, end to end.
type pack struct {
	windows    ops.Groups
	tokens     ops.Lists // for each token, its embeddings
	rightEdits ops.Lists // for each window

	questions  ops.Groups
	names      ops.Lists // for each name, its embeddings
	places     ops.Lists // for each name, the token that its question is about
	rightNames ops.Lists // for each question

	schema    model.Schema
	random    *rand.PCG
	threshold uint64 // a feature is dropped if 32 random bits are below this
	list      []int32
}

func newPack(schema model.Schema, featureDropout float32, random *rand.PCG) *pack {
	return &pack{
		windows: ops.Groups{Capacity: packTokens}, questions: ops.Groups{Capacity: packNames},
		schema: schema, random: random, threshold: uint64(float64(featureDropout) * (1 << 32)),
	}
}

// fill replaces the contents with the first examples, and returns those that did not fit.
func (p *pack) fill(examples []example.Example) ([]example.Example, error) {
	p.windows.Reset()
	p.questions.Reset()
	for _, lists := range []*ops.Lists{&p.tokens, &p.rightEdits, &p.names, &p.places, &p.rightNames} {
		lists.Reset()
	}
	for i, e := range examples {
		if err := Check(e, p.schema); err != nil {
			return nil, err
		}
		if !p.windows.Fits(e.Tokens.Len()) || !p.questions.Fits(countNames(e)) {
			return examples[i:], nil
		}
		p.add(e)
	}
	return nil, nil
}

func (p *pack) add(e example.Example) {
	start := p.windows.Add(e.Tokens.Len())
	p.embed(&p.tokens, p.schema.Token, e.Tokens)

	p.list = p.list[:0]
	for _, c := range e.Right {
		p.list = append(p.list, int32(c.Position*len(p.schema.Edits)+c.Edit))
	}
	slices.Sort(p.list)
	p.rightEdits.Add(slices.Compact(p.list)...)

	for _, q := range e.Questions {
		p.questions.Add(q.Names.Len())
		p.embed(&p.names, p.schema.Name, q.Names)
		for range q.Names.Len() {
			p.places.Add(int32(start + q.Position))
		}
		p.rightNames.Add(int32(q.Right))
	}
}

func (p *pack) embed(lists *ops.Lists, features []model.Feature, rows model.Rows) {
	for i := range rows.Len() {
		p.list = model.EmbeddingRows(p.list[:0], features, rows.Row(i))
		if p.threshold > 0 {
			p.list = slices.DeleteFunc(p.list, func(int32) bool { return p.random.Uint64()>>32 < p.threshold })
		}
		lists.Add(p.list...)
	}
}

func countNames(e example.Example) (n int) {
	for _, q := range e.Questions {
		n += q.Names.Len()
	}
	return n
}

// Check says why the network cannot learn from an example, or returns nil.
func Check(e example.Example, schema model.Schema) error {
	tokens := e.Tokens.Len()
	if tokens == 0 {
		return errors.New("the window is empty")
	}
	if names := countNames(e); tokens > packTokens || names > packNames {
		return fmt.Errorf("%d tokens and %d names are too many; the limits are %d and %d", tokens, names, packTokens, packNames)
	}
	for _, c := range e.Right {
		if c.Position < 0 || c.Position >= tokens || c.Edit < 0 || c.Edit >= len(schema.Edits) {
			return fmt.Errorf("edit %d at token %d is right, but there are %d edits and %d tokens",
				c.Edit, c.Position, len(schema.Edits), tokens)
		}
	}
	for _, q := range e.Questions {
		if q.Position < 0 || q.Position >= tokens || q.Right < 0 || q.Right >= q.Names.Len() {
			return fmt.Errorf("name %d at token %d is right, but there are %d names and %d tokens",
				q.Right, q.Position, q.Names.Len(), tokens)
		}
	}
	return nil
}
