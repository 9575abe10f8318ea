package ops

import (
	"math/rand/v2"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

// Decoder is a stack of GRU layers that attends to an encoded input. A step's context goes into the next
// step's first layer, so the whole stack is one operator. B is the number of sequences.
type Decoder struct {
	// Gates is the first layer's input, but for the context: [N, 3H]. That layer's Weight, [S, 3H], is for the context.
	Gates  Tensor
	Layers []GRU
	First  []Tensor // each layer's first state: [B, H]

	Query, Vector Tensor // [H, A] and [1, A]
	Keys, Values  Tensor // [T, A] and [T, S]

	Waves   *device.Waves
	Spans   *[]device.Span // the input of each sequence, in the order of the waves
	Longest int            // L, the longest span
	Dropout float32        // between the layers
	Random  *rand.Rand
}

// Decode returns, side by side, each step's top state, context and attention scores: [N, H+S+L].
func (g *Graph) Decode(spec Decoder) Tensor {
	dec := newDecoder(g, spec)
	inputs := []Tensor{spec.Gates, spec.Query, spec.Vector, spec.Keys, spec.Values}
	d := g.device
	copyOf := func(m *matrix) func(dX matrix) { return func(dX matrix) { d.Copy(dX, m.Slice(0, dX.Rows)) } }
	product := func(x, dY *matrix) func(dW matrix) {
		return func(dW matrix) { d.MatMulAdd(dW, x.Slice(0, dec.rows).T(), dY.Slice(0, dec.rows), matrix{}) }
	}
	gradients := []func(dX matrix){
		copyOf(&dec.layers[0].Gates), product(&dec.top().States, &dec.slopes.Queries),
		copyOf(&dec.slopes.Vector), copyOf(&dec.slopes.Keys), copyOf(&dec.slopes.Values),
	}
	for i, weights := range spec.Layers {
		l := &dec.layers[i]
		inputs = append(inputs, weights.Weight, weights.Bias, weights.Recurrent, spec.First[i])
		gradients = append(gradients, product(&l.input, &l.Gates),
			func(dBias matrix) { d.BiasGrad(dBias, l.Gates.Slice(0, dec.rows)) }, product(&l.Before, &l.Recurrent), copyOf(&l.dFirst))
	}
	var backwards []backward
	for _, gradient := range gradients {
		backwards = append(backwards, func(dX matrix, _ []matrix, dY matrix) {
			dec.backward(dY)
			gradient(dX)
		})
	}
	width := spec.Query.rows + spec.Values.cols + spec.Longest
	return g.apply("decode", &spec.Waves.Groups, size{spec.Gates.rows, width}, inputs, dec.forward, backwards...)
}

// decoder is what the forward pass leaves for the backward one.
type decoder struct {
	Decoder
	d        device.Device
	rows     int
	reversed bool // whether the backward pass has run since the forward one

	layers           []decoderLayer
	attended, slopes device.Attended
	weights          matrix // of attention: [N, L]
	query            matrix
	queryFactor      device.Factor
}

type decoderLayer struct {
	device.Trace
	input, dInput, dStates, dFirst matrix
	mask                           mask

	weight, recurrent             matrix
	weightFactor, recurrentFactor device.Factor
}

func newDecoder(g *Graph, spec Decoder) *decoder {
	d, rows, width := g.device, spec.Gates.rows, spec.Query.rows
	dec := &decoder{Decoder: spec, d: d, weights: d.New(rows, spec.Longest), queryFactor: d.NewFactor()}
	for _, a := range []*device.Attended{&dec.attended, &dec.slopes} {
		a.Context, a.Scores, a.Queries = d.New(rows, spec.Values.cols), d.New(rows, spec.Longest), d.New(rows, spec.Query.cols)
	}
	dec.slopes.Vector, dec.slopes.Keys, dec.slopes.Values = d.New(1, spec.Query.cols), d.New(spec.Keys.rows, spec.Keys.cols), d.New(spec.Values.rows, spec.Values.cols)
	for i, weights := range spec.Layers {
		in, rate := weights.Weight.rows, spec.Dropout
		if i == 0 {
			rate = 0
		}
		dec.layers = append(dec.layers, decoderLayer{
			Trace: device.NewTrace(d, rows, width), input: d.New(rows, in), dInput: d.New(spec.First[i].rows, in),
			dStates: d.New(rows, width), dFirst: d.New(spec.First[i].rows, width), mask: g.newMask(size{rows, in}, rate, spec.Random),
			weightFactor: d.NewFactor(), recurrentFactor: d.NewFactor(),
		})
	}
	return dec
}

func (dec *decoder) top() *decoderLayer { return &dec.layers[len(dec.layers)-1] }

// wave views the attention of some rows.
func wave(a device.Attended, start, end int) device.Attended {
	a.Context, a.Scores, a.Queries = a.Context.Slice(start, end), a.Scores.Slice(start, end), a.Queries.Slice(start, end)
	return a
}

// parts views the three parts of the output, or of its gradient.
func (dec *decoder) parts(y matrix) (states, context, scores matrix) {
	h, s := dec.Query.rows, dec.Values.cols
	return y.Columns(0, h), y.Columns(h, s), y.Columns(h+s, dec.Longest)
}

func (dec *decoder) forward(y matrix, x []matrix) {
	d := dec.d
	dec.rows, dec.reversed = y.Rows, false
	dec.query, dec.attended.Vector, dec.attended.Keys, dec.attended.Values = x[1], x[2], x[3], x[4]
	dec.queryFactor.Set(dec.query)
	for i := range dec.layers {
		l, own := &dec.layers[i], x[5+4*i:]
		l.weight, l.recurrent = own[0], own[2]
		l.weightFactor.Set(l.weight)
		l.recurrentFactor.Set(l.recurrent)
		l.mask.draw(y.Rows)
		d.Copy(l.Before.Slice(0, own[3].Rows), own[3])
		d.Copy(l.Gates.Slice(0, y.Rows), kernel.Repeat(own[1].Data, y.Rows))
	}
	gates := dec.layers[0].Gates.Slice(0, y.Rows)
	d.Combine(gates, 1, gates, 1, x[0])
	d.Clear(dec.attended.Queries.Slice(0, y.Rows))
	for t := range dec.Waves.Len() {
		dec.step(t)
	}
	states, context, scores := dec.parts(y)
	all := wave(dec.attended, 0, y.Rows)
	d.Copy(states, dec.top().States.Slice(0, y.Rows))
	d.Copy(context, all.Context)
	d.Copy(scores, all.Scores)
}

func (dec *decoder) step(t int) {
	d := dec.d
	start, end := dec.Waves.Span(t)
	for i := range dec.layers {
		l := &dec.layers[i]
		trace, input := l.Slice(start, end), l.input.Slice(start, end)
		switch {
		case i > 0:
			d.Mask(input, dec.layers[i-1].States.Slice(start, end), l.mask.sequence, l.mask.starts[start:end])
		case t > 0:
			d.Copy(input, dec.Waves.Leading(dec.attended.Context, t))
		default:
			d.Clear(input)
		}
		before := trace.Before
		if t > 0 {
			before = dec.Waves.Leading(l.States, t)
		}
		l.weightFactor.AddProduct(trace.Gates, input)
		d.GRUStep(trace, l.recurrentFactor, before)
	}
	attended := wave(dec.attended, start, end)
	dec.queryFactor.AddProduct(attended.Queries, dec.top().States.Slice(start, end))
	d.Attend(attended, dec.weights.Slice(start, end), (*dec.Spans)[:end-start])
}

// backward is needed by every input's gradient, and runs for the first to ask.
func (dec *decoder) backward(dY matrix) {
	if dec.reversed {
		return
	}
	dec.reversed = true
	d, slopes := dec.d, wave(dec.slopes, 0, dY.Rows)
	dec.queryFactor.Set(dec.query.T())
	for i := range dec.layers {
		l := &dec.layers[i]
		l.weightFactor.Set(l.weight.T())
		l.recurrentFactor.Set(l.recurrent.T())
		d.Clear(l.dStates.Slice(0, dY.Rows))
		d.Clear(l.dFirst)
	}
	inputRows := dec.attended.Keys.Rows
	for _, m := range []matrix{slopes.Queries, slopes.Vector, slopes.Keys.Slice(0, inputRows), slopes.Values.Slice(0, inputRows)} {
		d.Clear(m)
	}
	dStates, dContext, dScores := dec.parts(dY)
	d.Copy(dec.top().dStates.Slice(0, dY.Rows), dStates)
	d.Copy(slopes.Context, dContext)
	d.Copy(slopes.Scores, dScores)
	for t := dec.Waves.Len() - 1; t >= 0; t-- {
		dec.stepBack(t)
	}
}

func (dec *decoder) stepBack(t int) {
	d := dec.d
	start, end := dec.Waves.Span(t)
	slopes := wave(dec.slopes, start, end)
	d.AddAttendGrad(slopes, wave(dec.attended, start, end), dec.weights.Slice(start, end), (*dec.Spans)[:end-start])
	dec.queryFactor.AddProduct(dec.top().dStates.Slice(start, end), slopes.Queries)
	for i := len(dec.layers) - 1; i >= 0; i-- {
		l := &dec.layers[i]
		trace, dBefore := l.Slice(start, end), l.dFirst.Slice(0, end-start)
		if t > 0 {
			dBefore = dec.Waves.Leading(l.dStates, t)
		}
		trace.StepBack(d, l.recurrentFactor, dBefore, l.dStates.Slice(start, end))
		switch {
		case i > 0:
			dInput, below := l.dInput.Slice(0, end-start), dec.layers[i-1].dStates.Slice(start, end)
			d.Clear(dInput)
			l.weightFactor.AddProduct(dInput, trace.Gates)
			d.Mask(dInput, dInput, l.mask.sequence, l.mask.starts[start:end])
			d.Combine(below, 1, below, 1, dInput)
		case t > 0:
			l.weightFactor.AddProduct(dec.Waves.Leading(dec.slopes.Context, t), trace.Gates)
		}
	}
}
