package device

import (
	"cmp"
	"slices"
)

// Waves lays sequences out step by step, the longest first: group t holds step t of each that has one.
// So the sequences that go on are always the first rows of the group before.
type Waves struct {
	Groups
	Order []int // the sequences, as they lie in a group
	ranks []int
}

// Set lays out sequences of those lengths.
func (w *Waves) Set(lengths []int) {
	w.Reset()
	w.Order, w.ranks = w.Order[:0], slices.Grow(w.ranks[:0], len(lengths))[:len(lengths)]
	for i := range lengths {
		w.Order = append(w.Order, i)
	}
	slices.SortStableFunc(w.Order, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	for rank, i := range w.Order {
		w.ranks[i] = rank
	}
	for n := len(lengths); n > 0; n-- {
		for w.Len() < lengths[w.Order[n-1]] {
			w.Add(n)
		}
	}
}

// Row is the row of a sequence's step.
func (w *Waves) Row(sequence, step int) int32 { return int32(w.Start(step) + w.ranks[sequence]) }

// Trace is a GRU layer at work, with a row for each step of each sequence.
type Trace struct {
	Gates, Recurrent Matrix // [N, 3H]
	Before, States   Matrix // [N, H]
}

// NewTrace makes room for so many steps.
func NewTrace(d Device, rows, width int) Trace {
	return Trace{d.New(rows, 3*width), d.New(rows, 3*width), d.New(rows, width), d.New(rows, width)}
}

// Slice views some rows.
func (t Trace) Slice(start, end int) Trace {
	return Trace{t.Gates.Slice(start, end), t.Recurrent.Slice(start, end), t.Before.Slice(start, end), t.States.Slice(start, end)}
}

// Step computes States from Before, and from the input's part in Gates. recurrent: [H, 3H].
func (t Trace) Step(d Device, recurrent Factor) { d.GRUStep(t, recurrent, t.Before) }

// StepBack turns Gates and Recurrent into their gradients, adds to dBefore, and spends dStates. transposed: [3H, H].
func (t Trace) StepBack(d Device, transposed Factor, dBefore, dStates Matrix) {
	d.GRUCellGrad(t.Gates, t.Recurrent, dBefore, t.Before, dStates)
	transposed.AddProduct(dBefore, t.Recurrent)
}

// Run takes every step of the waves, from a state of zeros.
func (t Trace) Run(d Device, recurrent Factor, waves *Waves) {
	for i := range waves.Len() {
		step := t.Slice(waves.Span(i))
		if i == 0 {
			d.Clear(step.Before)
			step.Step(d, recurrent)
		} else {
			d.GRUStep(step, recurrent, waves.Leading(t.States, i))
		}
	}
}

// Leading views the rows of m that come just before those of group i.
func (w *Waves) Leading(m Matrix, i int) Matrix {
	start, end := w.Span(i)
	return m.Slice(w.Start(i-1), w.Start(i-1)+end-start)
}
