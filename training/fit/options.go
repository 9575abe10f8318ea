package fit

import (
	"errors"
	"fmt"
	"io"

	"cmend/internal/device"
)

// Loop describes a run, whatever its model.
type Loop struct {
	Device device.Device
	Steps  int
	Batch  int // examples a step
	Seed   uint64

	LearningRate   float32 // Muon's peak, for the hidden matrices; at 0, AdamW takes those too
	AdamRate       float32 // AdamW's peak, for the embeddings, the heads and the biases
	WeightDecay    float32 // a step shrinks the weights by this times the learning rate
	Clip           float32 // the most that a value of a gradient may be; 0 for no limit
	Dropout        float32 // share of hidden values zeroed
	FeatureDropout float32 // share of input features left out

	// Data is any text that identifies the examples, so that Resume can refuse a checkpoint of others.
	Data string

	// Dir gets the checkpoint and the curves. If it is empty, nothing is written.
	Dir string
	// Resume continues from the checkpoint in Dir, if there is one. Without it, that checkpoint is replaced.
	Resume bool
	// Reports is how many times in the run the model is scored on dev and a checkpoint is written.
	Reports int
	// Progress, if not nil, gets a line for each report, and a bar if it is a terminal.
	Progress io.Writer
	// Curve, if not nil, gets the loss at each report, in place of the curves' files. On resuming, it gets the earlier ones first.
	Curve func(step int, loss float64)
}

func (o Loop) validate() error {
	isShare := func(x float32) bool { return x >= 0 && x < 1 }
	switch {
	case o.Steps < 1 || o.Batch < 1 || o.Reports < 1:
		return fmt.Errorf("the steps (%d), the batch (%d) and the reports (%d) must each be at least 1", o.Steps, o.Batch, o.Reports)
	case !(o.LearningRate >= 0 && o.AdamRate > 0 && o.WeightDecay >= 0):
		return fmt.Errorf("the rate of AdamW (%g) must be above 0, and that of Muon (%g) and the weight decay (%g) at least 0",
			o.AdamRate, o.LearningRate, o.WeightDecay)
	case !isShare(o.Dropout) || !isShare(o.FeatureDropout):
		return fmt.Errorf("the dropout (%g) and the feature dropout (%g) must be at least 0 and below 1", o.Dropout, o.FeatureDropout)
	case o.Resume && o.Dir == "":
		return errors.New("resuming needs the folder that holds the checkpoint")
	}
	return nil
}
