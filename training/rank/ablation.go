package main

import (
	"context"
	"slices"

	"github.com/schollz/progressbar/v3"

	"cmend/internal/locate"
	"cmend/training/ablation"
)

// addAblation gives each line its place by ablated traces, to see whether the ranking should have that too.
func addAblation(ctx context.Context, programs []program) error {
	bar := progressbar.Default(int64(len(programs)), "ablating")
	for _, p := range programs {
		if err := bar.Add(1); err != nil {
			return err
		}
		if p.lines == nil {
			continue
		}
		ranking, err := ablation.Ranker{}.Rank(ctx, p.Evidence.Matrix())
		if err != nil {
			return err
		}
		if ranking.Caveat != "" {
			continue // all lines tie
		}
		for place, column := range ranking.Order() {
			if i, found := slices.BinarySearch(p.lines, p.Evidence.Executable[column]); found {
				describePlace(p.features[i], place, len(ranking.Scores))
			}
		}
	}
	return nil
}

func describePlace(features locate.Features, place, lines int) {
	features["ablation/place"] = 1 - float64(place)/float64(lines)
	features["ablation/top"] = 1 / float64(1+place)
}
