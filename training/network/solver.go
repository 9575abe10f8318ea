package network

import (
	"fmt"
	"math"

	"gorgonia.org/gorgonia"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/training/ops"
)

// Schedule sets the size of the solver's steps.
type Schedule struct {
	Steps int // in the whole run
	// The peak learning rates of Muon, for the hidden matrices, and of AdamW, for the rest.
	// Without Muon's, AdamW takes them all.
	MuonRate, AdamRate float32
	// WeightDecay is the share of a weight that a step removes, over the learning rate.
	WeightDecay float32
	// Clip, unless it is zero, is the most that any value of a gradient may be.
	Clip float32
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

	device   device.Device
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

func (s *Solver) usesMuon(p *model.Parameter) bool {
	return s.schedule.MuonRate > 0 && (p.Role == model.Hidden || p.Role == model.Residual)
}

// NewSolver returns a solver for a model's parameters.
func NewSolver(d device.Device, parameters []*model.Parameter, schedule Schedule) *Solver {
	s, largest := &Solver{device: d, schedule: schedule}, 0
	for _, p := range parameters {
		memory := slot{parameter: p, momentum: d.New(p.Rows, p.Cols)}
		if s.usesMuon(p) {
			largest = max(largest, len(p.Data))
		} else {
			memory.variance = d.New(p.Rows, p.Cols)
		}
		s.slots = append(s.slots, memory)
	}
	s.scratch = d.New(4, largest).Data
	return s
}

// State returns the solver's own matrices, on the device, by name, to be saved or overwritten.
func (s *Solver) State() map[string]kernel.Matrix {
	state := map[string]kernel.Matrix{}
	for _, slot := range s.slots {
		state[slot.parameter.Name+".momentum"] = slot.momentum
		if !s.usesMuon(slot.parameter) {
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
		if s.schedule.Clip > 0 {
			s.device.Clip(gradient, s.schedule.Clip)
		}
		if s.usesMuon(slot.parameter) {
			s.muon(slot, weights, gradient, factor*s.schedule.MuonRate, decay)
		} else {
			s.device.Adam(weights, gradient, slot.momentum, slot.variance, s.Done, factor*s.schedule.AdamRate, decay)
		}
	}
	return s.device.Err()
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
	s.device.Combine(slot.momentum, beta, slot.momentum, 1-beta, gradient)
	s.device.Combine(update, beta, slot.momentum, 1-beta, gradient)
	orthogonalize(s.device, update, s.scratch[len(update.Data):])
	// A matrix that widens its input needs a longer step to change each output as much.
	length := float32(math.Sqrt(max(1, float64(weights.Cols)/float64(weights.Rows))))
	s.device.Combine(weights, 1-rate*decay, weights, -rate*length, update)
}

// orthogonalize moves x's singular values close to one, by the Newton-Schulz iteration with Muon's
// coefficients. scratch is three times the size of x.
func orthogonalize(d device.Device, x kernel.Matrix, scratch []float32) {
	const rounds, a, b, c = 5, 3.4445, -4.7750, 2.0315
	n, size := min(x.Rows, x.Cols), len(x.Data)
	gram, poly := kernel.Shape(scratch, n, n), kernel.Shape(scratch[size:], n, n)
	product := kernel.Shape(scratch[2*size:], x.Rows, x.Cols)
	wide := x.Rows <= x.Cols

	d.Normalize(x)
	for range rounds {
		if wide {
			d.MatMulAdd(gram, x, x.T(), kernel.Matrix{})
		} else {
			d.MatMulAdd(gram, x.T(), x, kernel.Matrix{})
		}
		d.MatMulAdd(poly, gram, gram, kernel.Matrix{})
		d.Combine(poly, b, gram, c, poly)
		if wide {
			d.MatMulAdd(product, poly, x, kernel.Matrix{})
		} else {
			d.MatMulAdd(product, x, poly, kernel.Matrix{})
		}
		d.Combine(x, a, x, 1, product)
	}
}
