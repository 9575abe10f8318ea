package kernel

import "math"

// Adam takes a step of AdamW, in one pass over the weights, where gorgonia's solver makes four copies of them.
// step counts from 1. momentum and variance start as zeros, and belong to these weights.
func Adam(weights, gradient, momentum, variance []float32, step int, rate, decay float32) {
	const beta1, beta2, epsilon = 0.9, 0.99, 1e-8
	// Both averages start at zero, and these factors undo that bias.
	size := rate / float32(1-math.Pow(beta1, float64(step)))
	unbias := 1 / float32(1-math.Pow(beta2, float64(step)))
	for i, g := range gradient {
		// The averages of an embedding that is seldom used would otherwise decay into denormal numbers, which are slow.
		const tiny = 1e-30
		momentum[i] = beta1*momentum[i] + (1-beta1)*g + tiny
		variance[i] = beta2*variance[i] + (1-beta2)*g*g + tiny
		weights[i] -= rate*decay*weights[i] + size*momentum[i]/(float32(math.Sqrt(float64(unbias*variance[i])))+epsilon)
	}
}
