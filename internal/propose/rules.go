package propose

import (
	"math"
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/internal/syntax/library"
)

// A rule knows the answer to a kind of mistake that is too rare in the training programs for the model to have learned.
type rule struct {
	// odds is the probability that its answer is meant; the model's proposals share the rest.
	odds float64
	// find returns the kind of edit to make at token i, and its name, if the rule holds there.
	find func(o *outline.Outline, problem syntax.Problem, i int) (kind, name string)
}

var rules = []rule{
	{0.95, missingHeader},
	{0.97, wrongCase},
	{0.9, calledTooEarly},
	{0.5, atError("match prototype", syntax.Conflicting)},
	{0.8, atError("strcpy", syntax.ArrayAssigned)},
	{0.8, atError("escape backslashes", syntax.MalformedLiteral)},
	{0.9, atError("pow", syntax.NotPointer)},
}

// applyRules puts the first answer that a rule has, on the error's line, before the model's proposals.
func applyRules(o *outline.Outline, problem syntax.Problem, proposals []Proposal) []Proposal {
	const reach = 24 // tokens
	if problem.Kind == syntax.Undeclared && hiddenByStandard(o, problem.Name) {
		return nil // it is no slip, and any other name would be wrong
	}
	for i := max(o.Line(max(problem.Token-1, 0)).First, problem.Token-reach); i <= problem.Token; i++ {
		for _, r := range rules {
			name, word := r.find(o, problem, i)
			if name == "" {
				continue
			}
			kind := edit.Named(name)
			if edits := kind.Make(o, i, word); edits != nil {
				for k := range proposals {
					proposals[k].Cost -= math.Log(1 - r.odds)
				}
				return slices.Insert(proposals, 0, Proposal{kind, i, word, edits, -math.Log(r.odds)})
			}
		}
	}
	return proposals
}

// atError makes an edit at an error of one kind, or at the token before it.
func atError(edit string, kind source.Kind) func(*outline.Outline, syntax.Problem, int) (string, string) {
	return func(_ *outline.Outline, problem syntax.Problem, i int) (string, string) {
		if problem.Kind == kind && i >= problem.Token-1 {
			return edit, ""
		}
		return "", ""
	}
}

// calledTooEarly finds a function whose definition contradicts what C guessed at an earlier call.
func calledTooEarly(o *outline.Outline, problem syntax.Problem, i int) (kind, name string) {
	if problem.Kind == syntax.Conflicting && i == problem.Token && len(o.Occurrences[problem.Name]) > 0 &&
		o.Facts[o.Occurrences[problem.Name][0]].Role == syntax.UnknownCallee {
		return "add prototype", ""
	}
	return "", ""
}

// unknownWord says that token i is a name that nothing declares, and that is not being given a value like a variable.
func unknownWord(o *outline.Outline, i int) bool {
	role, previous := o.Facts[i].Role, o.Kind(i-1)
	return (role == syntax.Unknown || role == syntax.UnknownCallee) && len(o.Word(i)) > 1 && !o.Kind(i+1).IsAssignment() &&
		previous != syntax.And && previous != syntax.Dot && previous != syntax.Arrow
}

// missingHeader finds a type or a constant of the library, such as bool or INT_MAX, that is used without its header.
func missingHeader(o *outline.Outline, _ syntax.Problem, i int) (kind, name string) {
	if !unknownWord(o, i) || library.Home(o.Word(i)) == "iso646.h" { // `and` is a slip for &&
		return "", ""
	}
	for _, entry := range library.Lookup(o.Word(i)) {
		if entry.Kind != library.Function && entry.Headers != (library.HeaderSet{}) {
			return "add include", ""
		}
	}
	return "", ""
}

// hiddenByStandard says that a name, such as M_PI, is a constant that only the gnu standards declare.
func hiddenByStandard(o *outline.Outline, name string) bool {
	return !o.Dialect.GNU() && strings.Contains(name, "_") && slices.ContainsFunc(library.Lookup(name), func(entry library.Entry) bool {
		return entry.Kind == library.Macro && entry.Headers == library.HeaderSet{}
	})
}

// wrongCase finds a keyword or a name of the library in the wrong case. The student's own names are the model's to judge.
func wrongCase(o *outline.Outline, _ syntax.Problem, i int) (kind, name string) {
	if !unknownWord(o, i) {
		return "", ""
	}
	for _, known := range edit.Names(o, i, edit.AsReplacement) {
		if !strings.EqualFold(known.Text, o.Word(i)) {
			continue
		}
		isFunction := slices.ContainsFunc(library.Lookup(known.Text), func(e library.Entry) bool { return e.Kind == library.Function })
		if known.Symbol != nil || isFunction && o.Kind(i+1) != syntax.LParen {
			break
		}
		return "rename", known.Text
	}
	return "", ""
}
