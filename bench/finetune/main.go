// Command finetune fine-tunes the built-in model on a synthetic course with a habit of its own, as a server does, and
// scores both models on students who were held back, and on pairs/test.
// It needs python3 and gcc, and the folder with data/ and score/.
//
//	finetune CMEND FOLDER
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"cmend/backend/trainer"
	"cmend/internal/device"
	"cmend/internal/model/weights"
	"cmend/training/corpus"
	"cmend/training/finetune"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

// bench is where the things are that a run needs.
type bench struct{ cmend, folder, scratch string }

func run(args []string) (err error) {
	if len(args) != 2 {
		return errors.New("usage: finetune CMEND FOLDER")
	}
	for _, tool := range []string{"python3", "gcc", args[0]} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the benchmark needs %s: %w", tool, err)
		}
	}
	b := bench{cmend: args[0], folder: args[1]}
	if b.scratch, err = os.MkdirTemp("", "cmend-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	c, err := newCourse(filepath.Join(b.folder, "data/correct/courses.jsonl.gz"))
	if err != nil {
		return err
	}
	if err := errors.Join(b.write("habit.jsonl", c.habitual), b.write("other.jsonl", c.ordinary), b.train(c.upload)); err != nil {
		return err
	}
	fmt.Printf("\n%-28s %8s %16s %16s\n", "built in -> fine-tuned", "programs", "repaired", "same")
	for _, set := range [][2]string{
		{"held back, the habit", filepath.Join(b.scratch, "habit.jsonl")},
		{"held back, other mistakes", filepath.Join(b.scratch, "other.jsonl")},
		{"pairs/test", filepath.Join(b.folder, "data/pairs/test.jsonl.gz")},
	} {
		before, errBefore := b.score(set[1], "before.safetensors")
		after, errAfter := b.score(set[1], "after.safetensors")
		if err := errors.Join(errBefore, errAfter); err != nil {
			return fmt.Errorf("%s: %w", set[0], err)
		}
		fmt.Printf("%-28s %8d %7.1f -> %5.1f %7.1f -> %5.1f\n", set[0], after.Cases, before.Repaired, after.Repaired, before.Same, after.Same)
	}
	return nil
}

// train does the default job with the settings of a server's child process, but for its low priority.
func (b bench) train(programs []trainer.Program) error {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	start, job := time.Now(), trainer.Job{Base: weights.Edit, Programs: programs, Seed: 1}
	result, err := finetune.Run(context.Background(), device.CPU{}, b.scratch, job, func(trainer.Point) {})
	if err != nil {
		return err
	}
	fmt.Printf("The job on %d programs took %.0f s on one core.\n%s\nBy the job's own test, same went from %.1f to %.1f.\n",
		len(programs), time.Since(start).Seconds(), result.Held, result.Current.Same, result.Tuned.Same)
	return errors.Join(
		os.WriteFile(filepath.Join(b.scratch, "before.safetensors"), job.Base, 0o644),
		os.WriteFile(filepath.Join(b.scratch, "after.safetensors"), result.Weights, 0o644))
}

func (b bench) write(name string, pairs []corpus.Program) error {
	var rows bytes.Buffer
	for _, pair := range pairs {
		if err := json.NewEncoder(&rows).Encode(pair); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(b.scratch, name), rows.Bytes(), 0o644)
}

// shares is the scorer's summary, in percent of the cases.
type shares struct {
	Cases          int
	Repaired, Same float64
}

func (b bench) score(set, model string) (s shares, err error) {
	scorer := exec.Command("python3", "-B", filepath.Join(b.folder, "score/repair.py"), set, "--",
		b.cmend, "fix", "--batch", "--quick", "--model", filepath.Join(b.scratch, model))
	scorer.Stderr = os.Stderr
	summary, err := scorer.Output()
	if err != nil {
		return s, err
	}
	err = json.Unmarshal(summary, &s)
	return s, err
}
