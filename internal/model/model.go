package model

import (
	"fmt"
	"slices"

	"cmend/internal/kernel"
)

// Model is the edit model. Once training has let go of it, it is safe for concurrent use.
type Model struct {
	config     Config
	schema     Schema
	weights    Weights
	parameters []*Parameter
}

// Weights holds the parameters in the order of their use. D is Config.Width, and H is twice that.
type Weights struct {
	Tokens *Parameter // [values of all token features, D]
	Taps   *Parameter // [5, D]
	Shift  Linear     // [2D, D]
	Layers []Layer
	Edits  Linear // [D, edits]

	Names     *Parameter // [values of all name features, H]
	NamePlace Linear     // [D, H]
	NameScore Linear     // [H, 1]
}

// Layer is one transformer layer. F is Config.FeedForward.
type Layer struct {
	QKV  Linear // [D, 3D]
	Out  Linear // [D, D]
	Up   Linear // [D, F]
	Down Linear // [F, D]
}

// Linear is x·Weight + Bias.
type Linear struct {
	Weight *Parameter // [In, Out]
	Bias   *Parameter // [1, Out]
}

// Parameter is one tensor of the weights file.
type Parameter struct {
	Name string
	Role Role
	kernel.Matrix
}

// Role decides how training starts and updates a parameter.
type Role int

// The roles of parameters.
const (
	Embedding Role = iota
	Filter         // the convolution's taps
	Hidden         // a matrix between two hidden states
	Residual       // a hidden matrix whose output is added to the token's state
	Head           // a matrix that gives scores
	Bias
)

// New returns a model whose weights are all zero.
func New(config Config, schema Schema) (*Model, error) {
	m, err := outline(config, schema)
	if err != nil {
		return nil, err
	}
	for _, p := range m.parameters {
		p.Matrix = kernel.NewMatrix(p.Rows, p.Cols)
	}
	return m, nil
}

// outline returns a model whose parameters have names and shapes, and no memory yet.
func outline(config Config, schema Schema) (*Model, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	if err := schema.validate(); err != nil {
		return nil, err
	}
	m := &Model{config: config, schema: schema}
	parameter := func(name string, role Role, rows, cols int) *Parameter {
		p := &Parameter{Name: name, Role: role, Matrix: kernel.Matrix{Rows: rows, Cols: cols}}
		m.parameters = append(m.parameters, p)
		return p
	}
	linear := func(name string, role Role, in, out int) Linear {
		return Linear{parameter(name+".weight", role, in, out), parameter(name+".bias", Bias, 1, out)}
	}

	w, d, h := &m.weights, config.Width, nameWidthFactor*config.Width
	w.Tokens = parameter("tokens", Embedding, CountValues(schema.Token), d)
	w.Taps = parameter("taps", Filter, convolutionTaps, d)
	w.Shift = linear("shift", Hidden, 2*d, d)
	for i := range config.Layers {
		prefix := fmt.Sprintf("layers.%d.", i)
		w.Layers = append(w.Layers, Layer{
			QKV:  linear(prefix+"qkv", Hidden, d, 3*d),
			Out:  linear(prefix+"out", Residual, d, d),
			Up:   linear(prefix+"up", Hidden, d, config.FeedForward),
			Down: linear(prefix+"down", Residual, config.FeedForward, d),
		})
	}
	w.Edits = linear("edits", Head, d, len(schema.Edits))
	w.Names = parameter("names", Embedding, CountValues(schema.Name), h)
	w.NamePlace = linear("names.place", Hidden, d, h)
	w.NameScore = linear("names.score", Head, h, 1)
	return m, nil
}

// Config returns the size of the network.
func (m *Model) Config() Config { return m.config }

// Schema says what the model reads and writes. The caller must not change its slices.
func (m *Model) Schema() Schema { return m.schema }

// Weights returns the model's own parameters, which training changes in place.
func (m *Model) Weights() Weights { return m.weights }

// Parameters lists all of Weights, in a fixed order.
func (m *Model) Parameters() []*Parameter { return m.parameters }

// Size is the number of floats in the weights.
func (m *Model) Size() (n int) {
	for _, p := range m.parameters {
		n += len(p.Data)
	}
	return n
}

// WithShares returns a model with the same weights, whose schema has one share for each edit.
func (m *Model) WithShares(shares []float32) *Model {
	shared := *m
	shared.schema.Edits = slices.Clone(m.schema.Edits)
	for i := range shared.schema.Edits {
		shared.schema.Edits[i].Share = shares[i]
	}
	return &shared
}
