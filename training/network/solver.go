package network

import (
	"fmt"
	"math"

	"gorgonia.org/gorgonia"

	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/ops"
)

// Schedule sets the size of the solver's steps.
type Schedule struct {
	Steps int // in the whole run
	// The peak learning rates of Muon, for the hidden matrices, and of AdamW, for the rest.
	MuonRate, AdamRate float32
	// WeightDecay is the share of a weight that a step removes, over the learning rate.
	WeightDecay float32
}

// The shares of the run over which the learning rates rise from zero, and fall to zero.
const (
	warmUp   = 0.02
	coolDown = 0.6
)

// Factor is the share of the peak learning rates at a step, counted from zero.
func (s Schedule) Factor(step int) float32 {
	total := float32(s.Steps)
	return max(0, min(1, float32(step+1)/(warmUp*total), float32(s.Steps-step)/(coolDown*total)))
}

// Solver is a gorgonia.Solver: Muon for the hidden matrices, and AdamW for the rest.
type Solver struct {
	// Done counts the steps taken. With State, it is all that a checkpoint needs of the solver.
	Done int

	schedule Schedule
	slots    []slot
	scratch  []float32
}

var _ gorgonia.Solver = (*Solver)(nil)

// slot is the solver's memory of one parameter.
type slot struct {
	parameter *model.Parameter
	momentum  kernel.Matrix
	variance  kernel.Matrix // AdamW only
}

func usesMuon(p *model.Parameter) bool { return p.Role == model.Hidden || p.Role == model.Residual }

// NewSolver returns a solver for the model's parameters.
func NewSolver(m *model.Model, schedule Schedule) *Solver {
	s := &Solver{schedule: schedule}
	for _, p := range m.Parameters() {
		memory := slot{parameter: p, momentum: kernel.NewMatrix(p.Rows, p.Cols)}
		if !usesMuon(p) {
			memory.variance = kernel.NewMatrix(p.Rows, p.Cols)
		} else if len(s.scratch) < 4*len(p.Data) {
			s.scratch = make([]float32, 4*len(p.Data))
		}
		s.slots = append(s.slots, memory)
	}
	return s
}

// State returns the solver's own matrices by name, to be saved or overwritten.
func (s *Solver) State() map[string]kernel.Matrix {
	state := map[string]kernel.Matrix{}
	for _, slot := range s.slots {
		state[slot.parameter.Name+".momentum"] = slot.momentum
		if !usesMuon(slot.parameter) {
			state[slot.parameter.Name+".variance"] = slot.variance
		}
	}
	return state
}

// Step updates the parameters, which must be the model's, in its order.
func (s *Solver) Step(parameters []gorgonia.ValueGrad) error {
	if len(parameters) != len(s.slots) {
		return fmt.Errorf("the solver has %d parameters and was given %d", len(s.slots), len(parameters))
	}
	factor := s.schedule.Factor(s.Done)
	s.Done++
	for i, slot := range s.slots {
		weights, gradient, err := matrices(parameters[i])
		if err != nil {
			return fmt.Errorf("%s: %w", slot.parameter.Name, err)
		}
		decay := s.schedule.WeightDecay
		if role := slot.parameter.Role; role == model.Bias || role == model.Filter {
			decay = 0
		}
		if usesMuon(slot.parameter) {
			s.muon(slot, weights, gradient, factor*s.schedule.MuonRate, decay)
		} else {
			ops.Adam(weights.Data, gradient.Data, slot.momentum.Data, slot.variance.Data, s.Done, factor*s.schedule.AdamRate, decay)
		}
	}
	return nil
}

func matrices(p gorgonia.ValueGrad) (weights, gradient kernel.Matrix, err error) {
	value, err := p.Grad()
	if err == nil {
		gradient, err = ops.Matrix(value)
	}
	if err == nil {
		weights, err = ops.Matrix(p.Value())
	}
	return weights, gradient, err
}

// muon steps along the orthogonal matrix nearest to the gradient's Nesterov momentum.
func (s *Solver) muon(slot slot, weights, gradient kernel.Matrix, rate, decay float32) {
	const beta = 0.95
	update := kernel.Shape(s.scratch, weights.Rows, weights.Cols)
	kernel.Combine(slot.momentum.Data, beta, slot.momentum.Data, 1-beta, gradient.Data)
	kernel.Combine(update.Data, beta, slot.momentum.Data, 1-beta, gradient.Data)
	orthogonalize(update, s.scratch[len(update.Data):])
	// A matrix that widens its input needs a longer step to change each output as much.
	length := float32(math.Sqrt(max(1, float64(weights.Cols)/float64(weights.Rows))))
	kernel.Combine(weights.Data, 1-rate*decay, weights.Data, -rate*length, update.Data)
}

// orthogonalize moves x's singular values close to one, by the Newton-Schulz iteration with Muon's
// coefficients. scratch is three times the size of x.
func orthogonalize(x kernel.Matrix, scratch []float32) {
	const rounds, a, b, c = 5, 3.4445, -4.7750, 2.0315
	n, size := min(x.Rows, x.Cols), len(x.Data)
	gram, poly := kernel.Shape(scratch, n, n), kernel.Shape(scratch[size:], n, n)
	product := kernel.Shape(scratch[2*size:], x.Rows, x.Cols)
	wide := x.Rows <= x.Cols

	kernel.Scale(x.Data, 1/(float32(math.Sqrt(float64(kernel.Dot(x.Data, x.Data))))+1e-12), x.Data)
	for range rounds {
		if wide {
			kernel.MatMul(gram, x, x.T())
		} else {
			kernel.MatMul(gram, x.T(), x)
		}
		kernel.MatMul(poly, gram, gram)
		kernel.Combine(poly.Data, b, gram.Data, c, poly.Data)
		if wide {
			kernel.MatMul(product, poly, x)
		} else {
			kernel.MatMul(product, x, poly)
		}
		kernel.Combine(x.Data, a, x.Data, 1, product.Data)
	}
}
