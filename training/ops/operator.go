package ops

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"cmend/internal/kernel"
)

// forward fills y from the inputs x.
type forward func(y kernel.Matrix, x []kernel.Matrix)

// backward fills the gradient of one input, from all the inputs x and the gradient of the output.
// It runs after forward, and may use what that has left behind.
type backward func(dX kernel.Matrix, x []kernel.Matrix, dY kernel.Matrix)

// operator is a gorgonia.Op on float32 matrices. It owns its output, and reuses it in every run.
type operator struct {
	graph   *Graph
	name    string // unique in the graph, because gorgonia merges operators that look alike
	inputs  []Tensor
	forward forward
	// backward has an entry for each input. Nil is for an input that is simply added to the output.
	backward []backward

	groups *Groups // of the output
	output *tensor.Dense
	views  []kernel.Matrix
	// withheld marks the inputs whose gradient another operator is going to add to, and hand to gorgonia.
	withheld []bool
}

var _ gorgonia.SDOp = (*operator)(nil)

var matrixType = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}

func (o *operator) Arity() int            { return len(o.inputs) }
func (o *operator) ReturnsPtr() bool      { return false }
func (o *operator) CallsExtern() bool     { return false }
func (o *operator) OverwritesInput() int  { return -1 }
func (o *operator) String() string        { return o.name }
func (o *operator) WriteHash(h hash.Hash) { fmt.Fprint(h, o.name) }

func (o *operator) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o *operator) Type() hm.Type {
	types := make([]hm.Type, len(o.inputs)+1)
	for i := range types {
		types[i] = matrixType
	}
	return hm.NewFnType(types...)
}

func (o *operator) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return o.output.Shape().Clone(), nil
}

func (o *operator) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	o.views = o.views[:0]
	for i, value := range values {
		o.views = append(o.views, view(value, o.inputs[i].groups))
	}
	o.forward(view(o.output, o.groups), o.views)
	return o.output, nil
}

func (o *operator) DiffWRT(inputs int) []bool {
	all := make([]bool, inputs)
	for i := range all {
		all[i] = o.withheld == nil || !o.withheld[i]
	}
	return all
}

// SymDiff adds an operator for the gradient of each input.
func (o *operator) SymDiff(_ gorgonia.Nodes, _, dY *gorgonia.Node) (gorgonia.Nodes, error) {
	n := len(o.inputs)
	operands := append(slices.Clone(o.inputs), Tensor{node: dY, groups: o.groups, size: sizeOf(o.output)})
	gradients := make(gorgonia.Nodes, n)
	o.withheld = make([]bool, n)
	for i, input := range o.inputs {
		gradients[i] = dY
		if back := o.backward[i]; back != nil {
			compute := func(dX kernel.Matrix, x []kernel.Matrix) { back(dX, x[:n], x[n]) }
			gradients[i] = o.graph.apply("d("+o.name+")", input.groups, input.size, operands, compute).node
		}
		var whole bool
		gradients[i], whole = o.graph.addGradient(input, gradients[i])
		o.withheld[i] = !whole
	}
	return gradients, o.graph.err
}

// size is the shape that a tensor has room for.
type size struct{ rows, cols int }

func sizeOf(value gorgonia.Value) size { return size{value.Shape()[0], value.Shape()[1]} }

// view returns the rows of value that are in use. Without groups, that is all of them.
func view(value gorgonia.Value, groups *Groups) kernel.Matrix {
	s := sizeOf(value)
	if groups != nil {
		s.rows = groups.Rows()
	}
	return kernel.Shape(value.(*tensor.Dense).Float32s(), s.rows, s.cols)
}

// Dense returns a gorgonia value that shares m's memory.
func Dense(m kernel.Matrix) *tensor.Dense {
	return tensor.New(tensor.WithShape(m.Rows, m.Cols), tensor.WithBacking(m.Data))
}

// Matrix is the opposite of Dense.
func Matrix(value gorgonia.Value) (kernel.Matrix, error) {
	if dense, ok := value.(*tensor.Dense); !ok || dense.Dims() != 2 || dense.Dtype() != tensor.Float32 {
		return kernel.Matrix{}, fmt.Errorf("want a dense float32 matrix, got %T", value)
	}
	return view(value, nil), nil
}
