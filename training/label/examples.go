package label

import (
	"cmend/internal/edit"
	"cmend/internal/model/sequence"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/rewrite"
	"cmend/internal/syntax"
	"cmend/training/example"
)

// Edits returns the edit model's example of each of the Steps.
func Edits(broken, fixed *syntax.Program, limit int) (examples []example.Example) {
	for _, step := range Steps(broken, fixed, limit) {
		examples = append(examples, step.Example)
	}
	return examples
}

var rewriterOutputs = len(rewrite.Config(sequence.Size{}).Outputs)

// Rewrites returns the line rewriter's examples. Where no one edit of the catalogue gets past an error,
// the example is the student's whole change there, if that does and the guard would let it.
func Rewrites(broken, fixed *syntax.Program, limit int) (examples []example.Sequence) {
	for ; len(broken.Errors) > 0 && limit > 0; limit-- {
		l, ok := newLabeller(broken, fixed)
		if !ok {
			break
		}
		site := rewrite.NewSite(l.Outline, l.problem, rewriterOutputs)
		var output []int32
		step, ok := l.step()
		if ok {
			output = site.Symbols(step.Proposal)
		}
		if !ok || step.Action != edit.Declare && !repair.Advances(broken, step.After, step.Proposal.Edits) {
			edits := l.takeOver()
			whole, after := site.Symbols(propose.Proposal{Edits: edits}), l.after(edits)
			if whole != nil && repair.Keeps(broken, edits) && repair.Advances(broken, after, edits) {
				output, step.After = whole, after
			} else if !ok {
				step.After = after
			}
		}
		if broken = step.After; output != nil {
			examples = append(examples, example.Sequence{Input: site.Input(), Output: output})
		}
	}
	return examples
}
