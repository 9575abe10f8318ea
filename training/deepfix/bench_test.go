package deepfix

import (
	"math/rand/v2"
	"testing"
	"time"

	"cmend/internal/deepfix"
	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model/sequence"
	"cmend/training/corpus"
	"cmend/training/example"
	"cmend/training/network"
)

// BenchmarkPublished times whole steps of the 4 x 300 network, solver included, in turns with bare products of
// large matrices. Only the network's products with its weights count as its work. Run it with -cpu 1.
func BenchmarkPublished(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	rows, err := corpus.Read("../../testdata/programs")
	must(err)
	m, err := sequence.New(deepfix.Config(Published.Size))
	must(err)
	network.InitializeUniform(m, 1)
	n, err := network.NewSequence(device.CPU{}, m, network.Noise{Dropout: Published.Dropout}, Published.Batch)
	must(err)
	solver := network.NewSolver(device.CPU{}, m.Parameters, network.Schedule{Steps: 1 << 20, AdamRate: Published.AdamRate, Clip: Published.Clip})

	data, random := NewData(rows), rand.New(rand.NewPCG(1, 2))
	var batch []example.Sequence
	var read, written int
	for range Published.Batch {
		e := data.draw(Typos, evenTypos, 1, random).example()
		batch, read, written = append(batch, e), read+e.Tokens.Len(), written+len(e.Output)+1
	}
	encoder, decoder := len(m.Keys.Weight.Data), len(m.Feed.Weight.Data)+len(m.Query.Data)+len(m.Output.Weight.Data)
	for i, layer := range m.Forward {
		encoder += len(layer.Weight.Data) + len(layer.Recurrent.Data)
		decoder += len(m.Decoder[i].Weight.Data) + len(m.Decoder[i].Recurrent.Data)
	}
	work := 6 * float64(read*encoder+written*decoder)

	const side, products = 1024, 50
	x, y := kernel.NewMatrix(side, side), kernel.NewMatrix(side, side)
	for i := range x.Data {
		x.Data[i] = random.Float32()
	}
	var training, bare time.Duration
	for b.Loop() {
		began := time.Now()
		_, err := n.Gradients(batch, 1)
		must(err)
		must(solver.Step(n.Parameters()))
		training, began = training+time.Since(began), time.Now()
		for range products {
			device.CPU{}.MatMulAdd(y, x, x, kernel.Matrix{})
		}
		bare += time.Since(began)
	}
	rate, bareRate := float64(b.N)*work/float64(training), float64(b.N)*products*2*side*side*side/float64(bare)
	b.ReportMetric(float64(b.N*read)/training.Seconds(), "tokens/s")
	b.ReportMetric(rate, "GFLOP/s")
	b.ReportMetric(bareRate, "bare-GFLOP/s")
	b.ReportMetric(rate/bareRate, "of-bare")
}
