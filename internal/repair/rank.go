package repair

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"cmend/internal/edit"
	"cmend/internal/natural"
	"cmend/internal/outline"
	"cmend/internal/syntax"
)

// Evidence is some measures of a repair, by name. Weights have the same form.
type Evidence map[string]float64

// Weigh returns the sum of the measures times their weights.
func (e Evidence) Weigh(weights Evidence) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(e)) { // in one order, so that the last bit is the same too
		sum += e[name] * weights[name]
	}
	return sum
}

// Calibration turns evidence into an order and a confidence. training/calibrate fits it on the dev sets.
type Calibration struct {
	// Cost gives each whole repair its cost in nats.
	Cost Evidence `json:"cost"`
	// Confidence gives the log-odds that the best repair is the one that the student meant.
	Confidence Evidence `json:"confidence"`
	// Sure is the least confidence that cmend vouches for, and below Believed it offers no repair.
	Sure     float64 `json:"sure"`
	Believed float64 `json:"believed"`
}

var (
	//go:embed calibration.json
	firstFile []byte
	//go:embed calibration-second.json
	secondFile []byte

	// The first is for the edit model alone, and the second for it with the line rewriter.
	firstCalibration  = sync.OnceValue(func() Calibration { return parseCalibration(firstFile) })
	secondCalibration = sync.OnceValue(func() Calibration { return parseCalibration(secondFile) })
)

func parseCalibration(file []byte) (c Calibration) {
	if err := json.Unmarshal(file, &c); err != nil {
		panic("calibration: " + err.Error()) // it is part of the source
	}
	return c
}

// Option is one whole repair, as the ranking sees it.
type Option struct {
	Meaning uint64
	// Evidence holds the cost of its steps and the oddities of its program.
	Evidence Evidence
	// Steps describes how it was reached, for the confidence.
	Steps Evidence
	state *state
}

func (s *state) option() Option {
	if s.described == nil {
		o := outline.New(s.program)
		option := Option{natural.Meaning(o), natural.Oddities(o), Evidence{}, s}
		option.Evidence["dropped"], option.Evidence["respelt"] = float64(s.loss.dropped), float64(len(s.loss.gone))
		option.Evidence["lost"] = math.Log1p(float64(s.loss.bytes))
		for at := s; at.parent != nil; at = at.parent {
			at.describeStep(option)
		}
		s.describeLine(o, option)
		s.described = &option
	}
	return *s.described
}

func (s *state) describeStep(option Option) {
	if s.step.Repeats {
		option.Evidence["repeated-cost"] -= math.Log(s.step.Belief)
		return
	}
	option.Evidence["model-cost"] -= math.Log(s.step.Belief)
	option.Evidence["steps"]++
	option.Steps[string(s.step.Action)] = 1
	if !s.step.Advances {
		option.Evidence["stalls"]++
	}
	if s.step.Action == edit.Delete || s.step.Action == edit.Declare || s.step.Action == edit.Rename {
		option.Evidence["step-"+string(s.step.Action)]++
	}
	if s.step.Action == edit.Insert && s.step.Edits[0].Text == ";" {
		option.Steps["insert"], option.Steps["semicolon"] = 0, 1
	}
}

// describeLine looks at the line of the last edit. If more is wrong there, the student may well change more.
func (s *state) describeLine(o *outline.Outline, option Option) {
	if s.parent == nil {
		return
	}
	line := o.Line(o.TokenAt(max(s.step.Edits[0].Start-1, 0)))
	for _, warning := range o.Warnings {
		if line.First <= warning.Token && warning.Token < line.End {
			option.Steps["warned-line"] = 1
		}
	}
	for _, token := range o.Tokens[line.First:line.End] {
		if token.Kind == syntax.String && strings.Contains(strings.ReplaceAll(token.Text, `\n`, ""), `\`) {
			option.Steps["escapes-on-line"] = 1
		}
	}
	option.Steps["warnings"] = math.Log1p(float64(len(o.Warnings)))
}

// Group is the repairs that have one meaning: the cheapest of them, and their probability among all.
type Group struct {
	Option
	Share float64
}

// Rank groups repairs by their meaning, the likeliest first.
func (c Calibration) Rank(options []Option) (groups []Group) {
	costs := make([]float64, len(options))
	order := make([]int, len(options))
	for i, option := range options {
		order[i], costs[i] = i, option.Evidence.Weigh(c.Cost)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	total := 0.0
	for _, i := range order {
		k := slices.IndexFunc(groups, func(g Group) bool { return g.Meaning == options[i].Meaning })
		if k < 0 {
			k, groups = len(groups), append(groups, Group{Option: options[i]})
		}
		weight := math.Exp(costs[order[0]] - costs[i])
		groups[k].Share, total = groups[k].Share+weight, total+weight
	}
	for k := range groups {
		groups[k].Share /= total
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Share, a.Share) })
	return groups
}

// Support is what the confidence in the best group goes by.
func (g Group) Support() Evidence {
	share := min(g.Share, 0.999)
	support := maps.Clone(g.Steps)
	support["bias"], support["log-odds"] = 1, math.Log(share/(1-share))
	support["model-cost"], support["log-model-cost"] = g.Evidence["model-cost"], math.Log(g.Evidence["model-cost"]+0.01)
	support["steps"], support["stalls"] = g.Evidence["steps"], g.Evidence["stalls"]
	support["lost"] = g.Evidence["lost"]
	return support
}

// Confident is the probability that the student meant a group that was ranked first.
func (c Calibration) Confident(best Group) float64 {
	return 1 / (1 + math.Exp(-best.Support().Weigh(c.Confidence)))
}
