// Package sequence runs a GRU encoder and decoder with attention, which DeepFix and the line rewriter both are.
// It knows symbols by number, and nothing of C.
package sequence

import (
	"fmt"

	"cmend/internal/kernel"
	"cmend/internal/model"
)

// End is the symbol that ends an output, and that the decoder reads first.
const End = 0

// Config is the shape of a network.
type Config struct {
	Inputs  []model.Feature `json:"inputs"`  // of each token that it reads
	Outputs []string        `json:"outputs"` // the symbols that it writes, the first of which is End
	Longest int             `json:"longest"` // input, in tokens

	Size

	// Bidirectional says that the encoder also reads from the end.
	Bidirectional bool `json:"bidirectional"`
	// Places, if it is above 0, lets the decoder point: symbol len(Outputs)+i stands for input token i. The first
	// Places symbols of an output point at places. After them a pointer copies, so that twins are one choice.
	Places int `json:"places"`
}

// Size is the part of the shape that a user chooses.
type Size struct {
	Layers    int `json:"layers"` // of the encoder, and of the decoder
	Width     int `json:"width"`
	Embedding int `json:"embedding"`
	Attention int `json:"attention"`
}

// Limits far above any useful model, which keep a damaged file from overflowing a size.
const (
	maxLayers  = 16
	maxLength  = 1 << 12
	maxSymbols = 1 << 14
	maxValues  = 256
)

func (c Config) validate() error {
	type size struct {
		name               string
		value, least, most int
	}
	sizes := []size{
		{"number of layers", c.Layers, 1, maxLayers}, {"width", c.Width, 1, kernel.MaxGRUWidth},
		{"embedding's width", c.Embedding, 1, kernel.MaxGRUWidth}, {"attention's width", c.Attention, 1, kernel.MaxGRUWidth},
		{"longest input", c.Longest, 1, maxLength}, {"number of places", c.Places, 0, maxLength},
		{"number of symbols", len(c.Outputs), 1, maxSymbols}, {"number of features", len(c.Inputs), 1, maxValues},
	}
	for _, f := range c.Inputs {
		sizes = append(sizes, size{fmt.Sprintf("number of values of %q", f.Name), f.Values, 1, maxValues})
	}
	for _, s := range sizes {
		if s.value < s.least || s.value > s.most {
			return fmt.Errorf("the %s is %d, and must be from %d to %d", s.name, s.value, s.least, s.most)
		}
	}
	return nil
}

// StateWidth is S, the width of what the encoder makes of a token.
func (c Config) StateWidth() int {
	if c.Bidirectional {
		return 2 * c.Width
	}
	return c.Width
}

// Model is a network's weights. H is Config.Width, E is Config.Embedding and A is Config.Attention.
type Model struct {
	Config Config

	Tokens            *model.Parameter // [values of all features, E]
	Forward, Backward []GRU            // the encoder's layers; Backward is empty unless it is bidirectional
	Keys              model.Linear     // [S, A]

	Symbols       *model.Parameter // [outputs + 1, E]; the last row is for any pointer
	Feed          model.Linear     // [E, 3H], or [E+S, 3H] where the token that was pointed at is read too
	Decoder       []GRU            // the first layer's Weight is for the context
	Query, Vector *model.Parameter // [H, A] and [1, A]
	Output        model.Linear     // [H+S, outputs]

	// Parameters lists all of the above, in a fixed order.
	Parameters []*model.Parameter
}

// GRU is one layer. Weight: [In, 3H], Recurrent: [H, 3H].
type GRU struct {
	model.Linear
	Recurrent *model.Parameter
}

// New returns a model whose weights are all zero.
func New(config Config) (*Model, error) {
	m, err := outline(config)
	if err != nil {
		return nil, err
	}
	for _, p := range m.Parameters {
		p.Matrix = kernel.NewMatrix(p.Rows, p.Cols)
	}
	return m, nil
}

// outline returns a model whose parameters have names and shapes, and no memory yet.
func outline(c Config) (*Model, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	m, h, s := &Model{Config: c}, c.Width, c.StateWidth()
	parameter := func(name string, role model.Role, rows, cols int) *model.Parameter {
		p := &model.Parameter{Name: name, Role: role, Matrix: kernel.Matrix{Rows: rows, Cols: cols}}
		m.Parameters = append(m.Parameters, p)
		return p
	}
	linear := func(name string, role model.Role, in, out int) model.Linear {
		return model.Linear{Weight: parameter(name+".weight", role, in, out), Bias: parameter(name+".bias", model.Bias, 1, out)}
	}
	stack := func(name string, first, others int) (layers []GRU) {
		for i, in := 0, first; i < c.Layers; i, in = i+1, others {
			name := fmt.Sprint(name, ".", i)
			layers = append(layers, GRU{linear(name, model.Hidden, in, 3*h), parameter(name+".recurrent", model.Hidden, h, 3*h)})
		}
		return layers
	}

	m.Tokens = parameter("tokens", model.Embedding, model.CountValues(c.Inputs), c.Embedding)
	m.Forward = stack("forward", c.Embedding, s)
	if c.Bidirectional {
		m.Backward = stack("backward", c.Embedding, s)
	}
	m.Keys = linear("keys", model.Hidden, s, c.Attention)
	m.Symbols = parameter("symbols", model.Embedding, len(c.Outputs)+1, c.Embedding)
	fed := c.Embedding
	if c.Places > 0 {
		fed += s
	}
	m.Feed = linear("feed", model.Hidden, fed, 3*h)
	m.Decoder = stack("decoder", s, h)
	m.Query, m.Vector = parameter("query", model.Hidden, h, c.Attention), parameter("vector", model.Head, 1, c.Attention)
	m.Output = linear("output", model.Head, h+s, len(c.Outputs))
	return m, nil
}
