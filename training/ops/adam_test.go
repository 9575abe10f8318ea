package ops

import (
	"math"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"

	"cmend/internal/kernel"
)

// square is a parameter whose loss is half its square.
type square struct{ kernel.Matrix }

func (s square) Value() gorgonia.Value { return Dense(s.Matrix) }

func (s square) Grad() (gorgonia.Value, error) {
	return Dense(kernel.Shape(slices.Clone(s.Data), s.Rows, s.Cols)), nil
}

func TestAdamAgreesWithGorgonia(t *testing.T) {
	got, momentum, variance := []float32{3, -0.2, 0.01, 1}, make([]float32, 4), make([]float32, 4)
	want := square{kernel.Shape(slices.Clone(got), 2, 2)}
	stock := gorgonia.NewAdamSolver(gorgonia.WithLearnRate(0.1), gorgonia.WithBeta2(0.99))
	for step := range 10 {
		kernel.Adam(got, slices.Clone(got), momentum, variance, step+1, 0.1, 0)
		if err := stock.Step([]gorgonia.ValueGrad{want}); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.EqualFunc(got, want.Data, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		t.Errorf("got %v, want %v", got, want.Data)
	}
}
