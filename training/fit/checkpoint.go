package fit

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"cmend/internal/kernel"
	"cmend/internal/model"
	"cmend/internal/model/tensorfile"
)

// CheckpointName is the checkpoint's file in Options.Dir.
const CheckpointName = "checkpoint.safetensors"

var checkpointFormat = tensorfile.Format{Name: "cmend-checkpoint", Version: 1}

// settings holds, in words, every option that changes the trained weights.
type settings map[string]string

func settingsOf(o Options) (settings, error) {
	// Shares are a result of training, so they may differ.
	schema := model.Schema{Token: o.Schema.Token, Name: o.Schema.Name}
	for _, edit := range o.Schema.Edits {
		schema.Edits = append(schema.Edits, model.Edit{Name: edit.Name})
	}
	schemaJSON, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	firstWeights := "random"
	if o.Init != nil {
		data, err := o.Init.Save()
		if err != nil {
			return nil, err
		}
		firstWeights = digest(data)
	}
	return settings{
		"network": fmt.Sprintf("%+v", o.Config), "features and edits": digest(schemaJSON),
		"first weights": firstWeights, "data": fmt.Sprintf("%q", o.Data),
		"steps": fmt.Sprint(o.Steps), "batch": fmt.Sprint(o.Batch), "seed": fmt.Sprint(o.Seed),
		"learning rate": fmt.Sprint(o.LearningRate), "Adam rate": fmt.Sprint(o.AdamRate),
		"weight decay": fmt.Sprint(o.WeightDecay),
		"dropout":      fmt.Sprint(o.Dropout), "feature dropout": fmt.Sprint(o.FeatureDropout),
	}, nil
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
func (r *run) state() map[string]kernel.Matrix {
	state := r.solver.State()
	for _, p := range r.model.Parameters() {
		state[p.Name] = p.Matrix
	}
	return state
}

func (r *run) saveCheckpoint() error {
	if r.options.Dir == "" {
		return nil
	}
	var tensors []tensorfile.Tensor
	for name, matrix := range r.state() {
		tensors = append(tensors, tensorfile.Tensor{Name: name, Matrix: matrix})
	}
	data, err := checkpointFormat.Encode(map[string]any{"settings": r.settings, "step": r.solver.Done, "history": r.history}, tensors)
	if err == nil {
		err = atomicwriter.WriteFile(filepath.Join(r.options.Dir, CheckpointName), data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write the checkpoint: %w", err)
	}
	return nil
}

// loadCheckpoint leaves the run at its start if there is no checkpoint.
func (r *run) loadCheckpoint() error {
	path := filepath.Join(r.options.Dir, CheckpointName)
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

func (r *run) restore(data []byte) error {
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
	if err := errors.Join(file.Value("step", &r.solver.Done), file.Value("history", &r.history)); err != nil {
		return err
	}
	if r.solver.Done < 0 || r.solver.Done > r.options.Steps || len(r.history.EditCounts) != len(r.options.Schema.Edits) {
		return errors.New("its step or its history is damaged")
	}
	for name, matrix := range r.state() {
		stored, err := file.Matrix(name, matrix.Rows, matrix.Cols)
		if err != nil {
			return err
		}
		copy(matrix.Data, stored.Data)
	}
	return nil
}
