package sequence

import (
	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
)

type matrix = kernel.Matrix

// Runner is a model on a device. It is safe for concurrent use. training/network builds the same network.
type Runner struct {
	*Model
	memory  device.Scope
	weights map[*model.Parameter]matrix
	factors map[*model.Parameter]device.Factor
}

// On puts the model's weights, as they are now, on a device.
func (m *Model) On(d device.Device) *Runner {
	r := &Runner{Model: m, memory: device.Scope{Device: d}, weights: map[*model.Parameter]matrix{}, factors: map[*model.Parameter]device.Factor{}}
	for _, p := range m.Parameters {
		r.weights[p] = r.memory.Share(p.Matrix)
		if p.Role == model.Hidden || p == m.Output.Weight {
			r.factors[p] = d.NewFactor()
			r.factors[p].Set(r.weights[p])
		}
	}
	return r
}

// Close frees the weights on the device.
func (r *Runner) Close() { r.memory.Close() }

// pass is one call of Decode.
type pass struct {
	*Runner
	d      *device.Scope
	layout Layout

	keys, values matrix   // in the order of the inputs
	last         []matrix // for each layer, the state after each input
}

func (p *pass) linear(y matrix, l model.Linear, x matrix) {
	p.d.Copy(y, kernel.Repeat(p.weights[l.Bias].Data, y.Rows))
	p.factors[l.Weight].AddProduct(y, x)
}

func (p *pass) gather(table matrix, lists *device.Lists) matrix {
	y := p.d.New(lists.Len(), table.Cols)
	p.d.Gather(y, table, lists)
	return y
}

func (p *pass) join(y, left, right matrix) matrix {
	p.d.Copy(y.Columns(0, left.Cols), left)
	p.d.Copy(y.Columns(left.Cols, right.Cols), right)
	return y
}

func (p *pass) encode(inputs []Input) {
	c, l := p.Config, &p.layout
	l.Set(c.Inputs, inputs, nil)
	var ends device.Lists
	for i := range inputs {
		ends.Add(l.Last(i))
	}
	x := p.gather(p.weights[p.Tokens], &l.Features)
	trace := device.NewTrace(p.d, x.Rows, c.Width)
	run := func(layer GRU, x matrix) {
		p.linear(trace.Gates, layer.Linear, x)
		trace.Run(p.d, p.factors[layer.Recurrent], &l.Waves)
	}
	for i, layer := range p.Forward {
		var backward matrix
		if c.Bidirectional {
			run(p.Backward[i], p.gather(x, &l.Mirror))
			backward = p.gather(trace.States, &l.Mirror)
		}
		run(layer, x)
		p.last = append(p.last, p.gather(trace.States, &ends))
		if x = trace.States; c.Bidirectional {
			x = p.join(p.d.New(x.Rows, c.StateWidth()), x, backward)
		}
	}
	p.values, p.keys = p.gather(x, &l.Ordered), p.d.New(x.Rows, c.Attention)
	p.linear(p.keys, p.Keys, p.values)
}

// decoder has a row for each output that is being written.
type decoder struct {
	*pass
	layers                   []device.Trace
	attended                 device.Attended
	attention                matrix
	symbol, pointed, context matrix
	fed, top, scores         matrix
}

func (p *pass) newDecoder(rows, longest int) *decoder {
	c, d, s := p.Config, p.d, p.Config.StateWidth()
	dec := &decoder{
		pass: p, attention: d.New(rows, longest),
		attended: device.Attended{
			Context: d.New(rows, s), Scores: d.New(rows, longest), Queries: d.New(rows, c.Attention),
			Vector: p.weights[p.Vector], Keys: p.keys, Values: p.values,
		},
		symbol: d.New(rows, c.Embedding), pointed: d.New(rows, s), context: d.New(rows, s),
		fed: d.New(rows, c.Embedding+s), top: d.New(rows, c.Width+s), scores: d.New(rows, len(c.Outputs)),
	}
	for _, last := range p.last {
		trace := device.NewTrace(d, rows, c.Width)
		d.Copy(trace.States.Slice(0, last.Rows), last)
		dec.layers = append(dec.layers, trace)
	}
	return dec
}

// step advances each hypothesis, and returns on the host its scores of the symbols and of the input's tokens.
func (dec *decoder) step(live []hypothesis) (symbols, tokens matrix) {
	d, n := dec.d, len(live)
	var parents, rows, pointers device.Lists
	spans := make([]device.Span, n)
	for i, h := range live {
		spans[i] = dec.layout.Span(h.job)
		row, token := dec.Config.Fed(h.last())
		parents.Add(h.row)
		rows.Add(row)
		if token < 0 {
			pointers.Add()
		} else {
			pointers.Add(spans[i].Start + token)
		}
	}
	x, fed := dec.context.Slice(0, n), dec.symbol.Slice(0, n)
	d.Gather(x, dec.attended.Context, &parents)
	d.Gather(fed, dec.weights[dec.Symbols], &rows)
	if dec.Config.Places > 0 {
		d.Gather(dec.pointed.Slice(0, n), dec.values, &pointers)
		fed = dec.join(dec.fed.Slice(0, n), fed, dec.pointed.Slice(0, n))
	}
	for i, layer := range dec.Decoder {
		trace := dec.layers[i].Slice(0, n)
		d.Gather(trace.Before, dec.layers[i].States, &parents)
		dec.linear(trace.Gates, layer.Linear, x)
		if i == 0 {
			dec.linear(trace.Recurrent, dec.Feed, fed) // which Step has no use for yet
			d.Combine(trace.Gates, 1, trace.Gates, 1, trace.Recurrent)
		}
		trace.Step(d, dec.factors[layer.Recurrent])
		x = trace.States
	}
	a := dec.attended
	a.Context, a.Scores, a.Queries = a.Context.Slice(0, n), a.Scores.Slice(0, n), a.Queries.Slice(0, n)
	d.Clear(a.Queries)
	dec.factors[dec.Query].AddProduct(a.Queries, x)
	d.Attend(a, dec.attention.Slice(0, n), spans)
	dec.linear(dec.scores.Slice(0, n), dec.Output, dec.join(dec.top.Slice(0, n), x, a.Context))
	return device.Fetch(d, dec.scores.Slice(0, n)), device.Fetch(d, a.Scores)
}
