// Package ops holds gorgonia operators whose arithmetic runs on a device. Those of the ablation's classifier
// (Project, BinaryLoss, LSTM and Pool) need the CPU.
//
// A gorgonia graph has fixed shapes, but windows differ in length. So a tensor has room for a fixed
// number of rows, windows lie in it end to end, and operators compute only the rows in use.
package ops

import (
	"fmt"
	"runtime"

	"gorgonia.org/gorgonia"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

type matrix = kernel.Matrix

type (
	// Groups divides a tensor's rows into runs.
	Groups = device.Groups
	// Lists is a list of lists of indices.
	Lists = device.Lists
)

// Graph builds a gorgonia graph. It keeps the first error for Compile.
type Graph struct {
	graph      *gorgonia.ExprGraph
	device     device.Device
	sums       map[*gorgonia.Node]*sum
	parameters gorgonia.Nodes
	operators  int
	err        error
}

// NewGraph returns an empty graph, whose tensors are all in the device's memory.
func NewGraph(d device.Device) *Graph {
	return &Graph{graph: gorgonia.NewGraph(), device: d, sums: map[*gorgonia.Node]*sum{}}
}

// Tensor is a matrix in the graph.
type Tensor struct {
	node   *gorgonia.Node
	groups *Groups // nil where every row is always in use
	size
}

// Value returns the rows in use, as of the last run.
func (t Tensor) Value() kernel.Matrix { return view(t.node.Value(), t.groups) }

// In returns the same tensor, with its rows divided in another way.
func (t Tensor) In(groups *Groups) Tensor {
	t.groups = groups
	return t
}

// Parameter adds a matrix to differentiate by. The graph shares its memory. The name must be unique.
func (g *Graph) Parameter(name string, m kernel.Matrix) Tensor {
	t := g.input(name, m)
	g.parameters = append(g.parameters, t.node)
	return t
}

func (g *Graph) input(name string, m kernel.Matrix) Tensor {
	node := gorgonia.NewMatrix(g.graph, gorgonia.Float32,
		gorgonia.WithName(name), gorgonia.WithShape(m.Rows, m.Cols), gorgonia.WithValue(Dense(m)))
	return Tensor{node: node, size: size{m.Rows, m.Cols}}
}

// apply adds an operator, whose output has the given groups and size.
func (g *Graph) apply(name string, groups *Groups, s size, inputs []Tensor, f forward, b ...backward) Tensor {
	out := Tensor{groups: groups, size: s}
	if g.err != nil {
		return out
	}
	output := g.device.New(s.rows, s.cols)
	if g.err = g.device.Err(); g.err != nil {
		return out
	}
	g.operators++
	op := &operator{
		graph: g, name: fmt.Sprint(name, g.operators), inputs: inputs, forward: f, backward: b,
		groups: groups, output: Dense(output),
	}
	nodes := make(gorgonia.Nodes, len(inputs))
	for i, input := range inputs {
		nodes[i] = input.node
		if b != nil {
			g.expectGradient(input)
		}
	}
	out.node, g.err = gorgonia.ApplyOp(op, nodes...)
	return out
}

// Machine runs a graph forwards and backwards.
type Machine struct {
	vm        gorgonia.VM
	device    device.Device
	gradients gorgonia.Nodes
	scale     kernel.Matrix // [1, 1]
}

// Compile differentiates the sum of the losses, each [1, 1], by every parameter.
func (g *Graph) Compile(losses ...Tensor) (*Machine, error) {
	if g.err != nil {
		return nil, fmt.Errorf("building the graph: %w", g.err)
	}
	m := &Machine{device: g.device, scale: g.device.New(1, 1)}
	scale := g.input("scale of the loss", m.scale)
	var outputs, seeds gorgonia.Nodes
	for _, loss := range losses {
		outputs, seeds = append(outputs, loss.node), append(seeds, scale.node)
	}
	var err error
	if m.gradients, err = gorgonia.Backpropagate(outputs, seeds, g.parameters); err != nil {
		return nil, fmt.Errorf("differentiating the graph: %w", err)
	}
	program, locations, err := gorgonia.Compile(g.graph)
	if err != nil {
		return nil, fmt.Errorf("compiling the graph: %w", err)
	}
	m.vm = gorgonia.NewTapeMachine(g.graph, gorgonia.WithPrecompiled(program, locations))
	// Operators point back to whatever holds the machine, and Go frees no cycle that has a finalizer.
	// gorgonia's does nothing without its own CUDA build.
	runtime.SetFinalizer(m.vm, nil)
	return m, nil
}

// Run computes every tensor, and the gradients of scale times the loss.
func (m *Machine) Run(scale float32) error {
	m.device.Upload(m.scale, kernel.Shape([]float32{scale}, 1, 1))
	m.vm.Reset()
	if err := m.vm.RunAll(); err != nil {
		return err
	}
	return m.device.Err()
}

// Gradient returns the last run's gradient for the i-th parameter that was added.
func (m *Machine) Gradient(i int) kernel.Matrix { return view(m.gradients[i].Value(), nil) }
