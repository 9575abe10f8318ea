// Package rewrite is the full tier's second proposer: a network that writes a stretch of a line anew, and that
// also gives its opinion of the edit model's proposals.
package rewrite

import (
	"slices"
	"strings"

	"cmend/internal/edit"
	"cmend/internal/feature"
	"cmend/internal/model/sequence"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const (
	// places is how many pointers start an output: at the first token to replace, and at the first to keep.
	// The new tokens follow, each a word of the vocabulary or a pointer that copies. What cannot be said so, such as
	// a declaration far above, is two pointers at one token, an edit of the catalogue, and its name if it takes one.
	places = 2
	// longest is the most tokens that a rewrite takes or writes. Above shortEdit, the catalogue's name for it is used.
	longest, shortEdit = 12, 3
)

// vocabulary is the first symbols. The catalogue's edits follow, so that it can grow.
var vocabulary = strings.Fields(`END ( ) [ ] { } ; , . -> ? : ++ -- ! * / % + - << >> < > <= >= == != & ^ | && || = *= /= %= += -=
	if else for while do case break continue return sizeof void char int long float double unsigned struct 0 1 2 100`)

// Config is the shape of a rewriter.
func Config(size sequence.Size) sequence.Config {
	outputs := slices.Clone(vocabulary)
	for _, kind := range edit.Catalogue {
		outputs = append(outputs, "edit: "+kind.Name)
	}
	return sequence.Config{
		Inputs: feature.PassageFeatures(), Outputs: outputs, Longest: feature.LongestPassage, Size: size, Bidirectional: true, Places: places,
	}
}

// Site is an error, with the means to turn its proposals into a network's symbols and back.
type Site struct {
	feature.Passage
	o       *outline.Outline
	outputs int32 // the network's symbols that are no pointers
}

// NewSite reads an error for a network that has so many Outputs.
func NewSite(o *outline.Outline, problem syntax.Problem, outputs int) *Site {
	return &Site{feature.NewPassage(o, problem), o, int32(outputs)}
}

// Input is what the network reads.
func (s *Site) Input() sequence.Input {
	twins := make([]int32, len(s.Texts))
	for i, text := range s.Texts {
		twins[i] = int32(slices.Index(s.Texts, text))
	}
	return sequence.Input{Tokens: s.Rows, Twins: twins}
}

// change is what some edits do to the tokens: those from first up to end become words.
type change struct {
	first, end int
	words      []string
}

func (s *Site) change(edits []source.Edit) change {
	first, old, written := syntax.Trim(s.o.Tokens, syntax.Lex(source.Apply(s.o.Text, edits)))
	c := change{first: first, end: first + len(old)}
	for _, token := range written {
		c.words = append(c.words, token.Text)
	}
	return c
}

// farReaching are the actions whose place in the text is the catalogue's to choose.
var farReaching = []edit.Action{edit.Declare, edit.Include, edit.Prototype, edit.Retype, edit.Resize, edit.FixDirective, edit.Comment}

// Symbols returns what the network would write for a proposal, whose Kind may be nil, or nil if it cannot write that.
func (s *Site) Symbols(p propose.Proposal) []int32 { return s.symbols(p, s.change(p.Edits)) }

func (s *Site) symbols(p propose.Proposal, c change) []int32 {
	size := max(c.end-c.first, len(c.words))
	if p.Kind == nil && size <= longest || p.Kind != nil && size <= shortEdit && !slices.Contains(farReaching, p.Kind.Action) {
		symbols := []int32{s.place(c.first), s.place(c.end)}
		for _, word := range c.words {
			symbols = append(symbols, s.word(word))
		}
		if size > 0 && !slices.Contains(symbols, none) {
			return symbols
		}
	}
	if p.Kind == nil {
		return nil
	}
	kind := int32(len(vocabulary) + slices.IndexFunc(edit.Catalogue, func(k edit.Kind) bool { return k.Name == p.Kind.Name }))
	symbols := []int32{s.place(p.Token), s.place(p.Token), kind}
	if p.Name != "" {
		symbols = append(symbols, s.word(p.Name))
	}
	if kind >= s.outputs || slices.Contains(symbols, none) {
		return nil
	}
	return symbols
}

const none = -1

// firstPlace is the pointer at the window's first token.
func (s *Site) firstPlace() int32 { return s.outputs + int32(len(s.Texts)-len(s.Window)) }

func (s *Site) place(token int) int32 {
	if i, ok := slices.BinarySearch(s.Window, token); ok {
		return s.firstPlace() + int32(i)
	}
	return none
}

func (s *Site) word(text string) int32 {
	if i := slices.Index(vocabulary, text); i > 0 {
		return int32(i)
	}
	if i := slices.Index(s.Texts, text); i >= 0 {
		return s.outputs + int32(i)
	}
	return none
}

// Proposal is the opposite of Symbols. It has no Edits if the symbols make no sense here.
func (s *Site) Proposal(symbols []int32) (p propose.Proposal) {
	if len(symbols) < places || symbols[0] < s.firstPlace() || symbols[1] < symbols[0] {
		return p
	}
	first, end := s.Window[symbols[0]-s.firstPlace()], s.Window[symbols[1]-s.firstPlace()]
	var words []string
	for i, symbol := range symbols[places:] {
		switch {
		case symbol >= s.outputs && s.Texts[symbol-s.outputs] == "": // the end of the file
			return p
		case symbol >= s.outputs:
			words = append(words, s.Texts[symbol-s.outputs])
		case int(symbol) < len(vocabulary):
			words = append(words, vocabulary[symbol])
		case i == 0:
			p.Kind = &edit.Catalogue[int(symbol)-len(vocabulary)]
		default:
			return p
		}
	}
	p.Token, p.Name = first, strings.Join(words, " ")
	switch {
	case p.Kind == nil && end-first <= longest:
		p.Kind, p.Edits = edit.Rewrite(s.o, first, end, words)
	case p.Kind == nil:
	case p.Kind.Takes == edit.NoName && len(words) == 0,
		p.Kind.Takes != edit.NoName && slices.ContainsFunc(edit.Names(s.o, first, p.Kind.Takes), func(n edit.Name) bool { return n.Text == p.Name }):
		p.Edits = p.Kind.Make(s.o, first, p.Name)
	}
	return p
}
