package device

import (
	"slices"
	"sync"

	"cmend/internal/kernel"
)

var scratches = sync.Pool{New: func() any { return new([]float32) }}

func (CPU) GRUStep(t Trace, recurrent Factor, before Matrix) {
	copy(t.Before.Data, before.Data)
	clear(t.Recurrent.Data)
	recurrent.AddProduct(t.Recurrent, t.Before)
	for i := range t.States.Rows {
		kernel.GRUCell(t.States.Row(i), t.Gates.Row(i), t.Recurrent.Row(i), t.Before.Row(i))
	}
}

func (CPU) GRUCellGrad(gates, recurrent, dBefore, before, dStates Matrix) {
	for i := range dStates.Rows {
		kernel.GRUCellGrad(gates.Row(i), recurrent.Row(i), dBefore.Row(i), before.Row(i), dStates.Row(i))
	}
}

func (CPU) Attend(a Attended, weights Matrix, spans []Span) {
	scratch := scratches.Get().(*[]float32)
	defer scratches.Put(scratch)
	for i, span := range spans {
		x := a.query(i, span)
		*scratch = slices.Grow((*scratch)[:0], len(x.Keys.Data))
		kernel.Attend(x.Context, x.Scores, weights.Row(i), x.Query, x.Vector, x.Keys, x.Values, *scratch)
	}
}

func (CPU) AddAttendGrad(d, a Attended, weights Matrix, spans []Span) {
	scratch := make([]float32, a.Keys.Cols)
	for i, span := range spans {
		kernel.AddAttendGrad(d.query(i, span), a.query(i, span), weights.Row(i), scratch)
	}
}

// query views what belongs to query i.
func (a *Attended) query(i int, span Span) kernel.Attended {
	start, end := int(span.Start), int(span.End)
	return kernel.Attended{
		Context: a.Context.Row(i), Scores: a.Scores.Row(i), Query: a.Queries.Row(i), Vector: a.Vector.Data,
		Keys: a.Keys.Slice(start, end), Values: a.Values.Slice(start, end),
	}
}
