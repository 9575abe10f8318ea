package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// writePlot draws the curves of each group, side by side.
func writePlot(path string, groups ...*group) error {
	const pad = 4 * vg.Millimeter
	groups = slices.DeleteFunc(groups, func(g *group) bool { return len(g.outcomes) == 0 })
	image := vgimg.New(vg.Length(len(groups))*13*vg.Centimeter, 10*vg.Centimeter)
	tiles := draw.Tiles{Rows: 1, Cols: len(groups), PadX: 2 * pad, PadLeft: pad, PadRight: pad, PadTop: pad, PadBottom: pad}
	for i, g := range groups {
		chart, err := curves(g)
		if err != nil {
			return err
		}
		chart.Draw(tiles.At(draw.New(image), i, 0))
	}
	var encoded bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&encoded); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o644)
}

func curves(g *group) (*plot.Plot, error) {
	chart := plot.New()
	chart.Title.Text = fmt.Sprintf("%s (%d)", g.title, len(g.outcomes))
	chart.X.Label.Text, chart.Y.Label.Text = "TopN%: lines read (%)", "Bugs found (%)"
	chart.Add(plotter.NewGrid())
	for method, name := range methodNames {
		points := plotter.XYs{{}}
		for _, within := range append(slices.Sorted(slices.Values(g.column(method))), 100) {
			points = append(points, plotter.XY{X: within, Y: g.found(method, within)})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, err
		}
		line.StepStyle, line.Width = plotter.PostStep, 1.5
		line.Color, line.Dashes = plotutil.DarkColors[method], plotutil.Dashes(method)
		chart.Add(line)
		chart.Legend.Add(name, line)
	}
	return chart, nil
}
