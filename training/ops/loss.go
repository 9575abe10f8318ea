package ops

// ChoiceLoss takes one softmax over all the scores of each group, and sums -log of the total
// probability of the group's right choices. scores: [N, C], result: [1, 1].
//
// List i of right holds distinct indices into group i's scores, counted row by row.
// A group whose list is empty adds nothing.
func (g *Graph) ChoiceLoss(scores Tensor, right *Lists) Tensor {
	slopes := g.device.New(scores.rows, scores.cols)
	return g.apply("choiceLoss", nil, size{1, 1}, []Tensor{scores},
		func(loss matrix, x []matrix) {
			g.device.ChoiceLoss(loss, slopes.Slice(0, x[0].Rows), x[0], scores.groups, right)
		},
		func(dScores matrix, _ []matrix, dLoss matrix) {
			g.device.ScaleBy(dScores, dLoss, slopes.Slice(0, dScores.Rows))
		})
}
