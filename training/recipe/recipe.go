// Package recipe says how the edit model and the line rewriter are trained: long on corrupted programs, then
// briefly with many real mistakes.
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

	"cmend/internal/device"
	"cmend/internal/feature"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/internal/rewrite"
	"cmend/training/corpus"
	"cmend/training/example"
	"cmend/training/fit"
	"cmend/training/network"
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

// Options is what a user chooses. The first stage keeps its checkpoint and curves in Dir, and the second in Dir/second-stage.
type Options struct {
	Device               device.Device
	Steps, Width, Layers int
	Seed                 uint64
	Dir                  string
	Resume               bool
	Progress             io.Writer
}

// Train trains an edit model.
func Train(ctx context.Context, o Options, data *corpus.Corpus[example.Example], dev []example.Example) (m *model.Model, err error) {
	config := model.Config{Width: o.Width, Layers: o.Layers, Heads: 4, FeedForward: 3 * o.Width}
	err = stages(o, fit.Defaults().Loop, data, func(loop fit.Loop, draw func(int) example.Example) (err error) {
		m, err = fit.Run(ctx, fit.Options{Loop: loop, Config: config, Schema: feature.Schema(), Init: m}, draw, dev)
		return err
	})
	return m, err
}

// TrainRewriter trains a line rewriter.
func TrainRewriter(ctx context.Context, o Options, data *corpus.Corpus[example.Sequence], dev []example.Sequence) (*sequence.Model, error) {
	m, err := sequence.New(rewrite.Config(sequence.Size{Layers: o.Layers, Width: o.Width, Embedding: o.Width, Attention: o.Width}))
	if err != nil {
		return nil, err
	}
	network.InitializeSequence(m, o.Seed)
	loop := fit.Defaults().Loop
	loop.LearningRate, loop.Clip = 0.005, 1
	return m, stages(o, loop, data, func(loop fit.Loop, draw func(int) example.Sequence) error {
		return fit.RunSequence(ctx, loop, m, draw, dev)
	})
}

func stages[E any](o Options, first fit.Loop, data *corpus.Corpus[E], run func(fit.Loop, func(int) E) error) error {
	first.Device, first.Data = o.Device, data.Digest()
	first.Steps, first.Seed, first.Dir, first.Resume, first.Progress = o.Steps, o.Seed, o.Dir, o.Resume, o.Progress

	second := first
	second.Dir, second.Data = filepath.Join(o.Dir, "second-stage"), fmt.Sprint(first.Data, " after ", first.Steps)
	second.Steps, second.Reports = max(int(float64(first.Steps)*secondSteps), 1), 4
	second.LearningRate, second.AdamRate = first.LearningRate*secondRate, first.AdamRate*secondRate
	second.Dropout, second.FeatureDropout = 0.2, 0.15
	if !o.Resume { // or a later --resume would find that of an earlier run
		if err := os.Remove(filepath.Join(second.Dir, fit.CheckpointName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := run(first, func(i int) E { return data.Draw(i, firstRealShare) }); err != nil || len(data.Real()) < fewestReal {
		return err
	}
	return run(second, func(i int) E { return data.Draw(secondOffset+i, secondRealShare) })
}
