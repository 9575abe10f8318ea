// Package mutate makes the small changes by which students mend programs that compile, and writes them all into one
// program that switches between them as it runs.
package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/outline"
	"cmend/internal/run"
	"cmend/internal/source"
)

// Bounds on the work for a large program.
const (
	maxDrafts  = 6000 // mutants that are made, before the likeliest are chosen
	maxCopied  = 120  // tokens of an expression or a statement that a mutant may repeat
	maxBody    = 800  // tokens of a function that a mutant may repeat
	maxRetyped = 4    // mutants that repeat a whole function
)

// Mutant is one change to a program.
type Mutant struct {
	Kind  Kind
	Edits []source.Edit
	// Lines are those that it blames. For a Gap they are the line before the new statement, and the one after if any.
	Lines []int
	Gap   bool
	// Order says what to do, as in "change `i < n` to `i <= n`".
	Order string
	// Extra counts the different changes that it makes beyond one. One change made in many places is still one.
	Extra int
	swaps []swap
}

// Failure is a test that the program fails.
type Failure struct {
	run.Test
	Outcome run.Outcome
	Hunks   []align.Hunk
}

type generator struct {
	*ast.Tree
	layout   *outline.Outline
	failures []Failure
	weight   func(line int) float64
	mutants  []Mutant
	seen     map[string]bool
	retyped  int
}

// Generate returns the likeliest mutants, up to a limit. weight is how suspicious a line is, and 0 to leave it alone.
func Generate(tree *ast.Tree, failures []Failure, weight func(line int) float64, limit int) []Mutant {
	g := &generator{Tree: tree, layout: outline.New(tree.Program), failures: failures, weight: weight, seen: map[string]bool{}}
	g.wordings()
	g.warnings()
	g.definitions()
	for n := range tree.All() {
		switch {
		case len(g.mutants) >= maxDrafts || weight(g.Line(n.Operator)) == 0:
		case n.Kind == ast.Declarator:
			g.declarator(n)
		case !n.IsExpression():
			g.statement(n)
		case n.Last-n.First < maxCopied && g.runsHere(n):
			g.expression(n)
		}
	}
	worth := func(m Mutant) float64 { return m.Kind.Prior() * weight(m.Lines[0]) }
	slices.SortStableFunc(g.mutants, func(a, b Mutant) int { return cmp.Compare(worth(b), worth(a)) })
	return g.mutants[:min(len(g.mutants), limit)]
}

// add keeps a mutant unless an earlier one makes the same edits.
func (g *generator) add(m Mutant) {
	if key := fmt.Sprint(m.Edits); !g.seen[key] && !slices.ContainsFunc(m.swaps, func(s swap) bool { return s.at == nil }) {
		g.seen[key], g.mutants = true, append(g.mutants, m)
	}
}

// rewrite is the mutant that puts text in place of a node. keepsType says that text is a value of the node's type.
func (g *generator) rewrite(kind Kind, n *ast.Node, text string, keepsType bool) Mutant {
	span, old := g.Span(n), g.Source(n)
	if before := g.Text[span.Start-1]; strings.IndexByte("+-&/", before) >= 0 && (text[0] == before || text[0] == '*') ||
		isWordByte(before) && isWordByte(text[0]) {
		text = " " + text
	}
	head, tail := commonEnds(old, text)
	edits := []source.Edit{{Span: source.Span{Start: span.Start + head, End: span.End - tail}, Text: text[head : len(text)-tail]}}
	return Mutant{
		Kind: kind, Edits: edits, Lines: []int{g.Lines.LineOf(span.Start + head)}, Order: g.order(n, edits),
		swaps: []swap{g.swapFor(n, edits, keepsType)},
	}
}

// replace adds a rewrite by an expression of some level of precedence, in parentheses if its place needs them.
func (g *generator) replace(kind Kind, n *ast.Node, text string, level int, keepsType bool) {
	if text = enclose(text, level < g.levelFor(n)); text != g.Source(n) {
		g.add(g.rewrite(kind, n, text, keepsType))
	}
}

// order words edits inside a node. A lone name or number is quoted with what is around it.
func (g *generator) order(n *ast.Node, edits []source.Edit) string {
	if n.Last-n.First < 2 && n.Parent != nil && (n.Parent.IsExpression() || n.Parent.Kind == ast.Declarator) && len(g.Source(n.Parent)) <= 32 {
		n = n.Parent
	}
	return "change " + quote(g.Source(n)) + " to " + quote(g.edited(n, edits))
}

// edited is a node's text after edits that lie inside it.
func (g *generator) edited(n *ast.Node, edits []source.Edit) string {
	return g.layout.Excerpt(g.Span(n), edits)
}

// levelFor is the lowest precedence that can stand in n's place.
func (g *generator) levelFor(n *ast.Node) int {
	parent := n.Parent
	first := parent.Kids[0] == n
	switch kind := parent.Kind; {
	case first && (kind == ast.Binary || kind == ast.Comma), parent.IsExpression() && parent.First == n.First && g.Level(parent) == ast.PostfixLevel:
		return g.Level(parent)
	case kind == ast.Binary, kind == ast.Choice && first:
		return g.Level(parent) + 1
	case kind == ast.Prefix, kind == ast.Cast, kind == ast.Assign && first:
		return ast.PrefixLevel
	case kind == ast.Choice:
		return ast.ChoiceLevel
	case kind == ast.Call, kind == ast.Assign, kind == ast.Declarator, kind == ast.Comma:
		return ast.AssignLevel
	}
	return ast.CommaLevel
}

// operand is a node's text, to stand where a level of precedence is needed.
func (g *generator) operand(n *ast.Node, level int) string {
	return enclose(g.Source(n), g.Level(n) < level)
}

// spaced is an operator with the blanks that the student puts around one.
func (g *generator) spaced(operator string) string {
	return g.layout.Style.Space + operator + g.layout.Style.Space
}

func enclose(text string, needed bool) string {
	if needed {
		return "(" + text + ")"
	}
	return text
}

// quote shows code in a sentence, on one line.
func quote(code string) string {
	if strings.ContainsAny(code, "\r\n") {
		code = strings.Join(strings.Fields(code), " ")
	}
	if runes := []rune(strings.TrimSpace(code)); len(runes) > 100 {
		code = string(runes[:100]) + "…"
	}
	return "`" + strings.TrimSpace(code) + "`"
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// commonEnds measures, in bytes of whole characters, what two texts share at their starts and then at their ends.
func commonEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head > 0 && head < len(a) && !utf8.RuneStart(a[head]) {
		head--
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}
