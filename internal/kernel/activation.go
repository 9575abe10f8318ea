package kernel

// These follow the rules of vector.go.

// Sigmoid computes dst = 1/(1 + e^-x).
func Sigmoid(dst, x []float32) { logistic(dst, x, -1, 1, 0) }

// SigmoidGrad is the gradient of Sigmoid, from its output y.
func SigmoidGrad(dX, y, dY []float32) { quadratic(dX, y, dY, -1, 1, 0) }

// Tanh computes dst = tanh x, to within 1e-6.
func Tanh(dst, x []float32) { logistic(dst, x, -2, 2, -1) }

// TanhGrad is the gradient of Tanh, from its output y.
func TanhGrad(dX, y, dY []float32) { quadratic(dX, y, dY, -1, 0, 1) }

// Mul computes dst = x·y, for a finite x.
func Mul(dst, x, y []float32) { quadratic(dst, x, y, 0, 1, 0) }

// logistic computes dst = b/(1 + e^(a·x)) + c.
func logistic(dst, x []float32, a, b, c float32) {
	n := whole(len(dst))
	if n > 0 {
		active.logistic(dst[:n], x[:n], a, b, c)
	}
	logisticGo(dst[n:], x[n:], a, b, c)
}

// quadratic computes dst = (a·x² + b·x + c)·y.
func quadratic(dst, x, y []float32, a, b, c float32) {
	n := whole(len(dst))
	if n > 0 {
		active.quadratic(dst[:n], x[:n], y[:n], a, b, c)
	}
	quadraticGo(dst[n:], x[n:], y[n:], a, b, c)
}
