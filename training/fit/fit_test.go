package fit

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmend/internal/model"
	"cmend/training/example"
)

const kinds = 4

// puzzle is a task that needs every part of the network. The edit belongs after the token marked 1,
// and is the kind of the token marked 2, wherever that is. The right name has the marked token's kind.
func puzzle(i int) example.Example {
	rng := rand.New(rand.NewPCG(uint64(i), 7))
	n := 6 + rng.IntN(10)
	e := example.Example{Tokens: model.Rows{Width: 2, Values: make([]uint8, 2*n)}}
	for t := range n {
		e.Tokens.Row(t)[0] = uint8(rng.IntN(kinds))
	}
	places := rng.Perm(n - 1)
	here, there := e.Tokens.Row(places[0]), e.Tokens.Row(places[1])
	here[1], there[1] = 1, 2
	e.Right = []example.Choice{{Position: places[0] + 1, Edit: int(there[0])}}
	if i%2 == 0 {
		q := example.Question{Position: places[0], Names: model.Rows{Width: 1}}
		for j, kind := range rng.Perm(kinds) {
			q.Names.Values = append(q.Names.Values, uint8(kind))
			if kind == int(here[0]) {
				q.Right = j
			}
		}
		e.Questions = []example.Question{q}
	}
	return e
}

func puzzles(n int) (dev []example.Example) {
	for i := range n {
		dev = append(dev, puzzle(-1-i))
	}
	return dev
}

func small(t *testing.T, steps int) Options {
	o := Defaults()
	o.Config = model.Config{Width: 32, Layers: 1, Heads: 2, FeedForward: 32}
	o.Schema = model.Schema{
		Token: []model.Feature{{Name: "kind", Values: kinds}, {Name: "mark", Values: 3}},
		Name:  []model.Feature{{Name: "kind", Values: kinds}},
	}
	for i := range kinds + 1 {
		o.Schema.Edits = append(o.Schema.Edits, model.Edit{Name: fmt.Sprint("edit ", i)})
	}
	o.Steps, o.Batch, o.Reports, o.Dir = steps, 16, 2, t.TempDir()
	return o
}

func train(t *testing.T, o Options, dev []example.Example) *model.Model {
	t.Helper()
	m, err := Run(t.Context(), o, puzzle, dev)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func must[T any](t *testing.T, f func() (T, error)) T {
	t.Helper()
	value, err := f()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	return must(t, func() ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) })
}

func curves(t *testing.T, dir string) [][]string {
	t.Helper()
	return must(t, csv.NewReader(bytes.NewReader(read(t, dir, "curves.csv"))).ReadAll)
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func TestLearns(t *testing.T) {
	var progress bytes.Buffer
	o, dev := small(t, 300), puzzles(200)
	o.Reports, o.Progress, o.Dropout = 6, &progress, 0.05
	m := train(t, o, dev)
	if score := Evaluate(m, dev); score.EditsRight < 0.95 || score.NamesRight < 0.95 || score.Loss > 0.2 {
		t.Errorf("the model scores %+v after\n%s", score, &progress)
	}
	for i, edit := range m.Schema().Edits {
		if want := []float64{.25, .25, .25, .25, 0}[i]; math.Abs(float64(edit.Share)-want) > 0.03 {
			t.Errorf("%s has the share %g, want %g", edit.Name, edit.Share, want)
		}
	}
	if o.Schema.Edits[0].Share != 0 {
		t.Error("the caller's schema was changed")
	}
	if text := progress.String(); strings.Count(text, "names right") != 6 || strings.Contains(text, "\r") {
		t.Errorf("want six plain reports, got %q", text)
	}
	if rows := curves(t, o.Dir); len(rows) != 7 || rows[6][0] != "300" {
		t.Errorf("the curves are %v", rows)
	}
	if _, err := png.Decode(bytes.NewReader(read(t, o.Dir, "curves.png"))); err != nil {
		t.Error(err)
	}

	o = small(t, 1)
	o.Init, o.LearningRate, o.AdamRate = m, 1e-4, 1e-4
	before := must(t, m.Save)
	if score := Evaluate(train(t, o, nil), dev); score.EditsRight < 0.95 {
		t.Errorf("a run from trained weights scores %+v", score)
	}
	if !bytes.Equal(must(t, m.Save), before) {
		t.Error("the model to start from was changed")
	}
}

// countdown is a context that ends after it has been asked so many times, which is once a step.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left == 0 {
		return context.Canceled
	}
	c.left--
	return nil
}

func TestResumeGivesTheSameModel(t *testing.T) {
	o, dev := small(t, 12), puzzles(10)
	o.Dropout, o.Batch = 0.1, 100 // more than one pack
	want, wantCurves := must(t, train(t, o, dev).Save), curves(t, o.Dir)

	o.Dir, o.Resume = t.TempDir(), true
	for _, stop := range []struct{ steps, at int }{{0, 0}, {4, 4}, {5, 9}} {
		_, err := Run(&countdown{t.Context(), stop.steps}, o, puzzle, dev)
		expectError(t, err, fmt.Sprint("after step ", stop.at))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%v does not wrap the context's error", err)
		}
	}
	for _, name := range []string{"the rest of the run", "resuming a finished run"} {
		if !bytes.Equal(must(t, train(t, o, dev).Save), want) {
			t.Errorf("%s gives another model", name)
		}
	}
	got := curves(t, o.Dir)
	for i, row := range wantCurves {
		const seconds = 2
		row[seconds] = got[i][seconds]
	}
	if fmt.Sprint(got) != fmt.Sprint(wantCurves) {
		t.Errorf("the curves are %v, want %v", got, wantCurves)
	}
}

func TestRefusals(t *testing.T) {
	first := small(t, 2)
	trained := train(t, first, nil)
	first.Resume = true
	for want, change := range map[string]func(o *Options){
		"steps: 2 then, 3 now":       func(o *Options) { o.Steps = 3 },
		"dropout: 0 then, 0.5 now":   func(o *Options) { o.Dropout = 0.5 },
		`data: "" then, "mine" now`:  func(o *Options) { o.Data = "mine" },
		"network: {Width:32":         func(o *Options) { o.Config.Layers++ },
		"features and edits: ":       func(o *Options) { o.Schema.Edits = o.Schema.Edits[:kinds] },
		"first weights: random then": func(o *Options) { o.Init = trained },
		"the batch (0)":              func(o *Options) { o.Batch = 0 },
		"the dropout (1)":            func(o *Options) { o.Dropout = 1 },
		"must be above 0":            func(o *Options) { o.AdamRate = 0 },
		"needs the folder":           func(o *Options) { o.Dir = "" },
		"multiple of the number":     func(o *Options) { o.Config.Heads = 5 },
		"to start from has the size": func(o *Options) { o.Init, o.Config.Layers = trained, 2 },
		"training example ":          func(o *Options) { o.Resume, o.Schema.Edits = false, o.Schema.Edits[:1] },
		"lower the learning rates":   func(o *Options) { o.Resume, o.Dir, o.Steps, o.AdamRate = false, "", 9, 1e30 },
		"truncated": func(o *Options) {
			data := read(t, o.Dir, CheckpointName)
			o.Dir = t.TempDir()
			if err := os.WriteFile(filepath.Join(o.Dir, CheckpointName), data[:len(data)/2], 0o644); err != nil {
				t.Fatal(err)
			}
		},
	} {
		o := first
		change(&o)
		_, err := Run(t.Context(), o, puzzle, nil)
		expectError(t, err, want)
	}
	_, err := Run(t.Context(), first, puzzle, []example.Example{{}})
	expectError(t, err, "dev example 0: the window is empty")
}
