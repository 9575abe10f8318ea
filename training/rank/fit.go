package main

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"cmend/internal/locate"
)

// decay is the penalty on each squared weight. From 1 to 12 it makes little difference in cross-validation.
const decay = 3

// program is one list to rank.
type program struct {
	fault
	lines    []int
	features []locate.Features
}

type entry struct {
	feature int
	value   float64
}

type list struct {
	lines  [][]entry
	faulty []bool
	weight float64
}

// objective is the listwise loss: -log of the softmax's mass on a program's faulty lines.
type objective []list

func (o objective) loss(weights, gradient []float64) float64 {
	floats.ScaleTo(gradient, decay, weights)
	loss := floats.Dot(gradient, weights) / 2
	for _, l := range o {
		shares := make([]float64, len(l.lines))
		for i, line := range l.lines {
			for _, e := range line {
				shares[i] += weights[e.feature] * e.value
			}
		}
		all, hit := floats.LogSumExp(shares), 0.0
		for i := range shares {
			if shares[i] = math.Exp(shares[i] - all); l.faulty[i] {
				hit += shares[i]
			}
		}
		loss -= l.weight * math.Log(hit)
		for i, line := range l.lines {
			slope := l.weight * shares[i]
			if l.faulty[i] {
				slope -= slope / hit
			}
			for _, e := range line {
				gradient[e.feature] += slope * e.value
			}
		}
	}
	return loss
}

// newObjective numbers the features that uses accepts. A task counts by the root of its programs, so that none leads.
func newObjective(programs []program, uses func(feature string) bool) (o objective, numbers map[string]int) {
	numbers = map[string]int{}
	sizes := map[string]float64{}
	for _, p := range programs {
		sizes[p.Task]++
	}
	usual := float64(len(programs)) / float64(len(sizes))
	for _, p := range programs {
		l := list{weight: math.Sqrt(usual / max(sizes[p.Task], usual/2))}
		for i, features := range p.features {
			var line []entry
			for _, name := range slices.Sorted(maps.Keys(features)) {
				if !uses(name) {
					continue
				}
				if _, known := numbers[name]; !known {
					numbers[name] = len(numbers)
				}
				line = append(line, entry{numbers[name], features[name]})
			}
			l.lines, l.faulty = append(l.lines, line), append(l.faulty, slices.Contains(p.FaultyLines, p.lines[i]))
		}
		if slices.Contains(l.faulty, true) {
			o = append(o, l)
		}
	}
	return o, numbers
}

func fit(programs []program, uses func(feature string) bool) (*locate.Model, error) {
	o, numbers := newObjective(programs, uses)
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return o.loss(x, make([]float64, len(x))) },
		Grad: func(gradient, x []float64) { o.loss(x, gradient) },
	}, make([]float64, len(numbers)), &optimize.Settings{GradientThreshold: 0.01}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	model := &locate.Model{Version: locate.ModelVersion, Weights: map[string]float64{}}
	for name, i := range numbers {
		model.Weights[name] = math.Round(result.X[i]*1000) / 1000
	}
	return model, nil
}
