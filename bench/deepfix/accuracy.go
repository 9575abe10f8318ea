package main

import (
	"fmt"
	"io"
	"slices"

	"cmend/internal/deepfix"
	"cmend/internal/model/sequence"
	mutations "cmend/training/deepfix"
)

const (
	seed, mutantsEach = 1, 4
	// The top lines are the first 5 different ones among so many outputs, as several may rewrite one line.
	beam, topLines = 16, 5
)

// tally counts what a network got right. A token is right if it is the wanted one at its place in the output.
type tally struct{ cases, top1, top5, whole, tokens, tokensRight int }

func (t *tally) add(c mutations.Case, found []sequence.Output) {
	wanted := c.Fix.Output()
	t.cases, t.tokens = t.cases+1, t.tokens+len(wanted)
	if len(found) == 0 {
		return
	}
	var lines []int
	for _, output := range found {
		fix, ok := c.Listing.Parse(output.Symbols)
		if !ok || fix.Where == deepfix.Nowhere {
			fix.Line = -1
		}
		if len(lines) < topLines && !slices.Contains(lines, fix.Line) {
			lines = append(lines, fix.Line)
		}
	}
	t.top1 += count(lines[0] == c.Fix.Line)
	t.top5 += count(slices.Contains(lines, c.Fix.Line))
	t.whole += count(slices.Equal(found[0].Symbols, wanted))
	for i, symbol := range found[0].Symbols {
		t.tokensRight += count(i < len(wanted) && symbol == wanted[i])
	}
}

func (t *tally) print(w io.Writer, title string) {
	fmt.Fprintf(w, "| %s | %d | %.1f | %.1f | %.1f | %.1f |\n", title, t.cases,
		percent(t.top1, t.cases), percent(t.top5, t.cases), percent(t.tokensRight, t.tokens), percent(t.whole, t.cases))
}

func accuracy(w io.Writer, data *mutations.Data, typos, names sequence.Decoder) error {
	const lengthStep = 5
	var both tally
	var byLength [5]tally
	fmt.Fprintf(w, "## %d correct programs, mutated %d times for each network from seed %d\n", data.Programs(), mutantsEach, seed)
	header(w, "Mutations", "Cases", "Line, top 1", "Line, top 5", "Tokens", "Whole fix")
	for i, network := range []mutations.Network{mutations.Typos, mutations.Names} {
		var own tally
		for _, c := range data.Cases(network, mutantsEach, seed) {
			results, err := []sequence.Decoder{typos, names}[i].Decode([]sequence.Job{{Input: c.Listing.Input(), Beam: beam, Longest: deepfix.LongestFix}})
			if err != nil {
				return err
			}
			for _, t := range []*tally{&own, &both, &byLength[min((len(c.Fix.Symbols)-1)/lengthStep, len(byLength)-1)]} {
				t.add(c, results[0].Found)
			}
		}
		own.print(w, string(network))
	}
	both.print(w, "both")
	for i := range len(byLength) - 1 {
		byLength[i].print(w, fmt.Sprintf("both, fixes of %d to %d tokens", i*lengthStep+1, (i+1)*lengthStep))
	}
	byLength[len(byLength)-1].print(w, "both, longer fixes")
	return nil
}
