package ablation

import (
	"fmt"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/training/ops"
)

// network is a classifier as a gorgonia graph, with room for one batch. It shares the classifier's weights.
type network struct {
	*classifier
	machine      *ops.Machine
	parameters   []parameter
	output, loss ops.Tensor

	// These describe the batch.
	distinct, traces ops.Groups
	embedded         kernel.Matrix // a row for each distinct word
	forest           ops.Forest
	labels           []ops.Label
}

// parameter is a matrix of weights, with what Adam remembers of it.
type parameter struct{ weights, momentum, variance []float32 }

func newNetwork(c *classifier, traces, tokens int) (*network, error) {
	n := &network{classifier: c, labels: make([]ops.Label, traces)}
	n.traces.Capacity, n.forest.Waves.Capacity, n.distinct.Capacity = traces, tokens, min(tokens, c.vectors.Rows)
	n.embedded = kernel.NewMatrix(n.distinct.Capacity, embeddingWidth)

	g := ops.NewGraph(device.CPU{})
	learned := func(weights kernel.Matrix) ops.Tensor {
		size := len(weights.Data)
		n.parameters = append(n.parameters, parameter{weights.Data, make([]float32, size), make([]float32, size)})
		return g.Parameter(fmt.Sprint("weights", len(n.parameters)), weights)
	}
	x := g.Project(n.embedded, &n.distinct, learned(c.input))
	x = g.LSTM(x, learned(c.recurrent), &n.forest)
	x = g.Pool(x, &n.forest, &n.traces)
	for _, l := range c.mlp {
		x = g.Linear(x, learned(l.weight), learned(l.bias))
	}
	n.output, n.loss = x, g.BinaryLoss(x, n.labels)

	var err error
	n.machine, err = g.Compile(n.loss)
	return n, err
}

// run computes the batch's outputs, loss and gradients.
func (n *network) run(batch []example) error {
	rows, sequences := map[int32]int32{}, make([][]int32, len(batch))
	for i, e := range batch {
		n.labels[i] = ops.Label{Yes: e.pass, Weight: e.weight}
		for _, word := range e.words {
			row, known := rows[word]
			if !known {
				row = int32(len(rows))
				rows[word] = row
				copy(n.embedded.Row(int(row)), n.vectors.Row(int(word)))
			}
			sequences[i] = append(sequences[i], row)
		}
	}
	n.forest.Fill(sequences)
	n.distinct.Reset()
	n.distinct.Add(len(rows))
	n.traces.Reset()
	n.traces.Add(len(batch))
	return n.machine.Run(1)
}
