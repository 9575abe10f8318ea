package mutate

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func (g *generator) statement(n *ast.Node) {
	if n.Parent == nil || n.Kind == ast.Block || n.Kind == ast.Label || n.Parent.Init == n {
		return
	}
	g.insertions(n)
	if n.Kind == ast.Declaration {
		return
	}
	if len(n.Kids) > 0 || n.Kind == ast.Jump {
		if n.Kind != ast.Jump || n.Parent.Parent != nil {
			g.remove(n)
		}
		g.moves(n)
	}
	if n.Kind == ast.If {
		g.branches(n)
	}
}

func (g *generator) remove(n *ast.Node) {
	g.add(Mutant{
		Kind: Removed, Edits: []source.Edit{{Span: g.Span(n), Text: ";"}}, Lines: []int{g.Line(n.First)},
		Order: "leave out " + g.brief(n), swaps: []swap{{n, instead, ";"}},
	})
}

// brief quotes a statement, or only its head if it has a body.
func (g *generator) brief(n *ast.Node) string {
	if n.Body != nil && n.Kind != ast.Do {
		return quote(g.Text[g.Span(n).Start:g.Tokens[n.Body.First-1].End] + " …")
	}
	return quote(g.Source(n))
}

// neighbour is the statement some places from n in its block, or nil.
func neighbour(n *ast.Node, offset int) *ast.Node {
	if n.Parent == nil || n.Parent.Kind != ast.Block {
		return nil
	}
	kids := n.Parent.Kids
	i, _ := slices.BinarySearchFunc(kids, n.First, func(kid *ast.Node, first int) int { return kid.First - first })
	if i += offset; i < 0 || i >= len(kids) {
		return nil
	}
	return kids[i]
}

// edges are the first and last statements of a body, or nil if it is empty.
func edges(body *ast.Node) (first, last *ast.Node) {
	switch {
	case body.Kind != ast.Block:
		return body, body
	case len(body.Kids) == 0:
		return nil, nil
	}
	return body.Kids[0], body.Kids[len(body.Kids)-1]
}

// owner is the statement whose body n is, or stands directly in. It is nil at the top of a function.
func owner(n *ast.Node) *ast.Node {
	if n.Parent.Kind == ast.Block {
		return n.Parent.Parent
	}
	return n.Parent
}

func (g *generator) movable(n *ast.Node) bool {
	return n != nil && n.Kind != ast.Declaration && n.Kind != ast.Label && n.Last-n.First < maxCopied
}

// moves takes a statement past its neighbour, into it, or out of the loop or branch that it is at the edge of.
func (g *generator) moves(n *ast.Node) {
	if n.Parent.Kind != ast.Block || !g.movable(n) {
		return
	}
	move := func(how form, anchor *ast.Node, where string) {
		if anchor == nil || anchor.Kind == ast.Label {
			return
		}
		g.add(Mutant{
			Kind: Moved, Edits: append(g.place(how, anchor, g.Source(n)), g.cut(n)), Lines: []int{g.Line(n.First)},
			Order: "move " + g.brief(n) + " " + where, swaps: []swap{{n, instead, ";"}, {anchor, how, g.Source(n)}},
		})
	}
	previous, next, outer := neighbour(n, -1), neighbour(n, 1), owner(n)
	if next != nil && next.Kind != ast.Declaration && next.Kind != ast.Jump {
		move(after, next, "after "+g.brief(next))
	}
	if previous != nil && previous.Body != nil && previous.Kind != ast.Switch && previous.Else == nil {
		_, last := edges(previous.Body)
		move(after, last, "to the end of "+g.brief(previous))
	}
	if next != nil && next.IsLoop() && n.Kind == ast.Simple {
		first, _ := edges(next.Body)
		move(before, first, "to the start of "+g.brief(next))
	}
	if outer == nil || !outer.IsLoop() && outer.Kind != ast.If || previous == nil && next == nil {
		return
	}
	if next == nil {
		move(after, outer, "out of "+g.brief(outer)+", to after it")
	}
	if previous == nil {
		move(before, outer, "out of "+g.brief(outer)+", to before it")
	}
	if first, last := edges(n.Parent); outer.IsLoop() && len(n.Parent.Kids) > 2 && n.Kind == ast.Simple {
		if next == nil {
			move(before, first, "to the start of its loop")
		} else if previous == nil {
			move(after, last, "to the end of its loop")
		}
	}
}

// branches adds or takes away an else, and turns an if into a loop.
func (g *generator) branches(n *ast.Node) {
	if n.Last-n.First > 2*maxCopied {
		return
	}
	if n.Else == nil && n.Around((*ast.Node).IsLoop) != nil {
		g.add(g.keyword(n, n.First, "while", "change this `if` to `while`"))
	}
	if n.Else != nil && n.Parent.Kind == ast.Block {
		g.add(g.keyword(n, n.Body.Last+1, "", "take out this `else`"))
	}
	tail := n
	for tail.Else != nil && tail.Else.Kind == ast.If {
		tail = tail.Else
	}
	// A row of ifs becomes a chain: first one link of it, and then all.
	var links []*ast.Node
	for next := neighbour(n, 1); g.movable(next) && tail.Else == nil && !dangles(tail.Body) && len(links) < 8; next = neighbour(next, 1) {
		if links = append(links, next); len(links) == 1 {
			g.chain(n, links)
		}
		if tail = next; next.Kind != ast.If || neighbour(next, 1) == nil || neighbour(next, 1).Kind != ast.If {
			break
		}
	}
	if len(links) > 1 {
		g.chain(n, links)
	}
}

// dangles says that an else after a statement would belong to an if inside it.
func dangles(n *ast.Node) bool {
	switch {
	case n.Else != nil:
		return dangles(n.Else)
	case n.Body != nil && n.Kind != ast.Do:
		return n.Kind == ast.If || dangles(n.Body)
	}
	return false
}

func (g *generator) keyword(n *ast.Node, token int, text, order string) Mutant {
	edits := []source.Edit{{Span: g.Tokens[token].Span, Text: text}}
	if text == "" && strings.Trim(g.layout.Gap(token+1), " ") == "" {
		edits[0].End = g.Tokens[token+1].Start
	}
	return Mutant{Kind: Branch, Edits: edits, Lines: []int{g.Line(token)}, Order: order, swaps: []swap{{n, instead, g.edited(n, edits)}}}
}

func (g *generator) chain(first *ast.Node, links []*ast.Node) {
	m, text := Mutant{Kind: Branch, Order: "put `else` before " + g.brief(links[0])}, g.Source(first)
	for _, link := range links {
		m.Edits, m.Lines = append(m.Edits, source.Insert(g.Span(link).Start, "else ")), append(m.Lines, g.Line(link.First))
		m.swaps, text = append(m.swaps, swap{link, instead, ";"}), text+" else "+g.Source(link)
	}
	if len(links) > 1 {
		m.Order += fmt.Sprintf(" and before each `if` after it, up to line %d", m.Lines[len(links)-1])
	}
	m.swaps = append(m.swaps, swap{first, instead, text})
	g.add(m)
}

// aloneOnLines says that only blanks and a // comment share a statement's lines.
func (g *generator) aloneOnLines(n *ast.Node) bool {
	gap := g.layout.Gap(n.Last + 1)
	return g.Tokens[n.First].StartsLine && g.Tokens[n.Last+1].StartsLine && !strings.Contains(gap, "/*") && !strings.Contains(gap, `\`)
}

// cut takes a statement out of its block, with its line if nothing else is there.
func (g *generator) cut(n *ast.Node) source.Edit {
	span, first, next := g.Span(n), g.Lines.Line(g.Line(n.First)), g.Lines.Line(g.Line(n.Last)+1)
	if strings.TrimSpace(g.Text[first.Start:span.Start]+g.Text[span.End:next.Start]) == "" {
		span = source.Span{Start: first.Start, End: next.Start}
	}
	return source.Edit{Span: span}
}

// place writes a statement before or after another, with braces around both where only one can stand.
func (g *generator) place(how form, anchor *ast.Node, text string) []source.Edit {
	span, separator := g.Span(anchor), " "
	inBlock := anchor.Parent.Around(func(n *ast.Node) bool { return n.Kind != ast.Label }).Kind == ast.Block
	alone := g.aloneOnLines(anchor)
	if alone {
		separator = g.layout.Style.Newline + g.layout.Line(anchor.First).Margin
	}
	end := span.End
	if alone {
		end = g.Lines.Line(g.Line(anchor.Last)).End
	}
	edits := []source.Edit{source.Insert(end, separator+text)}
	if how == before {
		edits = []source.Edit{source.Insert(span.Start, text+separator)}
	}
	if inBlock {
		return edits
	}
	if alone && g.Tokens[anchor.First-1].Kind != syntax.Semicolon {
		separator = g.layout.Style.Newline + g.layout.Line(anchor.Parent.First).Margin
	}
	return slices.Concat([]source.Edit{source.Insert(g.Tokens[anchor.First-1].End, " {")}, edits, []source.Edit{source.Insert(end, separator+"}")})
}
