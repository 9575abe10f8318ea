package sequence

import (
	"fmt"

	"cmend/internal/device"
	"cmend/internal/model"
)

// Input is what a network reads.
type Input struct {
	Tokens model.Rows
	// Twins is for a network that points. For each token it has the first one with the same text.
	Twins []int32
}

// Check says why the network cannot read the input or write the outputs, if it cannot.
func (c Config) Check(input Input, outputs ...[]int32) error {
	n, symbols := input.Tokens.Len(), len(c.Outputs)
	if n < 1 || n > c.Longest {
		return fmt.Errorf("the input has %d tokens, and must have from 1 to %d", n, c.Longest)
	}
	if c.Places > 0 {
		if symbols += n; len(input.Twins) != n {
			return fmt.Errorf("the input has %d tokens and %d twins", n, len(input.Twins))
		}
	}
	for _, output := range outputs {
		for _, symbol := range output {
			if symbol <= End || int(symbol) >= symbols {
				return fmt.Errorf("an output has the symbol %d, and must have only those from 1 to %d", symbol, symbols-1)
			}
		}
	}
	return nil
}

// Fed returns what the decoder reads after a symbol: a row of Model.Symbols, and the token pointed at or else -1.
func (c Config) Fed(symbol int32) (row, token int32) {
	outputs := int32(len(c.Outputs))
	return min(symbol, outputs), max(symbol-outputs, -1)
}

// Layout says where the tokens of a batch lie. The encoder takes them in waves, and attention input by input.
type Layout struct {
	Waves  device.Waves
	Inputs device.Groups // one group for each input

	Features device.Lists // for each row of the waves, its rows of Model.Tokens
	Mirror   device.Lists // for each row of the waves, that of the token as far from the input's other end
	Ordered  device.Lists // for each row of Inputs, its row of the waves
}

// Set lays out the inputs. keep may leave out some of a token's embeddings, or be nil.
func (l *Layout) Set(features []model.Feature, inputs []Input, keep func(rows []int32) []int32) {
	l.Inputs.Reset()
	l.Features.Reset()
	l.Mirror.Reset()
	l.Ordered.Reset()
	lengths := make([]int, len(inputs))
	for i, input := range inputs {
		lengths[i] = input.Tokens.Len()
		l.Inputs.Add(lengths[i])
	}
	l.Waves.Set(lengths)
	var rows []int32
	for step := range l.Waves.Len() {
		start, end := l.Waves.Span(step)
		for _, i := range l.Waves.Order[:end-start] {
			if rows = model.EmbeddingRows(rows[:0], features, inputs[i].Tokens.Row(step)); keep != nil {
				rows = keep(rows)
			}
			l.Features.Add(rows...)
			l.Mirror.Add(l.Waves.Row(i, lengths[i]-1-step))
		}
	}
	for i, length := range lengths {
		for step := range length {
			l.Ordered.Add(l.Waves.Row(i, step))
		}
	}
}

// Span is the rows of Inputs that input i has.
func (l *Layout) Span(i int) device.Span {
	start, end := l.Inputs.Span(i)
	return device.Span{Start: int32(start), End: int32(end)}
}

// Last is the row of the waves that has the last token of input i.
func (l *Layout) Last(i int) int32 { return l.Ordered.At(int(l.Span(i).End) - 1)[0] }
