package kernel

// lstmGates splits a row of 4H values into the input, forget and output gates, and the candidate.
func lstmGates(row []float32) (input, forget, output, candidate []float32) {
	h := len(row) / 4
	return row[:h], row[h : 2*h], row[2*h : 3*h], row[3*h:]
}

// LSTMCell takes one step. It replaces gates, [4H], by their activations, and writes the new state and
// cell, each [H]. before is the previous cell, and may be cell itself.
func LSTMCell(state, cell, gates, before []float32) {
	input, forget, output, candidate := lstmGates(gates)
	Sigmoid(gates[:3*len(cell)], gates)
	Tanh(candidate, candidate)
	Mul(cell, forget, before)
	mulAdd(cell, input, candidate)
	Tanh(state, cell)
	Mul(state, output, state)
}

// LSTMCellGrad replaces the activated gates by the gradient of what they were before, and adds the
// previous cell's gradient to dBefore. It overwrites dCell. scratch: [4H].
func LSTMCellGrad(gates, dBefore, cell, before, dState, dCell, scratch []float32) {
	input, forget, output, candidate := lstmGates(gates)
	dInput, dForget, dOutput, dCandidate := lstmGates(scratch)
	squashed := dInput
	Tanh(squashed, cell)
	Mul(dOutput, dState, squashed)
	TanhGrad(squashed, squashed, dState)
	mulAdd(dCell, output, squashed)

	Mul(dInput, dCell, candidate)
	Mul(dCandidate, dCell, input)
	Mul(dForget, dCell, before)
	mulAdd(dBefore, dCell, forget)
	SigmoidGrad(gates[:3*len(cell)], gates, scratch)
	TanhGrad(candidate, candidate, dCandidate)
}

// poolKeys returns the rows that Pool averages: all before the last, or the last if it is alone.
func poolKeys(path []int32) []int32 { return path[:max(len(path)-1, min(len(path), 1))] }

// Pool is attention without parameters. It averages the earlier states of a sequence, by the softmax of
// their dot products with its last state. path lists the sequence's rows in states; an empty one gives zeros.
// y: [H], states: [N, H]. weights has room for the path, and keeps what PoolGrad needs.
func Pool(y []float32, states Matrix, path []int32, weights []float32) {
	clear(y)
	keys := poolKeys(path)
	if len(keys) == 0 {
		return
	}
	query, weights := states.Row(int(path[len(path)-1])), weights[:len(keys)]
	for i, row := range keys {
		weights[i] = Dot(query, states.Row(int(row)))
	}
	Softmax(weights, weights)
	for i, row := range keys {
		Combine(y, 1, y, weights[i], states.Row(int(row)))
	}
}

// AddPoolGrad adds one sequence's gradient of Pool to dStates.
func AddPoolGrad(dStates, states Matrix, path []int32, weights, y, dY []float32) {
	mean := Dot(y, dY)
	for i, row := range poolKeys(path) {
		last := int(path[len(path)-1])
		key, dKey, dQuery := states.Row(int(row)), dStates.Row(int(row)), dStates.Row(last)
		dScore := weights[i] * (Dot(key, dY) - mean)
		Combine(dKey, 1, dKey, weights[i], dY)
		Combine(dKey, 1, dKey, dScore, states.Row(last))
		Combine(dQuery, 1, dQuery, dScore, key)
	}
}
