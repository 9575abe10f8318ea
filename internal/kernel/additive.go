package kernel

// Absent is the score of a position past the end of the input.
const Absent = -1e30

// negligible is a weight or a gradient that is not worth passing back.
const negligible = 1e-9

// Attend is additive attention for one query. Position j's score is vector·tanh(query + keys[j]), and context is
// the mean of values by the softmax of the scores, which it leaves in weights. Past T, scores are Absent and weights 0.
// context: [S]; scores, weights: [T] or longer; query, vector: [A]; keys: [T, A]; values: [T, S]; scratch: [T·A].
func Attend(context, scores, weights, query, vector []float32, keys, values Matrix, scratch []float32) {
	hidden := Shape(scratch, keys.Rows, keys.Cols)
	for j := range keys.Rows {
		Combine(hidden.Row(j), 1, keys.Row(j), 1, query)
	}
	Tanh(hidden.Data, hidden.Data)
	for j := range keys.Rows {
		scores[j] = Dot(hidden.Row(j), vector)
	}
	for j := keys.Rows; j < len(scores); j++ {
		scores[j], weights[j] = Absent, 0
	}
	Softmax(weights[:keys.Rows], scores)
	clear(context)
	for j, weight := range weights[:keys.Rows] {
		if weight > negligible {
			Combine(context, 1, context, weight, values.Row(j))
		}
	}
}

// Attended is what one call of Attend read and wrote, or the gradients of the same.
type Attended struct {
	Context, Scores, Query, Vector []float32
	Keys, Values                   Matrix
}

// AddAttendGrad adds to d's Query, Vector, Keys and Values, from its Context and Scores. scratch: [A].
func AddAttendGrad(d, x Attended, weights, scratch []float32) {
	mean, hidden := Dot(x.Context, d.Context), scratch[:x.Keys.Cols]
	for j, weight := range weights[:x.Keys.Rows] {
		dScore := d.Scores[j]
		if weight > negligible {
			dScore += weight * (Dot(x.Values.Row(j), d.Context) - mean)
			Combine(d.Values.Row(j), 1, d.Values.Row(j), weight, d.Context)
		}
		if -negligible < dScore && dScore < negligible {
			continue
		}
		Combine(hidden, 1, x.Keys.Row(j), 1, x.Query)
		Tanh(hidden, hidden)
		Combine(d.Vector, 1, d.Vector, dScore, hidden)
		quadratic(hidden, hidden, x.Vector, -dScore, 0, dScore)
		Add(d.Keys.Row(j), hidden)
		Add(d.Query, hidden)
	}
}
