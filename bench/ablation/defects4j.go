package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cmend/internal/coverage"
)

// tuning lists the bugs on which the method's settings were chosen: every sixth, by name.
var tuning = strings.Fields(`Chart-12 Chart-19 Chart-7 Lang-13 Lang-19 Lang-28 Lang-34 Lang-4 Lang-9
	Math-16 Math-22 Math-28 Math-33 Math-39 Math-44`)

func (o options) defects4J(ctx context.Context, scorer scorer, report io.Writer) error {
	folder := filepath.Join(o.Data, "defects4j")
	paths, err := filepath.Glob(filepath.Join(folder, "*.json*"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("%s holds no BUG.json.gz; name the folder that has defects4j/ in it", folder)
	}
	all, several, one := &group{title: "All bugs"}, &group{title: "Several faulty lines"}, &group{title: "One faulty line"}
	unseen, tuned := &group{title: "Not used for tuning"}, &group{title: "Used for tuning"}
	for i, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		if o.Only == "tuning" && !slices.Contains(tuning, name) {
			continue
		}
		m, faulty, err := coverage.ReadBug(path)
		if err != nil {
			return err
		}
		if len(faulty) == 0 {
			return fmt.Errorf(`%s lists no "faulty" line, so there is nothing to find`, path)
		}
		scores, err := scorer.score(ctx, m)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		result := scores.outcome(faulty)
		for g, member := range map[*group]bool{
			all: true, several: len(faulty) > 1, one: len(faulty) == 1,
			tuned: slices.Contains(tuning, name), unseen: !slices.Contains(tuning, name),
		} {
			if member {
				g.add(name, result)
			}
		}
		fmt.Fprintf(os.Stderr, "%d/%d %s %.1f\n", i+1, len(paths), name, result)
	}
	if len(all.outcomes) == 0 {
		return fmt.Errorf("%s holds none of the bugs for tuning", folder)
	}
	printMeans(report, "Defects4J, mean TopN%", all, unseen, tuned, several, one)
	printFound(report, all)
	if err := writeCSV(filepath.Join(o.Out, "defects4j.csv"), several, one); err != nil {
		return err
	}
	return writePlot(filepath.Join(o.Out, "defects4j.png"), all, several)
}
