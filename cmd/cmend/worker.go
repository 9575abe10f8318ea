package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"

	"cmend/backend/work"
	"cmend/internal/cc"
	"cmend/internal/device"
	"cmend/internal/engine"
	"cmend/internal/model/sequence"
)

// workFlags say how a machine does jobs, in a server or in a worker.
type workFlags struct {
	Workers int `placeholder:"N" help:"How many programs to fix at once, each in a process with its own clang. Half as many more can run, and half as many be located. By default one for each CPU, and 8 at most."`

	Flags  engineFlags `embed:""`
	Device deviceFlags `embed:""`
}

const mostWorkers = 256

// options loads the models, and says whether they compute on a GPU.
func (f workFlags) options(log *slog.Logger) (options work.Options, gpu bool, err error) {
	if f.Workers < 0 || f.Workers > mostWorkers {
		return options, false, fmt.Errorf("--workers must be from 1 to %d", mostWorkers)
	}
	chosen, err := f.Device.open(os.Stderr)
	if err != nil {
		return options, false, err
	}
	options = work.Options{Workers: f.Workers, Log: log}
	options.Engine, err = f.Flags.engineOn(func(m *sequence.Model) sequence.Decoder { return m.Serve(chosen.Device, chosen.Failed) })
	if err == nil && !f.Flags.Quick {
		options.ChildArgs = []string{"clang-child", "--model=" + f.Flags.Model, "--cc=" + f.Flags.CC}
		err = addInstalled(&options.Engine, f.Flags.CC)
	}
	return options, !device.IsCPU(chosen.Device), err
}

// addInstalled gives e the compiler of --cc, if that names one.
func addInstalled(e *engine.Engine, name string) (err error) {
	if name != "" {
		e.Compiler, err = cc.New(name)
	}
	return err
}

// clangChildCommand is a process that holds clang for a server or a worker.
type clangChildCommand struct {
	Flags engineFlags `embed:""`
}

func (c *clangChildCommand) Run() error {
	return work.Child(func() (engine.Engine, error) {
		e, err := c.Flags.quickEngine()
		if err == nil {
			err = addInstalled(&e, c.Flags.CC)
		}
		return e, err
	})
}

type workerCommand struct {
	Checkpoints string `placeholder:"DIR" predictor:"folder" help:"Where training jobs keep their checkpoints, which hold no code. By default, in the user's cache folder."`

	NATS natsFlags `embed:""`
	Work workFlags `embed:""`
}

func (c *workerCommand) Run(ctx context.Context) error {
	if flags := c.Work.Flags; flags.Quick {
		return errors.New("a server has the quick tier itself, so a worker needs a compiler; leave out --quick")
	} else if flags.Config != "" || len(flags.Include) > 0 {
		return errors.New("each job brings its course with it; give --config and -I to cmend serve")
	}
	ctx, stopListening := untilSignal(ctx)
	defer stopListening()
	log := serviceLog()
	others, err := c.NATS.connect(ctx, log)
	if err != nil {
		return err
	}
	defer others.Close()
	options, gpu, err := c.Work.options(log)
	if err != nil {
		return err
	}
	if c.Checkpoints == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w; name a folder with --checkpoints DIR", err)
		}
		c.Checkpoints = filepath.Join(cache, "cmend", "checkpoints")
	}
	group, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { log.Info("stopping") })
	group.Go(func() error { return work.NewLocal(options).Join(ctx, others) })
	group.Go(func() error { return others.WorkTraining(ctx, gpu, localTrainer(c.Checkpoints, c.Work.Device).Handle) })
	return group.Wait()
}

// untilSignal ends a context at the first Ctrl-C or SIGTERM. A second one ends the process, without the drain.
func untilSignal(ctx context.Context) (context.Context, func()) {
	ctx, stopListening := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stopListening)
	return ctx, stopListening
}

func serviceLog() *slog.Logger { return slog.New(slog.NewTextHandler(os.Stderr, nil)) }
