package network

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"cmend/internal/device"
	"cmend/internal/model/sequence"
	"cmend/training/example"
)

const (
	// LongestOutput is the most symbols that a sequence example may have, with its End.
	LongestOutput = 64
	// cpuRows is how many tokens a CPU takes at once. More would leave its cache, whereas a GPU wants the whole batch.
	cpuRows = 1 << 13
)

// sequencePack lays examples out for the graph.
type sequencePack struct {
	model   *sequence.Model
	dropout float32
	random  *rand.Rand
	sequence.Layout

	outputs  device.Waves
	examples device.Groups // one row for each, in the order of the outputs
	ends     device.Lists
	spans    []device.Span

	steps                           device.Groups // each row of the outputs by itself
	symbols, pointed, right, guides device.Lists
}

func newSequencePack(d device.Device, m *sequence.Model, batch int, dropout float32, random rand.Source) *sequencePack {
	p, rows := &sequencePack{model: m, dropout: dropout, random: rand.New(random)}, batch*m.Config.Longest
	if device.IsCPU(d) {
		rows = min(rows, max(cpuRows, m.Config.Longest))
	}
	p.Waves.Capacity, p.Inputs.Capacity, p.examples.Capacity = rows, rows, batch
	p.outputs.Capacity, p.steps.Capacity = batch*LongestOutput, batch*LongestOutput
	return p
}

// CheckSequence says why a network of that shape cannot learn from the example, if it cannot.
func CheckSequence(e example.Sequence, c sequence.Config) error {
	if len(e.Output) >= LongestOutput {
		return fmt.Errorf("the output has %d symbols, and may have %d", len(e.Output), LongestOutput-1)
	}
	if len(e.Guides) > 0 && (len(e.Guides) != len(e.Output)+1 || int(slices.Max(e.Guides)) >= e.Tokens.Len()) {
		return fmt.Errorf("the guides %v do not fit %d tokens and %d symbols", e.Guides, e.Tokens.Len(), len(e.Output))
	}
	return c.Check(e.Input, e.Output)
}

// fill takes as many examples as fit, and returns the rest.
func (p *sequencePack) fill(batch []example.Sequence) (rest []example.Sequence, err error) {
	var inputs []sequence.Input
	var lengths []int
	room := p.Inputs.Capacity
	for _, e := range batch[:min(len(batch), p.examples.Capacity)] {
		if err := CheckSequence(e, p.model.Config); err != nil {
			return nil, err
		}
		if room -= e.Tokens.Len(); room < 0 {
			break
		}
		inputs, lengths = append(inputs, e.Input), append(lengths, len(e.Output)+1)
	}
	p.Set(p.model.Config.Inputs, inputs, func(rows []int32) []int32 {
		return slices.DeleteFunc(rows, func(int32) bool { return p.dropout > 0 && p.random.Float32() < p.dropout })
	})
	p.outputs.Set(lengths)
	p.examples.Reset()
	p.examples.Add(len(inputs))
	p.steps.Reset()
	for _, lists := range []*device.Lists{&p.ends, &p.symbols, &p.pointed, &p.right, &p.guides} {
		lists.Reset()
	}
	p.spans = p.spans[:0]
	for _, i := range p.outputs.Order {
		p.ends.Add(p.Last(i))
		p.spans = append(p.spans, p.Span(i))
	}
	for step := range p.outputs.Len() {
		start, end := p.outputs.Span(step)
		for rank, i := range p.outputs.Order[:end-start] {
			p.addStep(batch[i], step, p.spans[rank].Start)
		}
	}
	return batch[len(inputs):], nil
}

// addStep adds a row to the outputs. The example's input starts at that row of the values.
func (p *sequencePack) addStep(e example.Sequence, step int, start int32) {
	before, right := int32(sequence.End), int32(sequence.End)
	if step > 0 {
		before = p.model.Alike(nil, e.Input, step-1, e.Output[step-1])[0]
	}
	if step < len(e.Output) {
		right = e.Output[step]
	}
	row, token := p.model.Config.Fed(before)
	p.steps.Add(1)
	p.symbols.Add(row)
	p.right.Add(p.model.Alike(nil, e.Input, step, right)...)
	if token < 0 {
		p.pointed.Add()
	} else {
		p.pointed.Add(start + token)
	}
	if len(e.Guides) == 0 || e.Guides[step] < 0 {
		p.guides.Add()
	} else {
		p.guides.Add(e.Guides[step])
	}
}
