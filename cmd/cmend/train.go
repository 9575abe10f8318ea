package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/moby/sys/atomicwriter"

	"cmend/training/corpus"
	"cmend/training/recipe"
)

type trainCommand struct {
	Data []string `arg:"" name:"path" help:"A folder of .c files, where NAME.fixed.c is the fix of NAME.c; or JSON Lines with code and, optionally, fixed."`

	Dev    []string `placeholder:"PATH" sep:"none" help:"Programs to score the model on as it learns. By default, one in twenty is held back. May be repeated."`
	Out    string   `default:"cmend-model" placeholder:"DIR" help:"Where the model, its checkpoint and its curves go; cmend-model by default."`
	Resume bool     `help:"Go on from the checkpoint in that folder."`
	Steps  int      `default:"10000" help:"How many batches of 64 examples to learn from."`
	Width  int      `default:"64" help:"The network's width, a multiple of 16."`
	Layers int      `default:"3" help:"The network's depth."`
	Seed   uint64   `default:"1" help:"The same seed and data give the same model."`
}

func (c *trainCommand) Run(ctx context.Context) error {
	debug.SetGCPercent(400) // drawing examples makes little but garbage
	train, dev, err := corpus.Load(c.Data, c.Dev, c.Seed)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Learning from %d correct programs and %d real mistakes.\n", train.Programs(), len(train.Real()))

	options := recipe.Options{
		Steps: c.Steps, Width: c.Width, Layers: c.Layers, Seed: c.Seed, Dir: c.Out, Resume: c.Resume, Progress: os.Stderr,
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	trained, err := recipe.Train(ctx, options, train, dev)
	if errors.Is(err, context.Canceled) {
		return errors.New("training was stopped; run the same command with --resume to go on")
	} else if err != nil {
		return err
	}
	data, err := trained.Save()
	if err != nil {
		return err
	}
	path := filepath.Join(c.Out, "edit.safetensors")
	if err := atomicwriter.WriteFile(path, data, 0o644); err != nil {
		return err
	}
	fmt.Printf("Wrote the model, and its curves beside it. Use it with: cmend fix --model %s FILE\n", visible(path))
	return nil
}
