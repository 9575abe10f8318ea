package fit

import (
	"errors"
	"fmt"
	"io"

	"cmend/internal/model"
)

// Options describes a run. Start from Defaults, and set at least Schema.
type Options struct {
	Config model.Config
	Schema model.Schema
	Steps  int
	Batch  int // examples a step
	Seed   uint64

	LearningRate   float32 // Muon's peak, for the hidden matrices
	AdamRate       float32 // AdamW's peak, for the embeddings, the heads and the biases
	WeightDecay    float32 // a step shrinks the weights by this times the learning rate
	Dropout        float32 // share of hidden values zeroed
	FeatureDropout float32 // share of input features left out

	// Init, if not nil, gives the first weights and is not changed. Its Config and Schema must be the run's.
	Init *model.Model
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
}

// Defaults returns the options for the default network.
func Defaults() Options {
	return Options{
		Config: model.DefaultConfig(), Steps: 6000, Batch: 64, Seed: 1,
		LearningRate: 0.01, AdamRate: 0.005, WeightDecay: 0.05, FeatureDropout: 0.03,
		Reports: 20,
	}
}

func (o Options) validate() error {
	isShare := func(x float32) bool { return x >= 0 && x < 1 }
	switch {
	case o.Steps < 1 || o.Batch < 1 || o.Reports < 1:
		return fmt.Errorf("the steps (%d), the batch (%d) and the reports (%d) must each be at least 1", o.Steps, o.Batch, o.Reports)
	case !(o.LearningRate > 0 && o.AdamRate > 0 && o.WeightDecay >= 0):
		return fmt.Errorf("the learning rates (%g, %g) must be above 0, and the weight decay (%g) at least 0",
			o.LearningRate, o.AdamRate, o.WeightDecay)
	case !isShare(o.Dropout) || !isShare(o.FeatureDropout):
		return fmt.Errorf("the dropout (%g) and the feature dropout (%g) must be at least 0 and below 1", o.Dropout, o.FeatureDropout)
	case o.Resume && o.Dir == "":
		return errors.New("resuming needs the folder that holds the checkpoint")
	case o.Init != nil && o.Init.Config() != o.Config:
		return fmt.Errorf("the model to start from has the size %+v, and the run has %+v", o.Init.Config(), o.Config)
	case o.Init != nil && !o.Init.Schema().Matches(o.Schema):
		return errors.New("the model to start from has other features or edits than the run")
	}
	return nil
}
