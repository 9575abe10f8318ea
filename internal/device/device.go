// Package device is the operators that models run and train on, for whole batches, and the CPU as one device
// that has them. internal/cuda is the other.
package device

import (
	"slices"
	"unsafe"

	"cmend/internal/kernel"
)

// Matrix lies in a device's memory unless it is called host. Its views work on any device, but only the
// CPU's Data can be read or written directly.
type Matrix = kernel.Matrix

// Device computes on matrices that stay in its memory. It is safe for concurrent use on different matrices.
// Matrices are dense unless a comment says otherwise, and may have no rows.
type Device interface {
	Memory
	Arithmetic
	Layers
	Transformer
	Recurrence
	Updates
	// Name says which device it is, for people.
	Name() string
	// Err returns the first failure, such as a lack of memory. After it, operators do nothing.
	Err() error
}

// Memory makes and moves matrices.
type Memory interface {
	// New returns a matrix of zeros.
	New(rows, cols int) Matrix
	// Share returns a matrix with host's values: on the CPU host itself, and otherwise a copy.
	Share(host Matrix) Matrix
	// Free takes back what New or Share returned.
	Free(m Matrix)
	Upload(dst, host Matrix)
	// Download waits for the operators before it.
	Download(host, src Matrix)
	Clear(m Matrix)
	// Copy takes views of columns too, and src may come from kernel.Repeat.
	Copy(dst, src Matrix)
}

// Arithmetic is products and sums.
type Arithmetic interface {
	// Combine computes dst = a·x + b·y. dst may be x or y.
	Combine(dst Matrix, a float32, x Matrix, b float32, y Matrix)
	// ScaleBy computes dst = factor·x. factor: [1, 1].
	ScaleBy(dst, factor, x Matrix)
	// MatMulAdd computes c = a·b + d. A factor may be a transposed view, and d is c or the zero Matrix.
	MatMulAdd(c, a, b, d Matrix)
	// NewFactor returns room for a right-hand factor that is used many times.
	NewFactor() Factor
}

// Factor is the right-hand side of many products.
type Factor interface {
	// Set takes b, which may be a transposed view, and must not change until the next Set.
	Set(b Matrix)
	// AddProduct computes c += a·b.
	AddProduct(c, a Matrix)
}

// Layers is the layers that keep no state from row to row. internal/kernel defines each.
type Layers interface {
	// Linear computes y = x·w + bias + residual. bias: [1, Out]. The residual may be y or the zero Matrix.
	Linear(y, x, w, bias, residual Matrix)
	// BiasGrad sums the rows of dY.
	BiasGrad(dBias, dY Matrix)
	// Gather makes row i of y the sum of the table's rows that list i names.
	Gather(y, table Matrix, lists *Lists)
	// Scatter adds row i of dY to each row of dTable that list i names.
	Scatter(dTable, dY Matrix, lists *Lists)
	// Mask multiplies row i of x by the values of sequence from starts[i] on. Those are not negative. y may be x.
	Mask(y, x, sequence Matrix, starts []int32)
	// ChoiceLoss takes one softmax over all the scores of each group, sums -log of the total probability of the
	// group's right choices into loss, [1, 1], and writes its gradient to slopes. List i of right holds distinct
	// indices into group i's scores, counted row by row. A group whose list is empty adds nothing.
	ChoiceLoss(loss, slopes, scores Matrix, groups *Groups, right *Lists)
}

// Transformer is the edit model's own layers. internal/kernel defines each, for one of the windows.
type Transformer interface {
	Norm(y, x Matrix)
	NormGrad(dX, x, dY Matrix)
	SquaredReLU(y, x Matrix)
	SquaredReLUGrad(dX, x, dY Matrix)
	Convolve(y, x, taps Matrix, windows *Groups)
	ConvolveGrad(dX, taps, dY Matrix, windows *Groups)
	// TapsGrad sums kernel.AddTapsGrad over the windows.
	TapsGrad(dTaps, x, dY Matrix, windows *Groups)
	Shift(y, x Matrix, windows *Groups)
	ShiftGrad(dX, dY Matrix, windows *Groups)
	NewSelfAttention(heads int) SelfAttention
}

// SelfAttention is one layer of kernel.Attention.
type SelfAttention interface {
	Forward(y, qkv Matrix, windows *Groups)
	// Backward is the gradient of the last Forward.
	Backward(dQKV, qkv, dY Matrix, windows *Groups)
}

// Recurrence is one step of N sequences at once.
type Recurrence interface {
	// GRUStep copies before, which may be t.Before, to t.Before, makes t.Recurrent its product with recurrent,
	// and applies kernel.GRUCell to each row. It is one operator because a GPU's time here goes into starting them.
	GRUStep(t Trace, recurrent Factor, before Matrix)
	// GRUCellGrad is that of internal/kernel, for each row.
	GRUCellGrad(gates, recurrent, dBefore, before, dStates Matrix)
	// Attend is kernel.Attend for each query. It writes a's Context and Scores, and weights, [N, L].
	Attend(a Attended, weights Matrix, spans []Span)
	// AddAttendGrad is kernel.AddAttendGrad for each query. No two spans overlap.
	AddAttendGrad(d, a Attended, weights Matrix, spans []Span)
}

// Attended is what additive attention reads and writes, or the gradients of the same.
type Attended struct {
	Context Matrix // [N, S]
	Scores  Matrix // [N, L], where L is at least the longest span
	Queries Matrix // [N, A]
	Vector  Matrix // [1, A]
	Keys    Matrix // [T, A]
	Values  Matrix // [T, S]
}

// Span is the keys and values that one query attends to. It is not empty.
type Span struct{ Start, End int32 }

// Updates is what the solver needs besides Arithmetic.
type Updates interface {
	// Adam is kernel.Adam.
	Adam(weights, gradient, momentum, variance Matrix, step int, rate, decay float32)
	// Clip brings each value to within limit of zero.
	Clip(m Matrix, limit float32)
	// Normalize divides m by the root of the sum of its squares, plus 1e-12.
	Normalize(m Matrix)
}

// Fetch returns a copy of m in the host's memory.
func Fetch(d Device, m Matrix) Matrix {
	host := kernel.NewMatrix(m.Rows, m.Cols)
	d.Download(host, m)
	return host
}

// IsCPU says whether d is the CPU, or a scope of it.
func IsCPU(d Device) bool {
	if scope, ok := d.(*Scope); ok {
		return IsCPU(scope.Device)
	}
	return d == CPU{}
}

// Scope is a device that remembers the matrices made through it, so that they can be freed together.
// It is not safe for concurrent use.
type Scope struct {
	Device
	made []Matrix
}

// New returns a matrix of zeros that lasts until Close.
func (s *Scope) New(rows, cols int) Matrix { return s.keep(s.Device.New(rows, cols)) }

// Share returns a matrix with host's values that lasts until Close.
func (s *Scope) Share(host Matrix) Matrix { return s.keep(s.Device.Share(host)) }

func (s *Scope) keep(m Matrix) Matrix {
	s.made = append(s.made, m)
	return m
}

// Free frees a matrix early, as a scope within this one does.
func (s *Scope) Free(m Matrix) {
	s.made = slices.DeleteFunc(s.made, func(made Matrix) bool { return unsafe.SliceData(made.Data) == unsafe.SliceData(m.Data) })
	s.Device.Free(m)
}

// Close frees the matrices.
func (s *Scope) Close() {
	for _, m := range s.made {
		s.Device.Free(m)
	}
	s.made = nil
}
