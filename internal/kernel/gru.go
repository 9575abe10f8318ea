package kernel

import "slices"

// MaxGRUWidth is the widest state of a GRU.
const MaxGRUWidth = 1 << 12

// tinies keeps a gradient that fades over hundreds of steps from reaching denormal numbers, which are slow.
var tinies = slices.Repeat([]float32{1e-20}, MaxGRUWidth)

// gruGates splits a row of 3H values into the reset gate, the update gate and the candidate.
func gruGates(row []float32) (reset, update, candidate []float32) {
	h := len(row) / 3
	return row[:h], row[h : 2*h], row[2*h:]
}

// GRUCell takes one step. gates, [3H], holds the input's part and is replaced by the activations. recurrent, [3H],
// is the part of before, the previous state. The reset gate acts on that product, so that a step needs only one.
func GRUCell(state, gates, recurrent, before []float32) {
	h := len(state)
	reset, update, candidate := gruGates(gates)
	Add(gates[:2*h], recurrent)
	Sigmoid(gates[:2*h], gates)
	mulAdd(candidate, reset, recurrent[2*h:])
	Tanh(candidate, candidate)
	quadratic(state, update, candidate, 0, -1, 1)
	mulAdd(state, update, before)
}

// GRUCellGrad replaces gates and recurrent by their gradients, and adds to dBefore what does not pass through
// recurrent. It overwrites dState.
func GRUCellGrad(gates, recurrent, dBefore, before, dState []float32) {
	h := len(dState)
	reset, update, candidate := gruGates(gates)
	dReset, dUpdate, recalled := gruGates(recurrent)
	Add(dState, tinies)
	Combine(dUpdate, 1, before, -1, candidate)
	Mul(dUpdate, dUpdate, dState)
	mulAdd(dBefore, dState, update)
	quadratic(dState, update, dState, 0, -1, 1)
	TanhGrad(candidate, candidate, dState)
	Mul(dReset, candidate, recalled)
	Mul(recalled, candidate, reset)
	SigmoidGrad(gates[:2*h], gates, recurrent)
	copy(recurrent, gates[:2*h])
}
