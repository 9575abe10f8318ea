package cuda

import (
	"cmend/internal/device"
	"cmend/internal/kernel"
)

func (d *Device) Linear(y, x, w, bias, residual matrix) {
	if residual.Data == nil {
		d.Copy(y, kernel.Repeat(bias.Data, y.Rows))
	} else {
		d.threads("add_bias", values(y), y, residual, bias)
	}
	d.MatMulAdd(y, x, w, y)
}

func (d *Device) BiasGrad(dBias, dY matrix) {
	d.Clear(dBias)
	d.threads("add_rows", chunks(dY.Rows)*dY.Cols, dBias, dY)
}

func (d *Device) Gather(y, table matrix, lists *device.Lists) {
	d.threads("gather", values(y), y, table, starts(lists, y.Rows), lists.Values())
}

func (d *Device) Scatter(dTable, dY matrix, lists *device.Lists) {
	d.threads("scatter", values(dY), dTable, dY, starts(lists, dY.Rows), lists.Values())
}

func (d *Device) Mask(y, x, sequence matrix, starts []int32) {
	d.threads("mask", values(y), y, x, sequence, starts[:y.Rows])
}

func (d *Device) ChoiceLoss(loss, slopes, scores matrix, groups *device.Groups, right *device.Lists) {
	n := groups.Len()
	d.Clear(loss)
	d.warps("choice_loss", n, loss, slopes, scores, starts(groups, n), starts(right, n), right.Values())
}

// starts returns where the first n lists or groups start, and where the last of them ends.
func starts(parts interface{ Start(i int) int }, n int) []int32 {
	all := make([]int32, n+1)
	for i := range all {
		all[i] = int32(parts.Start(i))
	}
	return all
}
