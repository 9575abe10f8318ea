package ops

import (
	"math"

	"cmend/internal/kernel"
)

// Project multiplies fixed rows, which get no gradient, by weight. The caller fills the rows in use
// before each run. rows: [N, In], weight: [In, Out], result: [N, Out].
func (g *Graph) Project(rows matrix, groups *Groups, weight Tensor) Tensor {
	var packed kernel.Packed
	return g.apply("project", groups, size{groups.Capacity, weight.cols}, []Tensor{weight},
		func(y matrix, x []matrix) {
			clear(y.Data)
			packed.Set(x[0])
			packed.AddProduct(y, rows.Slice(0, y.Rows))
		},
		func(dWeight matrix, _ []matrix, dY matrix) { packed.WeightGrad(dWeight, rows.Slice(0, dY.Rows), dY) })
}

// Label is the right answer to a question of yes or no, and how much it counts.
type Label struct {
	Yes    bool
	Weight float32
}

// BinaryLoss sums the weighted cross-entropy of the sigmoid of each logit. The caller fills a label for each
// row in use before each run. logits: [N, 1], result: [1, 1].
func (g *Graph) BinaryLoss(logits Tensor, labels []Label) Tensor {
	slopes := make([]float32, logits.rows)
	return g.apply("binaryLoss", nil, size{1, 1}, []Tensor{logits},
		func(loss matrix, x []matrix) {
			loss.Data[0] = 0
			for i, logit := range x[0].Data {
				sign := 1.0
				if labels[i].Yes {
					sign = -1
				}
				// wrong is the logit of the wrong answer, and the loss is log(1 + e^wrong).
				wrong := sign * float64(logit)
				loss.Data[0] += labels[i].Weight * float32(max(wrong, 0)+math.Log1p(math.Exp(-math.Abs(wrong))))
				slopes[i] = labels[i].Weight * float32(sign/(1+math.Exp(-wrong)))
			}
		},
		func(dLogits matrix, _ []matrix, dLoss matrix) { kernel.Scale(dLogits.Data, dLoss.Data[0], slopes) })
}
