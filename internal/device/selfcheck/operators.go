package selfcheck

import (
	"cmend/internal/device"
	"cmend/internal/kernel"
)

// operators has an entry for each method of device.Device that computes or moves something.
var operators = []struct {
	name string
	run  func(t *trial)
}{
	{"New", func(t *trial) { t.made = append(t.made, t.New(t.Rows, t.Width)) }},
	{"Upload", func(t *trial) { t.Upload(t.x(1), device.Fetch(t, t.x(1))) }},
	{"Clear", func(t *trial) { t.Clear(t.x(1)) }},
	{"Copy", func(t *trial) {
		t.Copy(t.x(1), kernel.Repeat(t.random(1, t.Width).Data, t.Rows))
		if t.Rows > 0 {
			t.Copy(t.x(3).Columns(1, t.Width), t.x(2).Columns(t.Width, t.Width))
		}
	}},
	{"Combine", func(t *trial) {
		x := t.x(1)
		t.Combine(t.x(1), 2, x, -3, t.x(1))
		t.Combine(x, 0.5, x, 1, t.x(1))
	}},
	{"ScaleBy", func(t *trial) { t.ScaleBy(t.x(1), t.random(1, 1), t.x(1)) }},
	{"MatMulAdd", func(t *trial) {
		w, sum := t.Width, t.x(3)
		t.MatMulAdd(sum, t.x(1), t.weights(w, 3*w), sum)
		t.MatMulAdd(t.x(1), t.x(3), t.weights(w, 3*w).T(), matrix{})
		t.MatMulAdd(t.x(3), t.x(1), t.weights(3*w, w).T(), matrix{})
		t.MatMulAdd(t.random(w, 2*w), t.x(1).T(), t.x(2), matrix{})
	}},
	{"NewFactor", func(t *trial) {
		factor, w := t.NewFactor(), t.weights(t.Width, 3*t.Width)
		factor.Set(w)
		factor.AddProduct(t.x(3), t.x(1))
		factor.Set(w.T())
		factor.AddProduct(t.x(1), t.x(3))
	}},

	{"Linear", func(t *trial) {
		x, w, bias, y := t.x(2), t.weights(2*t.Width, t.Width), t.random(1, t.Width), t.x(1)
		t.Linear(t.x(1), x, w, bias, matrix{})
		t.Linear(t.x(1), x, w, bias, y)
		t.Linear(y, x, w, bias, y)
	}},
	{"BiasGrad", func(t *trial) { t.BiasGrad(t.random(1, t.Width), t.x(1)) }},
	{"Gather", func(t *trial) { t.Gather(t.x(1), t.random(9, t.Width), t.lists(9)) }},
	{"Scatter", func(t *trial) { t.Scatter(t.random(9, t.Width), t.x(1), t.lists(9)) }},
	{"Mask", func(t *trial) {
		starts := make([]int32, t.Rows)
		for i := range starts {
			starts[i] = t.index(50)
		}
		t.Mask(t.x(1), t.x(1), t.positive(1, 50+t.Width), starts)
	}},
	{"ChoiceLoss", choiceLoss},

	{"Norm", func(t *trial) { t.Norm(t.x(2), t.x(2)) }},
	{"NormGrad", func(t *trial) { t.NormGrad(t.x(3), t.x(3), t.x(3)) }},
	{"SquaredReLU", func(t *trial) { t.SquaredReLU(t.x(1), t.x(1)) }},
	{"SquaredReLUGrad", func(t *trial) { t.SquaredReLUGrad(t.x(1), t.x(1), t.x(1)) }},
	{"Convolve", func(t *trial) { t.Convolve(t.x(1), t.x(1), t.random(5, t.Width), t.windows()) }},
	{"ConvolveGrad", func(t *trial) { t.ConvolveGrad(t.x(1), t.random(5, t.Width), t.x(1), t.windows()) }},
	{"TapsGrad", func(t *trial) { t.TapsGrad(t.random(5, t.Width), t.x(1), t.x(1), t.windows()) }},
	{"Shift", func(t *trial) { t.Shift(t.x(2), t.x(1), t.windows()) }},
	{"ShiftGrad", func(t *trial) { t.ShiftGrad(t.x(1), t.x(2), t.windows()) }},
	{"NewSelfAttention", func(t *trial) {
		const heads = 2
		attention, qkv, windows := t.NewSelfAttention(heads), t.x(3*heads), t.windows()
		attention.Forward(t.x(heads), qkv, windows)
		attention.Backward(t.x(3*heads), qkv, t.x(heads), windows)
	}},

	{"GRUStep", func(t *trial) {
		factor, trace := t.NewFactor(), device.Trace{Gates: t.x(3), Recurrent: t.x(3), Before: t.x(1), States: t.x(1)}
		factor.Set(t.weights(t.Width, 3*t.Width))
		t.GRUStep(trace, factor, t.x(1))
		t.GRUStep(trace, factor, trace.Before)
	}},
	{"GRUCellGrad", func(t *trial) {
		spent := t.New(t.Rows, t.Width)
		t.Copy(spent, t.x(1))
		t.GRUCellGrad(t.positive(t.Rows, 3*t.Width), t.x(3), t.x(1), t.x(1), spent)
	}},
	{"Attend", func(t *trial) { attend(t) }},
	{"AddAttendGrad", func(t *trial) {
		a, weights, spans := attend(t)
		t.AddAttendGrad(attended(t, len(spans)), a, weights, spans)
	}},

	{"Adam", func(t *trial) { t.Adam(t.x(1), t.x(1), t.x(1), t.positive(t.Rows, t.Width), 3, 0.5, 0.2) }},
	{"Clip", func(t *trial) { t.Clip(t.x(1), 0.7) }},
	{"Normalize", func(t *trial) { t.Normalize(t.x(1)) }},
}

func choiceLoss(t *trial) {
	groups, right := t.windows(), new(device.Lists)
	for i := range groups.Len() {
		start, end := groups.Span(i)
		var list []int32
		for _, choice := range t.rng.Perm((end - start) * t.Width) {
			list = append(list, int32(choice))
		}
		right.Add(list[:min(len(list), []int{1, 40, 0, 3}[i%4])]...)
	}
	t.ChoiceLoss(t.random(1, 1), t.x(1), t.x(1), groups, right)
}

// longest is more than any window's length.
const longest = 103

func attended(t *trial, queries int) device.Attended {
	return device.Attended{
		Context: t.random(queries, 2*t.Width), Scores: t.random(queries, longest), Queries: t.random(queries, t.Width),
		Vector: t.random(1, t.Width), Keys: t.x(1), Values: t.x(2),
	}
}

func attend(t *trial) (a device.Attended, weights matrix, spans []device.Span) {
	t.windows().Each(func(start, end int) { spans = append(spans, device.Span{Start: int32(start), End: int32(end)}) })
	t.rng.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	a, weights = attended(t, len(spans)), t.random(len(spans), longest)
	t.Attend(a, weights, spans)
	return a, weights, spans
}
