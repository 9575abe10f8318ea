package ops

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

// bench builds a graph on three windows that leave some of its rows unused.
type bench struct {
	*Graph
	rng        *rand.Rand
	windows    *Groups
	parameters []matrix
	noise      *rand.PCG // reset before each run, so that dropout repeats itself
}

func newBench() *bench {
	b := &bench{Graph: NewGraph(device.CPU{}), rng: rand.New(rand.NewPCG(1, 2)), windows: &Groups{Capacity: 20}, noise: new(rand.PCG)}
	for _, n := range []int{5, 1, 10} {
		b.windows.Add(n)
	}
	return b
}

func (b *bench) random(rows, cols int) matrix {
	m := kernel.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(b.rng.NormFloat64())
	}
	return m
}

func (b *bench) weights(rows, cols int) Tensor {
	b.parameters = append(b.parameters, b.random(rows, cols))
	return b.Parameter(fmt.Sprint("p", len(b.parameters)), b.parameters[len(b.parameters)-1])
}

func (b *bench) tokens(cols int) Tensor {
	t := b.weights(b.windows.Capacity, cols)
	t.groups = b.windows
	return t
}

// project reduces y to a loss in which each value has its own random weight.
func (b *bench) project(y Tensor) Tensor {
	weights := b.random(y.rows, y.cols).Data
	return b.apply("project", nil, size{1, 1}, []Tensor{y},
		func(loss matrix, x []matrix) { loss.Data[0] = kernel.Dot(x[0].Data, weights) },
		func(dX matrix, _ []matrix, dLoss matrix) { kernel.Scale(dX.Data, dLoss.Data[0], weights) })
}

func lists(all ...[]int32) *Lists {
	l := new(Lists)
	for _, list := range all {
		l.Add(list...)
	}
	return l
}

func TestGradients(t *testing.T) {
	for name, build := range map[string]func(b *bench) Tensor{
		"gather": func(b *bench) Tensor {
			rows := new(Lists)
			for i := range int32(16) {
				rows.Add([]int32{i % 3, i % 5, 1}[:i%4]...)
			}
			return b.Gather(b.weights(6, 35), b.windows, rows)
		},
		"linear":        func(b *bench) Tensor { return b.Linear(b.tokens(7), b.weights(7, 19), b.weights(1, 19)) },
		"linear to one": func(b *bench) Tensor { return b.Linear(b.tokens(7), b.weights(7, 1), b.weights(1, 1)) },
		"residual": func(b *bench) Tensor {
			x := b.tokens(9)
			return b.Linear(b.Norm(x), b.weights(9, 9), b.weights(1, 9), x)
		},
		"norm":         func(b *bench) Tensor { return b.Norm(b.tokens(19)) },
		"squared ReLU": func(b *bench) Tensor { return b.SquaredReLU(b.tokens(19)) },
		"convolve":     func(b *bench) Tensor { return b.Convolve(b.tokens(19), b.weights(5, 19)) },
		"shift":        func(b *bench) Tensor { return b.Shift(b.tokens(19)) },
		"attention":    func(b *bench) Tensor { return b.Attention(b.tokens(3*10), 2) },
		"dropout":      func(b *bench) Tensor { return b.Dropout(b.tokens(19), 0.3, rand.New(b.noise)) },
		"choice loss":  func(b *bench) Tensor { return b.ChoiceLoss(b.tokens(7), lists([]int32{3, 34, 8}, nil, []int32{69})) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench()
			b.expectNumericalGradients(t, b.project(build(b)))
		})
	}
}

func (b *bench) expectNumericalGradients(t *testing.T, loss Tensor) {
	const scale, step = 0.5, 1. / 64
	machine, err := b.Compile(loss)
	if err != nil {
		t.Fatal(err)
	}
	run := func() float64 {
		b.noise.Seed(3, 4)
		if err := machine.Run(scale); err != nil {
			t.Fatal(err)
		}
		return scale * float64(loss.Value().Data[0])
	}
	for p, parameter := range b.parameters {
		largest := 0.0
		for i, value := range parameter.Data {
			parameter.Data[i] = value + step
			above := run()
			parameter.Data[i] = value - step
			want := (above - run()) / (2 * step)
			parameter.Data[i] = value
			run()
			if got := float64(machine.Gradient(p).Data[i]); !(math.Abs(got-want) < 1e-2*(0.5+math.Abs(want))) {
				t.Fatalf("parameter %d, value %d: the gradient is %g, and numerically %g", p, i, got, want)
			}
			largest = max(largest, math.Abs(want))
		}
		if largest < 0.05 {
			t.Errorf("parameter %d hardly changes the loss, so nothing was checked", p)
		}
	}
}

func (b *bench) value(t *testing.T, y Tensor) []float32 {
	t.Helper()
	machine, err := b.Compile(b.project(y))
	if err == nil {
		err = machine.Run(1)
	}
	if err != nil {
		t.Fatal(err)
	}
	return y.Value().Data
}

func TestChoiceLossSumsTheRightChoices(t *testing.T) {
	b := newBench()
	scores := b.tokens(2)
	clear(b.parameters[0].Data)
	got := b.value(t, b.ChoiceLoss(scores, lists([]int32{0, 9}, nil, []int32{4})))[0]
	if want := -math.Log(2./10) - math.Log(1./20); math.Abs(float64(got)-want) > 1e-5 {
		t.Errorf("the loss is %g, want %g", got, want)
	}
}

func TestDropoutKeepsTheMean(t *testing.T) {
	b := newBench()
	x := b.tokens(500)
	for i := range b.parameters[0].Data {
		b.parameters[0].Data[i] = 1
	}
	y := b.value(t, b.Dropout(x, 0.25, b.rng))
	var mean, dropped float64
	for _, v := range y {
		mean += float64(v) / float64(len(y))
		if v == 0 {
			dropped += 1 / float64(len(y))
		}
	}
	if math.Abs(mean-1) > 0.03 || math.Abs(dropped-0.25) > 0.03 {
		t.Errorf("the mean is %g with %g dropped, want 1 and 0.25", mean, dropped)
	}
}
