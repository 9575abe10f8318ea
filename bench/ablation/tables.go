package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// group is a row of a table: some faults, each with its name.
type group struct {
	title    string
	names    []string
	outcomes []outcome
}

func (g *group) add(name string, o outcome) {
	g.names, g.outcomes = append(g.names, name), append(g.outcomes, o)
}

func (g *group) column(method int) (values []float64) {
	for _, o := range g.outcomes {
		values = append(values, o[method])
	}
	return values
}

// found is the percentage of the faults that a method finds within a percentage of the lines.
func (g *group) found(method int, within float64) float64 {
	return 100 * stat.CDF(within, stat.Empirical, slices.Sorted(slices.Values(g.column(method))), nil)
}

// versus says how often ablation is better and worse than another method, and Wilcoxon's p.
func (g *group) versus(method int) string {
	var differences []float64
	better, worse := 0, 0
	for _, o := range g.outcomes {
		// Rounding lets differences that are equal as fractions tie.
		d := math.Round((o[method]-o[byAblation])*1e9) / 1e9
		if differences = append(differences, d); d > 0 {
			better++
		} else if d < 0 {
			worse++
		}
	}
	return fmt.Sprintf("%d : %d, p = %.2g", better, worse, wilcoxon(differences))
}

func printRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func printHead(out io.Writer, cells ...string) {
	fmt.Fprintln(out)
	printRow(out, cells...)
	printRow(out, slices.Repeat([]string{"---"}, len(cells))...)
}

// printMeans prints each group's mean TopN%, and the tests. It leaves out a group without faults.
func printMeans(out io.Writer, title string, groups ...*group) {
	printHead(out, slices.Concat([]string{title, "Faults"}, methodNames[:], []string{"Against Ochiai", "Against Tarantula"})...)
	for _, g := range groups {
		if len(g.outcomes) == 0 {
			continue
		}
		cells := []string{g.title, fmt.Sprint(len(g.outcomes))}
		for method := range methods {
			cells = append(cells, fmt.Sprintf("%.1f", stat.Mean(g.column(method), nil)))
		}
		printRow(out, append(cells, g.versus(byOchiai), g.versus(byTarantula))...)
	}
}

// printFound prints the points of the curve that the paper gives.
func printFound(out io.Writer, g *group) {
	printHead(out, "Found within", "5%", "10%", "20%", "30%", "50%")
	for method, name := range methodNames {
		cells := []string{name}
		for _, within := range []float64{5, 10, 20, 30, 50} {
			cells = append(cells, fmt.Sprintf("%.1f", g.found(method, within)))
		}
		printRow(out, cells...)
	}
}

func writeCSV(path string, groups ...*group) error {
	rows := [][]string{append([]string{"Group", "Fault"}, methodNames[:]...)}
	for _, g := range groups {
		for i, o := range g.outcomes {
			row := []string{g.title, g.names[i]}
			for _, value := range o {
				row = append(row, fmt.Sprintf("%.4f", value))
			}
			rows = append(rows, row)
		}
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text.String()), 0o644)
}
