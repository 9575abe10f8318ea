package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"cmend/backend/trainer"
	"cmend/internal/device"
	"cmend/internal/model/weights"
	"cmend/internal/textfile"
	"cmend/training/corpus"
	"cmend/training/finetune"
	"cmend/training/fit"
)

// fineTune does here what a server does for --server.
func (c *trainCommand) fineTune(ctx context.Context, d device.Device) (err error) {
	job := trainer.Job{Base: weights.Edit, Steps: *cmp.Or(c.Steps, new(int)), Seed: c.Seed}
	if c.From != "edit" {
		if job.Base, err = os.ReadFile(c.From); err != nil {
			return fmt.Errorf("--from %s: %w", c.From, textfile.Plain(err))
		}
	}
	for _, path := range c.Data {
		programs, err := corpus.Read(path)
		if err != nil {
			return err
		}
		for _, p := range programs {
			job.Programs = append(job.Programs, trainer.Program{Group: cmp.Or(p.Task, p.Folder), Code: p.Code, Fixed: p.Fixed})
		}
	}
	if !c.Resume {
		if err := os.Remove(filepath.Join(c.Out, fit.CheckpointName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	view := &lossView{out: os.Stderr}
	result, err := finetune.Run(ctx, d, c.Out, job, view.add)
	if view.clear(); err != nil {
		return err
	}
	printScores(os.Stdout, result.Current, result.Tuned, result.Held)
	fmt.Println()
	return atomicwriter.WriteFile(filepath.Join(c.Out, editFile), result.Weights, 0o644)
}
