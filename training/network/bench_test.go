package network

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/training/example"
)

var (
	benchSchema  = model.Schema{Token: features(35, 16), Name: features(12, 8), Edits: make([]model.Edit, 200)}
	benchConfigs = []model.Config{model.DefaultConfig(), {Width: 128, Layers: 4, Heads: 4, FeedForward: 384}}
)

// benchBatch gives every fourth example a question about 20 names.
func benchBatch(size int, tokens func(rng *rand.Rand) int) (batch []example.Example) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range size {
		var names []int
		if i%4 == 0 {
			names = []int{20}
		}
		batch = append(batch, randomExample(rng, benchSchema, tokens(rng), names...))
	}
	return batch
}

func eachConfig(b *testing.B, name string, examples int, prepare func(b *testing.B, m *model.Model) (run func())) {
	for _, config := range benchConfigs {
		b.Run(fmt.Sprintf("%dx%d%s", config.Layers, config.Width, name), func(b *testing.B) {
			m, err := model.New(config, benchSchema)
			if err != nil {
				b.Fatal(err)
			}
			Initialize(m, 1)
			run := prepare(b, m)
			run()
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.N*examples)/b.Elapsed().Seconds(), "examples/s")
		})
	}
}

// BenchmarkGradients times the loss and its gradients for windows of 48 tokens. Run it with -cpu 1.
func BenchmarkGradients(b *testing.B) {
	batch := benchBatch(packTokens/48, func(*rand.Rand) int { return 48 })
	eachConfig(b, "/fused", len(batch), func(b *testing.B, m *model.Model) func() {
		n := newNetwork(b, m, Noise{})
		return func() { lossOf(b, n, batch, 0) }
	})
	eachConfig(b, "/stock", len(batch), func(b *testing.B, m *model.Model) func() {
		s := newStock(b, m, batch)
		return func() { s.run(b) }
	})
}

// BenchmarkStep times whole steps, with dropout and the solver, for windows of 32 to 64 tokens.
func BenchmarkStep(b *testing.B) {
	batch := benchBatch(64, func(rng *rand.Rand) int { return 32 + rng.IntN(33) })
	eachConfig(b, "", len(batch), func(b *testing.B, m *model.Model) func() {
		n := newNetwork(b, m, Noise{Dropout: 0.1, FeatureDropout: 0.03})
		solver := NewSolver(device.CPU{}, m.Parameters(), Schedule{Steps: 1 << 20, MuonRate: 0.01, AdamRate: 0.005})
		return func() {
			lossOf(b, n, batch, uint64(solver.Done))
			if err := solver.Step(n.Parameters()); err != nil {
				b.Fatal(err)
			}
		}
	})
}
