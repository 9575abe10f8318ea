package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"cmend/backend/trainer"
	"cmend/internal/device"
	"cmend/training/finetune"
)

// localTrainer runs jobs in child processes, with their checkpoints under dir.
func localTrainer(dir string, flags deviceFlags) trainer.Local {
	return trainer.NewLocal(dir, "tune-child", "--device", flags.Device)
}

// tuneChildCommand is such a child process.
type tuneChildCommand struct {
	Dir    string      `arg:"" help:"Where the checkpoint goes."`
	Device deviceFlags `embed:""`
}

func (c *tuneChildCommand) Run() error {
	debug.SetGCPercent(400) // drawing examples makes little but garbage
	return trainer.Child(func(ctx context.Context, job trainer.Job, progress func(trainer.Point)) (result trainer.Result, err error) {
		chosen, err := c.Device.open(os.Stderr)
		if err != nil {
			return result, err
		}
		err = chosen.Run(func(d device.Device) (err error) {
			if device.IsCPU(d) {
				runtime.GOMAXPROCS(1) // the other cores are the students'
			}
			result, err = finetune.Run(ctx, d, c.Dir, job, progress)
			return err
		})
		return result, err
	})
}
