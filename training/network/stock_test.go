package network

import (
	"fmt"
	"math"
	"testing"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/example"
	"cmend/training/ops"
)

// stock is the same network on gorgonia's own operators, for one batch in which all windows have
// the same length, and all questions the same number of names.
//
// It works around gorgonia's faults: the float32 SoftMax gives NaN, a reshaped node must have one
// use only, and nodes without a name are merged. Each head has its own matrices, because
// transposing in four dimensions is slow.
type stock struct {
	graph           *g.ExprGraph
	parameters      g.Nodes
	names           int
	windows, tokens int

	loss    *g.Node
	machine g.VM
}

func newStock(tb testing.TB, m *model.Model, batch []example.Example) *stock {
	tb.Helper()
	s := &stock{graph: g.NewGraph(), windows: len(batch), tokens: batch[0].Tokens.Len()}
	p, w := newPack(m.Schema(), 0, nil), m.Weights()
	if rest, err := p.fill(batch); err != nil || len(rest) > 0 {
		tb.Fatalf("%d examples do not fit in one pack: %v", len(rest), err)
	}
	rows, names := p.windows.Rows(), p.questions.Rows()

	embedded := g.Must(g.Mul(s.indicator(&p.tokens, rows, w.Tokens.Rows), s.parameter(w.Tokens.Matrix)))
	var taps g.Nodes
	for tap := range w.Taps.Rows {
		weights := s.parameter(w.Taps.Slice(tap, tap+1))
		taps = append(taps, g.Must(g.BroadcastHadamardProd(s.shift(embedded, tap-w.Taps.Rows/2), weights, nil, []byte{0})))
	}
	x := g.Must(g.ReduceAdd(taps))
	x = g.Must(g.Add(x, s.linear(w.Shift, g.Must(g.Concat(1, s.shift(x, -1), s.shift(x, 1))))))
	for _, layer := range w.Layers {
		x = g.Must(g.Add(x, s.attention(layer, s.norm(x), m.Config().Heads)))
		x = g.Must(g.Add(x, s.linear(layer.Down, squaredReLU(s.linear(layer.Up, s.norm(x))))))
	}
	x = s.norm(x)
	editLoss := s.choiceLoss(s.linear(w.Edits, x), &p.rightEdits, len(batch))

	embedded = g.Must(g.Mul(s.indicator(&p.names, names, w.Names.Rows), s.parameter(w.Names.Matrix)))
	places := g.Must(g.Mul(s.indicator(&p.places, names, rows), x))
	hidden := squaredReLU(g.Must(g.Add(embedded, s.linear(w.NamePlace, places))))
	// The score's bias cancels in the softmax.
	scores := g.Must(g.Sum(g.Must(g.BroadcastHadamardProd(hidden, s.parameter(kernel.Shape(w.NameScore.Weight.Data, 1, w.Names.Cols)), nil, []byte{0})), 1))
	nameLoss := s.choiceLoss(scores, &p.rightNames, p.questions.Len())

	s.loss = scale(g.Must(g.Add(editLoss, nameLoss)), 1/float32(len(batch)))
	if _, err := g.Grad(s.loss, s.parameters...); err != nil {
		tb.Fatal(err)
	}
	s.machine = g.NewTapeMachine(s.graph, g.BindDualValues(s.parameters...))
	return s
}

func (s *stock) run(tb testing.TB) {
	tb.Helper()
	s.machine.Reset()
	if err := s.machine.RunAll(); err != nil {
		tb.Fatal(err)
	}
}

func (s *stock) input(m kernel.Matrix) *g.Node {
	s.names++
	value := ops.Dense(m).Clone().(*tensor.Dense)
	return g.NewMatrix(s.graph, g.Float32, g.WithName(fmt.Sprint("input", s.names)), g.WithShape(m.Rows, m.Cols), g.WithValue(value))
}

func (s *stock) parameter(m kernel.Matrix) *g.Node {
	s.parameters = append(s.parameters, s.input(m))
	return s.parameters[len(s.parameters)-1]
}

// indicator has a one in row i for each index in list i.
func (s *stock) indicator(lists *ops.Lists, rows, cols int) *g.Node {
	m := kernel.NewMatrix(rows, cols)
	for i := range rows {
		for _, j := range lists.At(i) {
			m.Row(i)[j] = 1
		}
	}
	return s.input(m)
}

func scale(x *g.Node, factor float32) *g.Node { return g.Must(g.Mul(x, g.NewConstant(factor))) }

func reshape(x *g.Node, shape ...int) *g.Node { return g.Must(g.Reshape(x, shape)) }

func squaredReLU(x *g.Node) *g.Node { return g.Must(g.Square(g.Must(g.Rectify(x)))) }

func (s *stock) affine(x *g.Node, weight, bias kernel.Matrix) *g.Node {
	return g.Must(g.BroadcastAdd(g.Must(g.Mul(x, s.parameter(weight))), s.parameter(bias), nil, []byte{0}))
}

func (s *stock) linear(l model.Linear, x *g.Node) *g.Node {
	return s.affine(x, l.Weight.Matrix, l.Bias.Matrix)
}

func (s *stock) norm(x *g.Node) *g.Node {
	mean := g.Must(g.Add(g.Must(g.Mean(g.Must(g.Square(x)), 1)), g.NewConstant(float32(1e-5))))
	return g.Must(g.BroadcastHadamardDiv(x, g.Must(g.Sqrt(mean)), nil, []byte{1}))
}

// shift gives each token the one that is offset places on in its window, or zeros.
func (s *stock) shift(x *g.Node, offset int) *g.Node {
	if offset == 0 {
		return x
	}
	rows, cols := x.Shape()[0], x.Shape()[1]
	mask := kernel.NewMatrix(rows, cols)
	for i := range mask.Data {
		if from := i/cols%s.tokens + offset; from >= 0 && from < s.tokens {
			mask.Data[i] = 1
		}
	}
	const margin = 2
	zeros := s.input(kernel.NewMatrix(margin, cols))
	moved := g.Must(g.Slice(g.Must(g.Concat(0, zeros, x, zeros)), g.S(margin+offset, margin+offset+rows)))
	return g.Must(g.HadamardProd(s.input(mask), moved))
}

func (s *stock) attention(layer model.Layer, x *g.Node, heads int) *g.Node {
	rows, width := x.Shape()[0], x.Shape()[1]
	size := width / heads
	columns := func(m kernel.Matrix, start int) kernel.Matrix {
		part := kernel.NewMatrix(m.Rows, size)
		for i := range m.Rows {
			copy(part.Row(i), m.Row(i)[start:])
		}
		return part
	}
	project := func(start int) *g.Node {
		y := s.affine(x, columns(layer.QKV.Weight.Matrix, start), columns(layer.QKV.Bias.Matrix, start))
		return reshape(y, s.windows, s.tokens, size)
	}
	var outputs g.Nodes
	for start := 0; start < width; start += size {
		scores := reshape(g.Must(g.BatchedMatMul(project(start), project(width+start), false, true)), rows, s.tokens)
		powers := g.Must(g.Exp(scale(scores, float32(1/math.Sqrt(float64(size))))))
		weights := g.Must(g.BroadcastHadamardDiv(powers, g.Must(g.Sum(powers, 1)), nil, []byte{1}))
		mixed := g.Must(g.BatchedMatMul(reshape(weights, s.windows, s.tokens, s.tokens), project(2*width+start)))
		outputs = append(outputs, g.Must(g.Mul(reshape(mixed, rows, size), s.parameter(layer.Out.Weight.Slice(start, start+size)))))
	}
	return g.Must(g.BroadcastAdd(g.Must(g.ReduceAdd(outputs)), s.parameter(layer.Out.Bias.Matrix), nil, []byte{0}))
}

func (s *stock) choiceLoss(scores *g.Node, right *ops.Lists, groups int) *g.Node {
	choices := scores.Shape().TotalSize() / groups
	powers := g.Must(g.Exp(reshape(scores, groups, choices)))
	chosen := g.Must(g.HadamardProd(powers, s.indicator(right, groups, choices)))
	return g.Must(g.Sum(g.Must(g.Log(g.Must(g.HadamardDiv(g.Must(g.Sum(powers, 1)), g.Must(g.Sum(chosen, 1))))))))
}

func TestStockOperatorsAgree(t *testing.T) {
	m, rng := randomModel(t, oddConfig, oddSchema)
	batch := []example.Example{randomExample(rng, oddSchema, 9, 5), randomExample(rng, oddSchema, 9), randomExample(rng, oddSchema, 9, 5)}
	s, n := newStock(t, m, batch), newNetwork(t, m, Noise{})
	s.run(t)
	expectClose(t, "loss", []float32{float32(lossOf(t, n, batch, 0))}, []float32{s.loss.Value().Data().(float32)})

	// The embeddings come first, so their gradient has passed through every operator.
	gradient, err := s.parameters[0].Grad()
	if err != nil {
		t.Fatal(err)
	}
	expectClose(t, "gradient", n.parameters[0].gradient.Data, gradient.Data().([]float32))
}
