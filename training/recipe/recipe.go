// Package recipe says how the edit model is trained: long on corrupted programs, then briefly with many real mistakes.
//
// Real pairs are few. Mixed in at their final share from the start, they are learned by heart, noise and all.
package recipe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"cmend/internal/feature"
	"cmend/internal/model"
	"cmend/training/corpus"
	"cmend/training/example"
	"cmend/training/fit"
)

const (
	firstRealShare  = 0.04
	secondRealShare = 0.5
	// The second stage has this fraction of the first's steps and learning rates, and needs fewestReal mistakes.
	secondSteps = 0.1
	secondRate  = 0.3
	fewestReal  = 200
	// secondOffset is where in the stream of examples the second stage starts, past any that the first can reach.
	secondOffset = 1 << 28
)

// Options is what a user chooses.
type Options struct {
	Steps, Width, Layers int
	Seed                 uint64
	Dir                  string
	Resume               bool
	Progress             io.Writer
}

// Train runs both stages. The first keeps its checkpoint and curves in Dir, and the second in Dir/second-stage.
func Train(ctx context.Context, options Options, data *corpus.Corpus, dev []example.Example) (*model.Model, error) {
	first := fit.Defaults()
	first.Config = model.Config{Width: options.Width, Layers: options.Layers, Heads: 4, FeedForward: 3 * options.Width}
	first.Schema, first.Data = feature.Schema(), data.Digest()
	first.Steps, first.Seed, first.Dir, first.Resume, first.Progress = options.Steps, options.Seed, options.Dir, options.Resume, options.Progress

	second := first
	second.Dir, second.Data = filepath.Join(options.Dir, "second-stage"), fmt.Sprint(first.Data, " after ", first.Steps)
	second.Steps, second.Reports = max(int(float64(first.Steps)*secondSteps), 1), 4
	second.LearningRate, second.AdamRate = first.LearningRate*secondRate, first.AdamRate*secondRate
	second.Dropout, second.FeatureDropout = 0.2, 0.15
	if !options.Resume { // or a later --resume would find that of an earlier run
		if err := os.Remove(filepath.Join(second.Dir, fit.CheckpointName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}

	trained, err := fit.Run(ctx, first, func(i int) example.Example { return data.Draw(i, firstRealShare) }, dev)
	if err != nil || len(data.Real()) < fewestReal {
		return trained, err
	}
	second.Init = trained
	return fit.Run(ctx, second, func(i int) example.Example { return data.Draw(secondOffset+i, secondRealShare) }, dev)
}
