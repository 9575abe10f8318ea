package fit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/internal/model/tensorfile"
)

// CheckpointName is the checkpoint's file in Loop.Dir.
const CheckpointName = "checkpoint.safetensors"

var checkpointFormat = tensorfile.Format{Name: "cmend-checkpoint", Version: 1}

// settings holds, in words, every option that changes the trained weights.
type settings map[string]string

func (o Loop) settings() settings {
	return settings{
		"data":  fmt.Sprintf("%q", o.Data),
		"steps": fmt.Sprint(o.Steps), "batch": fmt.Sprint(o.Batch), "seed": fmt.Sprint(o.Seed),
		"learning rate": fmt.Sprint(o.LearningRate), "Adam rate": fmt.Sprint(o.AdamRate),
		"weight decay": fmt.Sprint(o.WeightDecay),
		"dropout":      fmt.Sprint(o.Dropout), "feature dropout": fmt.Sprint(o.FeatureDropout),
	}
}

func digest(data []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(data)) }

func (s settings) expectSame(saved settings) error {
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if saved[name] != s[name] {
			differences = append(differences, fmt.Sprintf("%s: %s then, %s now", name, saved[name], s[name]))
		}
	}
	if len(differences) > 0 {
		return fmt.Errorf("it was made with other settings (%s); use those, or start afresh", strings.Join(differences, "; "))
	}
	return nil
}

// state returns every matrix that training changes, by name.
func (r *run[E]) state() map[string]kernel.Matrix {
	state := r.solver.State()
	maps.Copy(state, r.network.Weights())
	return state
}

func (r *run[E]) saveCheckpoint() error {
	if r.Dir == "" {
		return nil
	}
	var tensors []tensorfile.Tensor
	for name, matrix := range r.state() {
		tensors = append(tensors, tensorfile.Tensor{Name: name, Matrix: device.Fetch(r.Device, matrix)})
	}
	if err := r.Device.Err(); err != nil {
		return err
	}
	data, err := checkpointFormat.Encode(map[string]any{"settings": r.settings, "step": r.solver.Done, "history": r.history}, tensors)
	if err == nil {
		err = atomicwriter.WriteFile(filepath.Join(r.Dir, CheckpointName), data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write the checkpoint: %w", err)
	}
	return nil
}

// loadCheckpoint leaves the run at its start if there is no checkpoint.
func (r *run[E]) loadCheckpoint() error {
	path := filepath.Join(r.Dir, CheckpointName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = r.restore(data)
	}
	if err != nil {
		return fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	return nil
}

func (r *run[E]) restore(data []byte) error {
	file, err := checkpointFormat.Open(data)
	if err != nil {
		return err
	}
	var saved settings
	if err := file.Value("settings", &saved); err != nil {
		return err
	}
	if err := r.settings.expectSame(saved); err != nil {
		return err
	}
	edits := len(r.history.EditCounts)
	if err := errors.Join(file.Value("step", &r.solver.Done), file.Value("history", &r.history)); err != nil {
		return err
	}
	if r.solver.Done < 0 || r.solver.Done > r.Steps || len(r.history.EditCounts) != edits {
		return errors.New("its step or its history is damaged")
	}
	for name, matrix := range r.state() {
		stored, err := file.Matrix(name, matrix.Rows, matrix.Cols)
		if err != nil {
			return err
		}
		r.Device.Upload(matrix, stored)
	}
	return nil
}
