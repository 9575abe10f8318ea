package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Schema is one program that holds many mutants. With run.Variant at 0 it is the student's, and at i+1 it is Mutants[i].
type Schema struct {
	Code    string
	Mutants []Mutant
	tree    *ast.Tree
	written []written
}

// written says that a span of the code is a mutant's own text. It has its lines to itself.
type written struct {
	source.Span
	mutant int
}

// NewSchema writes the mutants that pass the quick checker into one program.
func NewSchema(tree *ast.Tree, mutants []Mutant) *Schema {
	checks := 24 // a mistake outside the mutants' own text takes a few to track down
	var sift func(mutants []Mutant) *Schema
	sift = func(mutants []Mutant) *Schema {
		schema := write(tree, mutants)
		if checks--; len(mutants) == 0 || checks < 0 {
			return write(tree, nil)
		}
		var faults []int
		lines := source.NewLines(schema.Code)
		for _, problem := range syntax.Check(schema.Code, tree.Dialect).Errors {
			if problem.Kind != source.Undefined {
				faults = append(faults, lines.LineOf(problem.Start))
			}
		}
		switch rest, half := schema.without(faults...), len(mutants)/2; {
		case len(faults) == 0:
			return schema
		case len(rest) < len(mutants):
			return sift(rest)
		case half == 0:
			return write(tree, nil)
		default:
			return write(tree, slices.Concat(sift(schema.Mutants[:half]).Mutants, sift(schema.Mutants[half:]).Mutants))
		}
	}
	return sift(mutants)
}

// Avoiding returns the mutants to try again with, after a compiler has refused a line of the code. If the fault is
// one mutant's, its whole kind goes, as more may share it. If not, the half of them that are nearest go.
func (s *Schema) Avoiding(line int) []Mutant {
	offset := source.NewLines(s.Code).Line(max(line, 1)).Start
	if i := slices.IndexFunc(s.written, func(w written) bool { return w.Start <= offset && offset < w.End }); i >= 0 {
		kind := s.Mutants[s.written[i].mutant].Kind
		return slices.DeleteFunc(slices.Clone(s.Mutants), func(m Mutant) bool { return m.Kind == kind })
	}
	if offset < s.written[len(s.written)/2].Start {
		return s.Mutants[(len(s.Mutants)+1)/2:]
	}
	return s.Mutants[:len(s.Mutants)/2]
}

// without returns the mutants but for those whose text is on some lines of the code.
func (s *Schema) without(faults ...int) (rest []Mutant) {
	lines, dropped := source.NewLines(s.Code), map[int]bool{}
	for _, w := range s.written {
		first, last := lines.LineOf(w.Start), lines.LineOf(w.End)
		dropped[w.mutant] = dropped[w.mutant] || slices.ContainsFunc(faults, func(line int) bool { return first <= line && line <= last })
	}
	for i, m := range s.Mutants {
		if !dropped[i] {
			rest = append(rest, m)
		}
	}
	return rest
}

type choice struct {
	mutant int
	text   string
}

type writer struct {
	*Schema
	out     strings.Builder
	choices map[*ast.Node]*[formCount][]choice
}

func write(tree *ast.Tree, mutants []Mutant) *Schema {
	// Mutants of one node get numbers in a row, so that the student's own path costs one comparison there.
	mutants = slices.SortedStableFunc(slices.Values(mutants), func(a, b Mutant) int {
		x, y := a.swaps[0], b.swaps[0]
		return cmp.Or(x.at.First-y.at.First, x.at.Last-y.at.Last, cmp.Compare(x.form, y.form))
	})
	w := writer{Schema: &Schema{Mutants: mutants, tree: tree}, choices: map[*ast.Node]*[formCount][]choice{}}
	for i, m := range mutants {
		for _, s := range m.swaps {
			if w.choices[s.at] == nil {
				w.choices[s.at] = new([formCount][]choice)
			}
			w.choices[s.at][s.form] = append(w.choices[s.at][s.form], choice{i, s.text})
		}
	}
	done := 0
	for _, function := range tree.Functions {
		span := tree.Span(function.Body)
		w.put(tree.Text[done:span.Start], "{ extern int ", run.Variant, "; ")
		w.node(function.Body, 0)
		w.put(" }")
		done = span.End
	}
	w.Code = w.out.String() + tree.Text[done:]
	return w.Schema
}

func (w *writer) put(texts ...string) {
	for _, text := range texts {
		w.out.WriteString(text)
	}
}

// node writes n inside its choices of one form and those after it.
func (w *writer) node(n *ast.Node, how form) {
	for all := w.choices[n]; all != nil && how < formCount; how++ {
		if len(all[how]) > 0 {
			w.choose(n, how, all[how])
			return
		}
	}
	span := w.tree.Span(n)
	for _, kid := range n.Kids {
		inner := w.tree.Span(kid)
		w.put(w.tree.Text[span.Start:inner.Start])
		w.node(kid, 0)
		span.Start = inner.End
	}
	w.put(w.tree.Text[span.Start:span.End])
}

func (w *writer) choose(n *ast.Node, how form, choices []choice) {
	own := func() { w.node(n, how+1) }
	// each writes every choice by a format that takes its test and its text.
	each := func(format string) {
		for _, c := range choices {
			w.put("\n")
			start := w.out.Len()
			fmt.Fprintf(&w.out, format, fmt.Sprint(run.Variant, "==", c.mutant+1), c.text)
			w.written = append(w.written, written{source.Span{Start: start, End: w.out.Len()}, c.mutant})
		}
		w.put("\n")
	}
	switch how {
	case before, after:
		open, closer := "{", "}"
		if n.Parent.Kind == ast.Block { // braces would end a declaration's scope
			open, closer = "", ""
		}
		if w.put(open); how == after {
			own()
		}
		w.put(" if (!(", anyOf(choices), ")) {} else ")
		each("if (%s) { %s } else")
		if w.put("{}"); how == before {
			own()
		}
		w.put(closer)
	case instead:
		w.put("{ if (!(", anyOf(choices), ")) {")
		own()
		w.put("} else")
		each("if (%s) { %s } else")
		w.put("{} }")
	case declared:
		own()
		w.put(fmt.Sprintf(", *__cmend_%d = (", n.First))
		each("%s ? (void)(%s) : (void)0,")
		w.put("(void *)0)")
	default:
		cast := map[form]string{discarded: "(void)", tested: "!!"}[how]
		if how == converted {
			cast = "(__typeof__(" + w.tree.Tokens[n.Parent.First].Text + "))"
		}
		w.put("(!(", anyOf(choices), ") ? ", cast, "(")
		own()
		w.put(") :")
		last := choices[len(choices)-1:]
		choices = choices[:len(choices)-1]
		each("%s ? " + cast + "(%s) :")
		choices = last
		each(cast + "(%[2]s)")
		w.put(")")
	}
}

// anyOf is the C condition that one of the choices is on.
func anyOf(choices []choice) string {
	var tests []string
	for len(choices) > 0 {
		n := 1
		for n < len(choices) && choices[n].mutant == choices[0].mutant+n {
			n++
		}
		tests, choices = append(tests, fmt.Sprintf("%s-%du<%d", run.Variant, choices[0].mutant+1, n)), choices[n:]
	}
	return strings.Join(tests, "||")
}
