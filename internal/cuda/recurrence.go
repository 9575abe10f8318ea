package cuda

import "cmend/internal/device"

func (d *Device) GRUStep(t device.Trace, recurrent device.Factor, before matrix) {
	d.MatMulAdd(t.Recurrent, before, recurrent.(*factor).matrix, matrix{})
	d.threads("gru_cell", values(t.States), t.States, t.Gates, t.Recurrent, t.Before, before)
}

func (d *Device) GRUCellGrad(gates, recurrent, dBefore, before, dStates matrix) {
	d.threads("gru_cell_grad", values(dStates), gates, recurrent, dBefore, before, dStates)
}

func (d *Device) Attend(a device.Attended, weights matrix, spans []device.Span) {
	d.warps("attend_scores", values(a.Scores), a.Scores, a.Queries, a.Vector, a.Keys, spans)
	d.warps("attend_weights", weights.Rows, weights, a.Scores)
	d.threads("attend_context", values(a.Context), a.Context, weights, a.Values, spans)
}

func (d *Device) AddAttendGrad(slopes, a device.Attended, weights matrix, spans []device.Span) {
	totals := d.uninitialized(weights.Rows, weights.Cols)
	defer d.Free(totals)
	d.warps("attend_scores_grad", values(weights), totals, slopes.Values, slopes.Scores, slopes.Context, a.Context, weights, a.Values, spans)
	d.threads("attend_keys_grad", chunks(weights.Cols)*values(a.Queries),
		slopes.Queries, slopes.Vector, slopes.Keys, totals, a.Queries, a.Vector, a.Keys, spans)
}
