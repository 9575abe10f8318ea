package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/moby/sys/atomicwriter"

	"cmend/internal/device"
	"cmend/training/corpus"
	"cmend/training/deepfix"
	"cmend/training/label"
	"cmend/training/recipe"
)

type trainCommand struct {
	Data []string `arg:"" name:"path" help:"A folder of .c files, where NAME.fixed.c is the fix of NAME.c; or JSON Lines with code and, optionally, fixed."`

	Model  string   `enum:"edit,rewriter,deepfix,deepfix-4x300" default:"edit" help:"What to train: edit, rewriter, deepfix, or deepfix-4x300, which is the published size and recipe."`
	Dev    []string `placeholder:"PATH" sep:"none" help:"Programs to score the model on as it learns. By default, one in twenty is held back. May be repeated."`
	Out    string   `default:"cmend-model" placeholder:"DIR" help:"Where the model, its checkpoint and its curves go; cmend-model by default."`
	Resume bool     `help:"Go on from the checkpoint in that folder."`
	Steps  *int     `placeholder:"N" help:"How many batches of examples to learn from. By default, as many as the built-in model had, or a few hundred to fine-tune."`
	Width  *int     `placeholder:"N" help:"The network's width; for the edit model a multiple of 16."`
	Layers *int     `placeholder:"N" help:"The network's depth."`
	Seed   uint64   `default:"1" help:"The same seed and data give the same model."`

	From      string `placeholder:"MODEL" help:"Fine-tune this model, in place of starting afresh: edit, which is the built-in one, or a .safetensors file."`
	Server    string `placeholder:"URL" help:"Upload the programs, as folders or zips, to this cmend server, which fine-tunes its own model. Ctrl-C leaves the job running."`
	TokenFile string `placeholder:"FILE" help:"The file with that server's admin token. By default, the token is taken from CMEND_TOKEN."`

	Device deviceFlags `embed:""`
}

// Validate is called by kong. It refuses the flags that would have no effect.
func (c *trainCommand) Validate(line *kong.Context) error {
	mode, unused := "without --server", []string{"token-file"}
	if c.Server != "" {
		mode, unused = "with --server", []string{"model", "dev", "width", "layers", "from", "out", "resume", "seed", "device"}
	} else if c.From != "" {
		mode, unused = "with --from", []string{"model", "dev", "width", "layers", "token-file"}
	}
	for _, given := range line.Path {
		if given.Flag != nil && slices.Contains(unused, given.Flag.Name) {
			return fmt.Errorf("--%s has no use %s", given.Flag.Name, mode)
		}
	}
	return nil
}

func (c *trainCommand) Run(ctx context.Context) error {
	debug.SetGCPercent(400) // drawing examples makes little but garbage
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if c.Server != "" {
		return c.onServer(ctx)
	}
	chosen, err := c.Device.open(os.Stderr)
	if err != nil {
		return err
	}
	err = chosen.Run(func(d device.Device) error {
		defer func() { c.Resume = true }() // if the CPU takes over, it goes on from the last checkpoint
		return c.train(ctx, d)
	})
	if errors.Is(err, context.Canceled) {
		return errors.New("training was stopped; run the same command with --resume to go on")
	} else if err != nil {
		return err
	}
	use := either(c.Model == "edit", filepath.Join(c.Out, editFile), c.Out)
	fmt.Printf("Wrote the model%s. Use it with: cmend fix --model %s FILE\n", either(c.From == "", ", and its curves beside it", ""), visible(use))
	return nil
}

func (c *trainCommand) train(ctx context.Context, d device.Device) error {
	if c.From != "" {
		return c.fineTune(ctx, d)
	}
	switch c.Model {
	case "edit":
		return trainProposer(ctx, c, c.options(d, c.Out, 10000, 64, 3), editFile, label.Edits, recipe.Train)
	case "rewriter":
		return trainProposer(ctx, c, c.options(d, filepath.Join(c.Out, c.Model), 10000, 96, 2), rewriterFile, label.Rewrites, recipe.TrainRewriter)
	case "deepfix":
		return c.trainDeepFix(ctx, d, deepfix.Small)
	}
	return c.trainDeepFix(ctx, d, deepfix.Published)
}

// options puts the flags over a model's own sizes.
func (c *trainCommand) options(d device.Device, dir string, steps, width, layers int) recipe.Options {
	return recipe.Options{
		Device: d, Steps: *cmp.Or(c.Steps, &steps), Width: *cmp.Or(c.Width, &width), Layers: *cmp.Or(c.Layers, &layers),
		Seed: c.Seed, Dir: dir, Resume: c.Resume, Progress: os.Stderr,
	}
}

type trained interface{ Save() ([]byte, error) }

func (c *trainCommand) save(m trained, file string) error {
	data, err := m.Save()
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(c.Out, file), data, 0o644)
}

func trainProposer[E any, M trained](ctx context.Context, c *trainCommand, o recipe.Options, file string, labeller corpus.Labeller[E],
	train func(context.Context, recipe.Options, *corpus.Corpus[E], []E) (M, error),
) error {
	data, dev, err := corpus.Load(labeller, c.Data, c.Dev, c.Seed)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Learning from %d correct programs and %d real mistakes.\n", data.Programs(), len(data.Real()))
	m, err := train(ctx, o, data, dev)
	if err != nil {
		return err
	}
	return c.save(m, file)
}

func (c *trainCommand) trainDeepFix(ctx context.Context, d device.Device, r deepfix.Recipe) error {
	data, dev, err := deepfix.Load(c.Data, c.Dev)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Learning from %d correct programs.\n", data.Programs())
	o := c.options(d, "", r.Steps, r.Width, r.Layers)
	r.Device, r.Steps, r.Width, r.Layers, r.Seed, r.Resume, r.Progress = d, o.Steps, o.Width, o.Layers, o.Seed, o.Resume, o.Progress
	for _, network := range []deepfix.Network{deepfix.Typos, deepfix.Names} {
		fmt.Fprintf(os.Stderr, "The network for %s:\n", network)
		r.Dir = filepath.Join(c.Out, c.Model+"-"+string(network))
		m, err := deepfix.Train(ctx, r, network, data, dev)
		if err == nil {
			err = c.save(m, either(network == deepfix.Typos, typosFile, namesFile))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
