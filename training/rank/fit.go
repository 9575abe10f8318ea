package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"cmend/internal/locate"
)

// program is one list to rank.
type program struct {
	fault
	lines    []int
	features []locate.Features
}

// settings were chosen by cross-validation.
type settings struct {
	Hidden      int     `default:"6" help:"Hidden units."`
	LinearDecay float64 `default:"2" help:"The penalty on each squared linear weight."`
	HiddenDecay float64 `default:"1" help:"The penalty on each other squared weight."`
}

type entry struct {
	row   int // the offset of the feature's weights
	value float64
}

type list struct {
	lines  [][]entry
	faulty []bool
	weight float64
}

// objective is the listwise loss: -log of the softmax's mass on a program's faulty lines.
// Its parameters are a row for the biases, one for the output, and one for each feature, each 1+Hidden wide.
type objective struct {
	settings
	lists []list
}

func (o objective) loss(parameters, gradient []float64) (loss float64) {
	width := 1 + o.Hidden
	output := parameters[width : 2*width]
	for i, p := range parameters {
		decay := o.HiddenDecay
		if i%width == 0 {
			decay = o.LinearDecay
		}
		loss, gradient[i] = loss+decay*p*p/2, decay*p
	}
	for _, l := range o.lists {
		units, scores := make([]float64, width*len(l.lines)), make([]float64, len(l.lines))
		for i, line := range l.lines {
			sums := units[i*width:][:width]
			for _, e := range line {
				floats.AddScaled(sums, e.value, parameters[e.row:][:width])
			}
			scores[i] = sums[0]
			for h := 1; h < width; h++ {
				sums[h] = math.Tanh(sums[h])
				scores[i] += output[h] * sums[h]
			}
		}
		all, hit := floats.LogSumExp(scores), 0.0
		for i := range scores {
			if scores[i] = math.Exp(scores[i] - all); l.faulty[i] {
				hit += scores[i]
			}
		}
		loss -= l.weight * math.Log(hit)
		for i, line := range l.lines {
			slope, sums := l.weight*scores[i], units[i*width:][:width]
			if l.faulty[i] {
				slope -= slope / hit
			}
			sums[0] = slope
			for h := 1; h < width; h++ {
				gradient[width+h] += slope * sums[h]
				sums[h] = slope * output[h] * (1 - sums[h]*sums[h])
			}
			for _, e := range line {
				floats.AddScaled(gradient[e.row:][:width], e.value, sums)
			}
		}
	}
	return loss
}

// newObjective keeps the features that uses accepts. A task counts by the root of its programs, so that none leads.
func newObjective(programs []program, s settings, uses func(feature string) bool) (o objective, rows map[string]int) {
	o, rows = objective{settings: s}, map[string]int{}
	sizes := map[string]float64{}
	for _, p := range programs {
		sizes[p.Task]++
	}
	usual := float64(len(programs)) / float64(len(sizes))
	for _, p := range programs {
		l := list{weight: math.Sqrt(usual / max(sizes[p.Task], usual/2))}
		for i, features := range p.features {
			line := []entry{{0, 1}}
			for _, name := range slices.Sorted(maps.Keys(features)) {
				if !uses(name) {
					continue
				}
				if rows[name] == 0 {
					rows[name] = (2 + len(rows)) * (1 + s.Hidden)
				}
				line = append(line, entry{rows[name], features[name]})
			}
			l.lines, l.faulty = append(l.lines, line), append(l.faulty, slices.Contains(p.FaultyLines, p.lines[i]))
		}
		if slices.Contains(l.faulty, true) {
			o.lists = append(o.lists, l)
		}
	}
	return o, rows
}

func fit(programs []program, s settings, uses func(feature string) bool) (*locate.Model, error) {
	o, rows := newObjective(programs, s, uses)
	width, random := 1+s.Hidden, rand.New(rand.NewPCG(1, 1))
	start := make([]float64, (2+len(rows))*width)
	for i := range start {
		start[i] = random.NormFloat64() / 5
	}
	// The optimizer asks for the gradient right after the loss at the same point.
	gradient := make([]float64, len(start))
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return o.loss(x, gradient) },
		Grad: func(into, _ []float64) { copy(into, gradient) },
	}, start, &optimize.Settings{MajorIterations: 120, GradientThreshold: 0.01}, &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}})
	if err != nil {
		return nil, err
	}
	for i, x := range result.X {
		result.X[i] = math.Round(x*1000) / 1000
	}
	model := &locate.Model{Version: locate.ModelVersion, Bias: result.X[1:width], Output: result.X[width+1 : 2*width], Weights: map[string][]float64{}}
	for name, row := range rows {
		model.Weights[name] = result.X[row:][:width]
	}
	return model, nil
}
