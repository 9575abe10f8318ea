package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cmend/internal/repair"
)

const (
	// wantedPrecision is the share of sure answers that must mean what the student's own fix means.
	// It is set below the aim of 92%, as two programs can compile to the same code without having one meaning.
	wantedPrecision = 0.885
	// doubted is the share of repairs, the least likely, that are not offered.
	doubted = 0.015
	// pull holds each weight to its prior, against what a few hundred pairs say by chance.
	pull       = 2.0
	iterations = 300
	folds      = 5
)

// priorCost is the cost of a measure before any pair is seen: the model's word as it is, and a little for anything odd.
func priorCost(name string) float64 {
	switch name {
	case "model-cost":
		return 1
	case "steps", "dropped", "respelt", "step-delete", "step-declare", "step-rename":
		return 0
	}
	return 0.5
}

func fit(pairs []pair) (c repair.Calibration) {
	c.Cost = fitCost(pairs)
	var best []repair.Group
	var supports []repair.Evidence
	for _, p := range pairs {
		best = append(best, c.Rank(p.options)[0])
		supports = append(supports, best[len(best)-1].Support())
	}
	right := func(i int) bool { return best[i].Meaning == pairs[i].meant }
	c.Confidence = descend(supports, func(string) float64 { return 0 }, func(scores, slopes []float64) {
		for i, score := range scores {
			if slopes[i] = 1 / (1 + math.Exp(-score)); right(i) {
				slopes[i]--
			}
		}
	})
	order := make([]int, len(best))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(c.Confident(best[b]), c.Confident(best[a])) })
	c.Sure = 1
	hits := 0
	for n, i := range order {
		if right(i) {
			hits++
		}
		if float64(hits) >= wantedPrecision*float64(n+1) {
			c.Sure = round(c.Confident(best[i]))
		}
	}
	c.Believed = round(c.Confident(best[order[int(float64(len(order))*(1-doubted))]]))
	return c
}

// fitCost makes the student's own meaning as likely as it can, among the repairs of each pair that has it.
func fitCost(pairs []pair) repair.Evidence {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool {
		return !slices.ContainsFunc(p.options, func(o repair.Option) bool { return o.Meaning == p.meant })
	})
	var rows []repair.Evidence
	for _, p := range pairs {
		for _, option := range p.options {
			rows = append(rows, option.Evidence)
		}
	}
	return descend(rows, priorCost, func(costs, slopes []float64) {
		for _, p := range pairs {
			n, all, meant := len(p.options), 0.0, 0.0
			least := slices.Min(costs[:n])
			for i, option := range p.options {
				slopes[i] = math.Exp(least - costs[i])
				if all += slopes[i]; option.Meaning == p.meant {
					meant += slopes[i]
				}
			}
			for i, option := range p.options {
				weight := slopes[i]
				if slopes[i] = -weight / all; option.Meaning == p.meant {
					slopes[i] += weight / meant
				}
			}
			costs, slopes = costs[n:], slopes[n:]
		}
	})
}

// descend fits the weights of a linear score by AdaGrad. loss gives, for the rows' scores, its slope by each.
func descend(rows []repair.Evidence, prior func(name string) float64, loss func(scores, slopes []float64)) repair.Evidence {
	present := repair.Evidence{}
	for _, row := range rows {
		maps.Copy(present, row)
	}
	names := slices.Sorted(maps.Keys(present))
	columns, weights, squares := make([][]float64, len(names)), make([]float64, len(names)), make([]float64, len(names))
	for k, name := range names {
		for _, row := range rows {
			columns[k] = append(columns[k], row[name])
		}
		weights[k] = prior(name)
	}
	scores, slopes := make([]float64, len(rows)), make([]float64, len(rows))
	for range iterations {
		clear(scores)
		for k, column := range columns {
			floats.AddScaled(scores, weights[k], column)
		}
		loss(scores, slopes)
		for k, column := range columns {
			gradient := floats.Dot(slopes, column) + pull*(weights[k]-prior(names[k]))
			squares[k] += gradient * gradient
			weights[k] -= 0.3 * gradient / math.Sqrt(squares[k]+1e-9)
		}
	}
	for k, name := range names {
		present[name] = round(weights[k])
	}
	return present
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }

// crossValidate reports what the fit is worth on pairs that it has not seen, beside the model's cost alone.
func crossValidate(pairs []pair) string {
	var plain, ranked, sure, sureAndRight float64
	for fold := range folds {
		var seen, unseen []pair
		for i, p := range pairs {
			if i%folds == fold {
				unseen = append(unseen, p)
			} else {
				seen = append(seen, p)
			}
		}
		c := fit(seen)
		for _, p := range unseen {
			best := c.Rank(p.options)[0]
			right, vouched := count(best.Meaning == p.meant), count(c.Confident(best) >= c.Sure)
			plain += count(repair.Calibration{Cost: repair.Evidence{"model-cost": 1, "repeated-cost": 1}}.Rank(p.options)[0].Meaning == p.meant)
			ranked, sure, sureAndRight = ranked+right, sure+vouched, sureAndRight+right*vouched
		}
	}
	n := float64(len(pairs)) / 100
	return fmt.Sprintf("%d pairs, cross-validated: %.1f%% right by the model alone, %.1f%% ranked; %.1f%% sure, of which %.1f%% right",
		len(pairs), plain/n, ranked/n, sure/n, 100*sureAndRight/sure)
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
