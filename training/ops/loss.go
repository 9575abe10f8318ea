package ops

import "cmend/internal/kernel"

// ChoiceLoss takes one softmax over all the scores of each group, and sums -log of the total
// probability of the group's right choices. scores: [N, C], result: [1, 1].
//
// List i of right holds distinct indices into group i's scores, counted row by row.
// A group whose list is empty adds nothing.
func (g *Graph) ChoiceLoss(scores Tensor, right *Lists) Tensor {
	groups := scores.groups
	// The gradient is the softmax over all choices, less the softmax over the right ones alone.
	gradient := kernel.NewMatrix(scores.rows, scores.cols)
	var chosen []float32
	return g.apply("choiceLoss", nil, size{1, 1}, []Tensor{scores},
		func(loss matrix, x []matrix) {
			loss.Data[0] = 0
			for i := range groups.Len() {
				all, slopes := x[0].Slice(groups.Span(i)).Data, gradient.Slice(groups.Span(i)).Data
				chosen = chosen[:0]
				for _, choice := range right.At(i) {
					chosen = append(chosen, all[choice])
				}
				if len(chosen) == 0 {
					clear(slopes)
					continue
				}
				loss.Data[0] += kernel.Softmax(slopes, all) - kernel.Softmax(chosen, chosen)
				for j, choice := range right.At(i) {
					slopes[choice] -= chosen[j]
				}
			}
		},
		func(dScores matrix, _ []matrix, dLoss matrix) {
			kernel.Scale(dScores.Data, dLoss.Data[0], gradient.Data)
		})
}
