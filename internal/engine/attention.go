package engine

import (
	"cmp"
	"math"
	"slices"

	"cmend/internal/outline"
	"cmend/internal/repair"
	"cmend/internal/syntax"
)

const (
	// A fix shows its heaviest tokens, down to a share of the first one's weight. Later fixes than attendedFixes show none.
	attendedTokens, faintest = 24, 0.1
	attendedFixes            = 50
)

// Glance is a token that a network attended to. Weight is its share of the heaviest token's, from 0.1 to 1.
type Glance struct {
	Start  Place   `json:"start"`
	End    Place   `json:"end"`
	Weight float64 `json:"weight"`
}

// attender is a proposer that can say where it looked.
type attender interface {
	// Attention returns the weight that each token had for the edits at one of them.
	Attention(o *outline.Outline, problem syntax.Problem, token int) []float32
}

// attend gives the steps their attention if it is wanted, and takes it away otherwise.
func (e Engine) attend(steps []repair.Step, wanted bool) {
	proposer, can := e.Proposer.(attender)
	for i := range steps {
		switch s := &steps[i]; {
		case !wanted || i >= attendedFixes:
			s.Attention = nil
		case can && s.Proposed:
			s.Attention = proposer.Attention(outline.New(s.Before), s.Problem, s.Token)
		}
	}
}

// glances returns a step's attention in the order of the request's code, without the tokens that a fix wrote.
func (r *report) glances(s step) (glances []Glance) {
	var tokens []int
	for i, weight := range s.Attention {
		token := s.Before.Tokens[i]
		if _, exact := s.stage.Patch.Origin(token.Span); weight > 0 && exact && token.Kind != syntax.EOF {
			tokens = append(tokens, i)
		}
	}
	slices.SortStableFunc(tokens, func(a, b int) int { return cmp.Compare(s.Attention[b], s.Attention[a]) })
	for _, i := range slices.Sorted(slices.Values(tokens[:min(len(tokens), attendedTokens)])) {
		if weight := float64(s.Attention[i] / s.Attention[tokens[0]]); weight >= faintest {
			span, _ := s.stage.Patch.Origin(s.Before.Tokens[i].Span)
			glances = append(glances, Glance{r.place(span.Start), r.place(span.End), math.Round(100*weight) / 100})
		}
	}
	return glances
}
