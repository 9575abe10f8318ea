package deepfix

import (
	"context"
	"fmt"
	"math/rand/v2"

	"cmend/internal/deepfix"
	"cmend/internal/model/sequence"
	"cmend/training/example"
	"cmend/training/fit"
	"cmend/training/network"
)

const devCases = 400

// Recipe is a size, and how to train it.
type Recipe struct {
	sequence.Size
	fit.Loop
	// Guided teaches the attention where to look, starts on the shortest programs, mistypes more braces, and
	// sizes the first weights to their layers. Each of these saves steps. The network for names, which learns
	// sooner, then takes half of them.
	Guided bool
}

// The named configurations. Small is that of the built-in weights.
var (
	Small = Recipe{
		Size:   sequence.Size{Layers: 2, Width: 128, Embedding: 48, Attention: 64},
		Loop:   fit.Loop{Steps: 12000, Batch: 64, LearningRate: 0.005, AdamRate: 0.003, WeightDecay: 0.02, Clip: 1, Reports: 20},
		Guided: true,
	}
	Published = Recipe{
		Size: sequence.Size{Layers: 4, Width: 300, Embedding: 50, Attention: 300},
		Loop: fit.Loop{Steps: 40000, Batch: 128, AdamRate: 0.001, Clip: 1, Dropout: 0.2, Reports: 20},
	}
)

// Train trains one network, and scores it on mutations of dev.
func Train(ctx context.Context, r Recipe, which Network, data, dev *Data) (*sequence.Model, error) {
	m, err := sequence.New(deepfix.Config(r.Size))
	if err != nil {
		return nil, err
	}
	if r.Guided && which == Names {
		r.Steps = (r.Steps + 1) / 2
	}
	if r.Guided {
		network.InitializeSequence(m, r.Seed)
	} else {
		network.InitializeUniform(m, r.Seed)
	}
	var scored []example.Sequence
	cases := dev.Cases(which, 1, r.Seed)
	for i := 0; i < len(cases); i += 1 + len(cases)/devCases {
		scored = append(scored, cases[i].example())
	}
	r.Data = fmt.Sprint(which, " ", data.digest, " guided ", r.Guided)
	return m, fit.RunSequence(ctx, r.Loop, m, func(i int) example.Sequence {
		random := rand.New(rand.NewPCG(r.Seed, uint64(i)))
		if !r.Guided {
			c := data.draw(which, evenTypos, 1, random)
			c.guides = nil
			return c.example()
		}
		done := float64(i) / float64(r.Steps*r.Batch)
		return data.draw(which, moreBraces, min(0.1+1.6*done*done, 1), random).example()
	}, scored)
}
