package rewrite

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cmend/internal/model/sequence"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/syntax"
)

const (
	beam = 8
	// weight is the rewriter's say beside the edit model's, as tuned on the dev sets.
	weight = 0.35
	// floor is the share of the other's belief that a model is taken to give what it has never thought of.
	floor = 1e-3
)

// Load reads a rewriter's weights.
func Load(data []byte) (*sequence.Model, error) { return sequence.Load(data, Config(sequence.Size{})) }

// Rewriter is a trained network on a device.
type Rewriter struct {
	Config  sequence.Config
	Decoder sequence.Decoder
}

// candidate is the proposals that give the same tokens, with each model's belief in them.
type candidate struct {
	propose.Proposal
	byEdits, byRewriter float64
}

// Revise adds the rewriter's proposals to the edit model's, and ranks them all by a weighted geometric mean of
// both models' beliefs. If the device fails, the edit model's stand.
func (r Rewriter) Revise(o *outline.Outline, problem syntax.Problem, proposals []propose.Proposal) []propose.Proposal {
	site := NewSite(o, problem, len(r.Config.Outputs))
	var candidates []*candidate
	byChange := map[string]*candidate{}
	find := func(p propose.Proposal, c change) *candidate {
		key := fmt.Sprintf("%d %d %q", c.first, c.end, c.words)
		if byChange[key] == nil {
			byChange[key] = &candidate{Proposal: p}
			candidates = append(candidates, byChange[key])
		}
		return byChange[key]
	}
	job := sequence.Job{Input: site.Input(), Beam: beam, Longest: places + longest}
	given := func(symbols []int32) bool {
		return slices.ContainsFunc(job.Given, func(other []int32) bool { return slices.Equal(other, symbols) })
	}
	var owners []*candidate // of job.Given
	for _, p := range proposals {
		change := site.change(p.Edits)
		c := find(p, change)
		c.byEdits += math.Exp(-p.Cost)
		if symbols := site.symbols(p, change); symbols == nil {
			c.byRewriter += math.Exp(-p.Cost) // it has no opinion
		} else if !given(symbols) {
			job.Given, owners = append(job.Given, symbols), append(owners, c)
		}
	}
	results, err := r.Decoder.Decode([]sequence.Job{job})
	if err != nil {
		return proposals
	}
	for i, output := range results[0].Given {
		owners[i].byRewriter += math.Exp(-float64(output.Cost))
	}
	for _, output := range results[0].Found {
		if p := site.Proposal(output.Symbols); len(p.Edits) > 0 && !given(output.Symbols) {
			find(p, site.change(p.Edits)).byRewriter += math.Exp(-float64(output.Cost))
		}
	}
	return rank(candidates)
}

func rank(candidates []*candidate) (proposals []propose.Proposal) {
	total := 0.0
	for _, c := range candidates {
		c.Cost = -(1-weight)*math.Log(c.byEdits+floor*c.byRewriter+1e-12) - weight*math.Log(c.byRewriter+floor*c.byEdits+1e-12)
		total += math.Exp(-c.Cost)
	}
	for _, c := range candidates {
		c.Cost += math.Log(total)
		proposals = append(proposals, c.Proposal)
	}
	slices.SortStableFunc(proposals, func(a, b propose.Proposal) int { return cmp.Compare(a.Cost, b.Cost) })
	return proposals
}
