package recipe

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmend/internal/device"
	"cmend/training/corpus"
	"cmend/training/fit"
	"cmend/training/label"
)

func TestBothStagesLearnAndResume(t *testing.T) {
	programs, err := corpus.Read("../../testdata/programs")
	if err != nil {
		t.Fatal(err)
	}
	for range 12 {
		programs = append(programs, corpus.Program{Code: strings.Replace(programs[0].Code, ";\n", "\n", 10), Fixed: programs[0].Code},
			corpus.Program{Code: strings.Replace(programs[1].Code, ";\n", "\n", 10), Fixed: programs[1].Code})
	}
	data, err := corpus.New(label.Edits, [][]corpus.Program{programs}, 1)
	if err != nil || len(data.Real()) < fewestReal {
		t.Fatal(len(data.Real()), err)
	}
	options := Options{Device: device.CPU{}, Steps: 60, Width: 32, Layers: 1, Seed: 1, Dir: t.TempDir()}
	trained, err := Train(t.Context(), options, data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if score := fit.Evaluate(trained, data.Real()); score.EditsRight < 0.5 {
		t.Errorf("it mends %.2f of the missing semicolons that it has seen", score.EditsRight)
	}

	if err := os.Remove(filepath.Join(options.Dir, "second-stage", fit.CheckpointName)); err != nil {
		t.Fatal(err)
	}
	options.Resume = true
	resumed, err := Train(t.Context(), options, data, nil)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := trained.Save()
	if got, _ := resumed.Save(); len(got) == 0 || !bytes.Equal(got, want) {
		t.Error("resuming after the first stage gives another model")
	}
}
