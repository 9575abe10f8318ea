package fit

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/moby/sys/atomicwriter"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// point is one report of a run.
type point struct {
	Step, Examples int
	Seconds        float64 // spent on steps so far
	Loss           float64 // the mean since the point before
	Dev            Score
}

// series is one curve. A point has no value in it if dev has nothing to measure it on.
type series struct {
	column, label string
	value         func(p point) (value float64, ok bool)
}

var (
	losses = []series{
		{"loss", "training", func(p point) (float64, bool) { return p.Loss, true }},
		{"dev_loss", "dev", func(p point) (float64, bool) { return p.Dev.Loss, p.Dev.measured() }},
	}
	accuracies = []series{
		{"dev_edits_right", "edits", func(p point) (float64, bool) { return p.Dev.EditsRight, p.Dev.Edits > 0 }},
		{"dev_names_right", "names", func(p point) (float64, bool) { return p.Dev.NamesRight, p.Dev.Names > 0 }},
		{"dev_outputs_right", "outputs", func(p point) (float64, bool) { return p.Dev.OutputsRight, p.Dev.Outputs > 0 }},
	}
)

func saveCurves(dir string, curve []point) error {
	if dir == "" {
		return nil
	}
	for name, encode := range map[string]func([]point) ([]byte, error){"curves.csv": curvesCSV, "curves.png": curvesPNG} {
		data, err := encode(curve)
		if err == nil {
			err = atomicwriter.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", name, err)
		}
	}
	return nil
}

func curvesCSV(curve []point) ([]byte, error) {
	rows := [][]string{{"step", "examples", "seconds"}}
	for _, p := range curve {
		rows = append(rows, []string{strconv.Itoa(p.Step), strconv.Itoa(p.Examples), fmt.Sprintf("%.1f", p.Seconds)})
	}
	for _, s := range slices.Concat(losses, accuracies) {
		rows[0] = append(rows[0], s.column)
		for i, p := range curve {
			cell := ""
			if value, ok := s.value(p); ok {
				cell = fmt.Sprintf("%.4f", value)
			}
			rows[i+1] = append(rows[i+1], cell)
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

func curvesPNG(curve []point) ([]byte, error) {
	left, err := panel("Loss", losses, curve)
	if err != nil {
		return nil, err
	}
	left.Legend.Top = true
	right, err := panel("Share of first choices right on dev", accuracies, curve)
	if err != nil {
		return nil, err
	}
	const pad = 4 * vg.Millimeter
	image := vgimg.New(26*vg.Centimeter, 10*vg.Centimeter)
	tiles := draw.Tiles{Rows: 1, Cols: 2, PadX: 2 * pad, PadLeft: pad, PadRight: pad, PadTop: pad, PadBottom: pad}
	left.Draw(tiles.At(draw.New(image), 0, 0))
	right.Draw(tiles.At(draw.New(image), 1, 0))
	var out bytes.Buffer
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(&out)
	return out.Bytes(), err
}

func panel(title string, all []series, curve []point) (*plot.Plot, error) {
	chart := plot.New()
	chart.Title.Text, chart.X.Label.Text, chart.X.Min = title, "step", 0
	chart.Add(plotter.NewGrid())
	var lines []any
	for _, s := range all {
		var points plotter.XYs
		for _, p := range curve {
			if value, ok := s.value(p); ok {
				points = append(points, plotter.XY{X: float64(p.Step), Y: value})
			}
		}
		if len(points) > 0 {
			lines = append(lines, s.label, points)
		}
	}
	return chart, plotutil.AddLinePoints(chart, lines...)
}
