// Package label finds which edits of the catalogue lead from a broken program to its fixed one.
// Real pairs and corrupted programs are labelled alike, so a corruption need not say how to undo it.
package label

import (
	"slices"

	"cmend/internal/edit"
	"cmend/internal/feature"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/example"
)

// Step is the mending of one error.
type Step struct {
	Example       example.Example
	Action        edit.Action
	Proposal      propose.Proposal // one of the right ones
	Before, After *syntax.Program
}

// choice is one edit that leads towards the fixed program.
type choice struct {
	position, kind int
	name           string
	edits          []source.Edit
	distance       int
}

// Steps mends the errors of broken in turn, at most limit of them. Where the catalogue cannot follow fixed,
// it takes over the change as it is and goes on to the next error.
func Steps(broken, fixed *syntax.Program, limit int) (steps []Step) {
	for ; len(broken.Errors) > 0 && limit > 0; limit-- {
		l, ok := newLabeller(broken, fixed)
		if !ok {
			break
		}
		if step, ok := l.step(); ok {
			steps, broken = append(steps, step), step.After
		} else if limit > 1 {
			broken = l.after(l.takeOver())
		}
	}
	return steps
}

func newLabeller(broken, fixed *syntax.Program) (_ labeller, ok bool) {
	al, ok := align(broken.Tokens, fixed.Tokens)
	if !ok {
		return labeller{}, false
	}
	o, problem := outline.New(broken), broken.Errors[0]
	return labeller{o, fixed, problem, feature.Window(o, problem), al, new([]syntax.Token)}, true
}

// takeOver returns the edit that writes the fixed program's text for the hunk nearest to the error.
func (l labeller) takeOver() []source.Edit {
	h := l.hunkAt(l.problem.Token)
	stretch := func(tokens []syntax.Token, first, end int) (span source.Span) {
		if span.End = tokens[end].Start; first > 0 {
			span.Start = tokens[first-1].End
		}
		return span
	}
	wanted := stretch(l.fixed.Tokens, h.wantedFirst, h.wantedEnd)
	return []source.Edit{{Span: stretch(l.Tokens, h.first, h.end), Text: l.fixed.Text[wanted.Start:wanted.End]}}
}

func (l labeller) after(edits []source.Edit) *syntax.Program {
	return syntax.Check(source.Apply(l.Text, edits), l.Dialect)
}

// tokensAfter returns the tokens once some edits are made. They are good until the next call.
func (l labeller) tokensAfter(edits []source.Edit, action edit.Action) []syntax.Token {
	if action == edit.Comment {
		return syntax.Lex(source.Apply(l.Text, edits))
	}
	lines := l.LinesAround(edits)
	changed := syntax.Lex(l.Excerpt(lines, edits))
	first, end := l.TokenAt(lines.Start), l.TokenAt(lines.End)
	*l.scratch = append(append(append((*l.scratch)[:0], l.Tokens[:first]...), changed[:len(changed)-1]...), l.Tokens[end:]...)
	return *l.scratch
}

func (l labeller) step() (Step, bool) {
	closer := l.closer()
	right, after := l.advancing(closer)
	if declaration := l.declaration(right); declaration != nil {
		right, after = declaration, l.after(declaration[0].edits)
	}
	if right == nil { // perhaps the first half of a fix
		closer = slices.DeleteFunc(closer, func(c choice) bool {
			return l.Places[l.window[c.position]].Line != l.Places[l.problem.Token].Line
		})
		if len(closer) == 0 {
			return Step{}, false
		}
		right = slices.DeleteFunc(closer, func(c choice) bool { return c.distance > closer[0].distance })
		after = l.after(right[0].edits)
	}
	c := right[0]
	proposal := propose.Proposal{Kind: &edit.Catalogue[c.kind], Token: l.window[c.position], Name: c.name, Edits: c.edits}
	return Step{l.example(right), proposal.Kind.Action, proposal, l.Program, after}, true
}

type labeller struct {
	*outline.Outline
	fixed   *syntax.Program
	problem syntax.Problem
	window  []int
	alignment
	scratch *[]syntax.Token
}

// closer returns the edits that lie on a shortest way to the fixed program, those that get nearest first.
func (l labeller) closer() (choices []choice) {
	for position, token := range l.window {
		for k := range edit.Catalogue {
			kind := &edit.Catalogue[k]
			local := kind.Adds != "" || kind.Drops || kind.Action == edit.Reorder || kind.Takes > edit.AsReplacement && kind.Action == edit.Insert
			switch {
			case local && !l.near[token], kind.Adds != "" && !l.added[kind.Adds], kind.Drops && !l.removed[l.Word(token)]:
			case kind.Action == edit.Declare && token != l.problem.Token, declaresVariable(kind):
			case kind.Action == edit.Rename && !l.near[token] && token != l.problem.Token:
			default:
				for _, name := range l.names(token, kind) {
					if c, ok := l.try(position, k, name); ok {
						choices = append(choices, c)
					}
				}
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return a.distance - b.distance })
	return choices
}

// names returns the names worth trying for a kind of edit; for one that takes none, just the empty name.
func (l labeller) names(token int, kind *edit.Kind) (names []string) {
	if kind.Takes == edit.NoName {
		return []string{""}
	}
	wanted := l.added
	if kind.Name == "rename declaration" {
		wanted = l.removed
	}
	anyWord := false
	for text := range wanted {
		anyWord = anyWord || len(l.Occurrences[text]) > 0 || len(text) > 1 && kind.Takes == edit.AsReplacement
	}
	if !anyWord || kind.Takes == edit.AsReplacement && !l.removed[l.Word(token)] && !l.added[l.Word(token)] {
		return nil
	}
	for _, name := range edit.Names(l.Outline, token, kind.Takes) {
		if wanted[name.Text] {
			names = append(names, name.Text)
		}
	}
	return names
}

func (l labeller) try(position, kind int, name string) (choice, bool) {
	edits := edit.Catalogue[kind].Make(l.Outline, l.window[position], name)
	if len(edits) == 0 || !l.near[l.TokenAt(edits[0].Start)] && !l.near[l.TokenAt(edits[len(edits)-1].End)] {
		return choice{}, false
	}
	tokens := l.tokensAfter(edits, edit.Catalogue[kind].Action)
	left := Distance(tokens, l.fixed.Tokens, l.distance)
	ok := left < l.distance
	switch edit.Catalogue[kind].Action {
	case edit.Declare:
	case edit.Quote, edit.Escape, edit.Comment: // these turn many tokens into one, so they leave the shortest way
		ok = ok && l.hunkAt(l.window[position]).changes <= l.distance-left+1
	default:
		// A small part of a large change, such as a statement taken out, is not what the student meant.
		ok = ok && l.hunkAt(l.TokenAt(edits[0].Start)).changes <= l.distance-left+2 &&
			left+Distance(l.Tokens, tokens, l.distance+1) == l.distance && repair.Keeps(l.Program, edits)
	}
	return choice{position, kind, name, edits, left}, ok
}

// advancing keeps the nearest of the choices that get past the error, and returns the program after the first.
func (l labeller) advancing(choices []choice) (right []choice, first *syntax.Program) {
	for _, c := range choices {
		if len(right) > 0 && c.distance > right[0].distance {
			break
		}
		if c.distance == 0 && first != nil {
			right = append(right, c)
		} else if after := l.after(c.edits); c.distance == 0 || l.concernsError(c) && repair.Advances(l.Program, after, c.edits) {
			if right = append(right, c); first == nil {
				first = after
			}
		}
	}
	return right, first
}

// concernsError tells an edit for the first error from one for a later error, which also leaves fewer.
func (l labeller) concernsError(c choice) bool {
	return l.Places[l.window[c.position]].Line <= l.Places[l.problem.Token].Line+1
}

func (l labeller) example(right []choice) example.Example {
	e := example.Example{Tokens: feature.Tokens(l.Outline, l.problem, l.window)}
	for _, c := range right {
		if choice := (example.Choice{Position: c.position, Edit: c.kind}); !slices.Contains(e.Right, choice) {
			e.Right = append(e.Right, choice)
		}
		if c.name == "" || len(e.Questions) > 0 {
			continue
		}
		token, use := l.window[c.position], edit.Catalogue[c.kind].Takes
		names := edit.Names(l.Outline, token, use)
		if i := slices.IndexFunc(names, func(n edit.Name) bool { return n.Text == c.name }); i >= 0 {
			e.Questions = append(e.Questions, example.Question{Position: c.position, Names: feature.Names(l.Outline, token, use, names), Right: i})
		}
	}
	return e
}
