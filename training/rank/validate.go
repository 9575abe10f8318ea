package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cmend/internal/locate"
)

const folds = 5

// sources are the kinds of evidence, by the start of their features' names, the cheapest first.
var sources = []string{"spectrum", "shape", "warning", "crash", "output", "slice", "tests", "closer", "patch"}

func from(sources ...string) func(feature string) bool {
	return func(feature string) bool {
		source, _, _ := strings.Cut(feature, "/")
		return slices.Contains(sources, source)
	}
}

// tally counts the programs that have a faulty line among their first 1, 3 and 5.
type tally struct{ all, top1, top3, top5 int }

func (t *tally) add(p program, model *locate.Model) {
	t.all++
	if p.lines == nil {
		return
	}
	scores := make([]float64, len(p.lines))
	for i, features := range p.features {
		scores[i] = model.Score(features)
	}
	place := slices.IndexFunc(p.Evidence.Order(p.lines, scores), func(line locate.Line) bool { return slices.Contains(p.FaultyLines, line.Line) })
	for limit, count := range map[int]*int{1: &t.top1, 3: &t.top3, 5: &t.top5} {
		if 0 <= place && place < limit {
			*count++
		}
	}
}

func (t tally) String() string {
	share := func(count int) float64 { return 100 * float64(count) / float64(t.all) }
	return fmt.Sprintf("%.1f / %.1f / %.1f", share(t.top1), share(t.top3), share(t.top5))
}

// foldOf deals whole tasks into folds of about one size.
func foldOf(programs []program) map[string]int {
	sizes, fold, filled := map[string]int{}, map[string]int{}, make([]int, folds)
	for _, p := range programs {
		sizes[p.Task]++
	}
	for _, task := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		fold[task] = slices.Index(filled, slices.Min(filled))
		filled[fold[task]] += sizes[task]
	}
	return fold
}

// crossValidate ranks each program by a model that has seen none of its task.
func crossValidate(programs []program, uses func(feature string) bool) (t tally, err error) {
	fold := foldOf(programs)
	for held := range folds {
		model, err := fit(slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return fold[p.Task] == held }), uses)
		if err != nil {
			return t, err
		}
		for _, p := range programs {
			if fold[p.Task] == held {
				t.add(p, model)
			}
		}
	}
	return t, nil
}

// contributions prints, for each source, the result with it and those before it, and with all the others.
func contributions(ctx context.Context, programs []program) error {
	if err := addAblation(ctx, programs); err != nil {
		return err
	}
	all := append(slices.Clip(sources), "ablation")
	fmt.Println("| Evidence | With it and all above | With all but it |\n| --- | --- | --- |")
	for i, source := range all {
		upTo, err := crossValidate(programs, from(all[:i+1]...))
		if err != nil {
			return err
		}
		without, err := crossValidate(programs, from(slices.DeleteFunc(slices.Clone(sources), func(other string) bool { return other == source })...))
		if err != nil {
			return err
		}
		fmt.Printf("| `%s` | %v | %v |\n", source, upTo, without)
	}
	return nil
}
