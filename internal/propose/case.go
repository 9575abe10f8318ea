package propose

import (
	"math"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// caseOdds is the probability that a keyword or a library name in the wrong case was meant as that word.
const caseOdds = 0.97

// preferRightCase puts such a word right before anything else is tried. Most of these words are too rare in
// the training programs for the model to have learned that.
func preferRightCase(o *outline.Outline, problem syntax.Problem, proposals []Proposal) []Proposal {
	for i := o.Line(max(problem.Token-1, 0)).First; i <= problem.Token; i++ {
		if role := o.Facts[i].Role; len(o.Word(i)) < 2 || role != syntax.Unknown && role != syntax.UnknownCallee {
			continue
		}
		for _, name := range edit.Names(o, i, edit.AsReplacement) {
			if !strings.EqualFold(name.Text, o.Word(i)) {
				continue
			}
			if name.Symbol != nil || !couldStand(o, i, name.Text) { // the student's own names are the model's to judge
				break
			}
			for k := range proposals {
				proposals[k].Cost -= math.Log(1 - caseOdds)
			}
			rename := edit.Named("rename")
			return append([]Proposal{{rename, i, name.Text, rename.Make(o, i, name.Text), -math.Log(caseOdds)}}, proposals...)
		}
	}
	return proposals
}

// couldStand tells a function or a constant of the library from a variable that is called Time or Eof.
func couldStand(o *outline.Outline, i int, word string) bool {
	for _, entry := range library.Lookup(word) {
		if entry.Kind == library.Function {
			return o.Kind(i+1) == syntax.LParen
		}
	}
	return !o.Kind(i+1).IsAssignment() && o.Kind(i-1) != syntax.And
}
