package feature

import (
	"slices"

	"cmend/internal/edit"
	"cmend/internal/model"
	"cmend/internal/outline"
	"cmend/internal/syntax"
)

const (
	// The rewriter reads this many of the features of tokens and of names. Newer ones go after all of its columns.
	passageTokenFeatures, passageNameFeatures = 41, 19

	identities = 12
	// outsideNames bounds the program's own names that a passage has besides those in its window.
	outsideNames = 16
	// LongestPassage leaves room for the names of the library too.
	LongestPassage = maxWindow + 2*outsideNames
)

// Passage is what the line rewriter reads of an error: names that it could write there, and then the error's window.
type Passage struct {
	Rows   model.Rows
	Texts  []string // one for each row
	Window []int    // the tokens of the last rows
}

// PassageFeatures describes the columns of a passage. Each has 0 for a row that it says nothing of.
func PassageFeatures() []model.Feature {
	features := slices.Concat(describe(tokenFeatures[:passageTokenFeatures]), describe(nameFeatures[:passageNameFeatures]),
		[]model.Feature{{Name: "identity", Values: identities}})
	for i := range features {
		features[i].Values++
	}
	return features
}

// NewPassage describes an error.
func NewPassage(o *outline.Outline, problem syntax.Problem) Passage {
	p := Passage{Window: Window(o, problem), Rows: model.Rows{Width: passageTokenFeatures + passageNameFeatures + 1}}
	use := edit.AsOperand
	if o.Kind(problem.Token) == syntax.Name {
		use = edit.AsReplacement
	}
	names, inside := edit.Names(o, problem.Token, use), namesByDistance(o, p.Window, problem.Token)
	for _, name := range names {
		if !slices.Contains(inside, name.Text) && (len(p.Texts) < outsideNames || name.Symbol == nil && len(p.Texts) < 2*outsideNames) {
			p.Texts = append(p.Texts, name.Text)
		}
	}
	outside := len(p.Texts)
	for _, token := range p.Window {
		p.Texts = append(p.Texts, o.Word(token))
	}
	tokenRows, nameRows := Tokens(o, problem, p.Window), Names(o, problem.Token, use, names)
	p.Rows.Values = make([]uint8, len(p.Texts)*p.Rows.Width)
	set := func(columns, values []uint8) {
		for k := range columns {
			columns[k] = values[k] + 1
		}
	}
	for i, text := range p.Texts {
		row := p.Rows.Row(i)
		if i >= outside {
			set(row[:passageTokenFeatures], tokenRows.Row(i-outside))
		}
		if k := slices.IndexFunc(names, func(n edit.Name) bool { return n.Text == text }); k >= 0 {
			set(row[passageTokenFeatures:][:passageNameFeatures], nameRows.Row(k))
		}
		row[len(row)-1] = uint8(min(1+slices.Index(inside, text), identities))
	}
	return p
}

// namesByDistance lists the names in a window, the nearest to a token first.
func namesByDistance(o *outline.Outline, window []int, at int) (names []string) {
	away := func(i int) int { return max(2*(at-i), 2*(i-at)+1) }
	for _, i := range slices.SortedFunc(slices.Values(window), func(a, b int) int { return away(a) - away(b) }) {
		if o.Kind(i) == syntax.Name && !slices.Contains(names, o.Word(i)) {
			names = append(names, o.Word(i))
		}
	}
	return names
}
