package main

import (
	"errors"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"cmend/internal/model/sequence"
	mutations "cmend/training/deepfix"
)

// plotStates draws the typo network's last encoder states, of correct and of wrong programs, on their first two components.
func plotStates(path string, data *mutations.Data, typos sequence.Decoder) error {
	listings := data.Listings()
	correct := len(listings)
	for _, c := range data.Cases(mutations.Typos, 1, seed) {
		listings = append(listings, c.Listing)
	}
	var values []float64
	for _, listing := range listings {
		results, err := typos.Decode([]sequence.Job{{Input: listing.Rename(nil).Input()}})
		if err != nil {
			return err
		}
		for _, value := range results[0].State {
			values = append(values, float64(value))
		}
	}
	var pca stat.PC
	var components, projected mat.Dense
	states := mat.NewDense(len(listings), len(values)/len(listings), values)
	if !pca.PrincipalComponents(states, nil) {
		return errors.New("the encoder's states have no principal components")
	}
	pca.VectorsTo(&components)
	projected.Mul(states, &components)
	points := make(plotter.XYs, len(listings))
	for i := range points {
		points[i] = plotter.XY{X: projected.At(i, 0), Y: projected.At(i, 1)}
	}
	chart := plot.New()
	chart.Title.Text, chart.X.Label.Text, chart.Y.Label.Text = "The encoder's last state", "First component", "Second component"
	chart.Legend.Top = true
	if err := plotutil.AddScatters(chart, "with typos", points[correct:], "correct", points[:correct]); err != nil {
		return err
	}
	return chart.Save(16*vg.Centimeter, 11*vg.Centimeter, path)
}
