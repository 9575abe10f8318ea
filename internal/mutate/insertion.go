package mutate

import (
	"fmt"
	"slices"
	"strings"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/syntax"
)

const maxSettings = 6 // assignments of a constant that are tried in one place

// insert returns the mutant that adds a statement before or after another.
func (g *generator) insert(kind Kind, how form, anchor *ast.Node, text string) Mutant {
	token := anchor.Last + 1
	if how == before {
		token = anchor.First
	}
	lines := g.Flanks(token)
	return Mutant{
		Kind: kind, Edits: g.place(how, anchor, text), Lines: lines, Gap: true, swaps: []swap{{anchor, how, text}},
		Order: fmt.Sprintf("add %s %s %s", quote(text), map[form]string{before: "before", after: "after"}[how], g.brief(anchor)),
	}
}

// insertions tries the statements that are most often forgotten next to n.
func (g *generator) insertions(n *ast.Node) {
	outer, loop := owner(n), n.Parent.Around((*ast.Node).IsLoop)
	isFirst, isLast := neighbour(n, -1) == nil, neighbour(n, 1) == nil
	if outer != nil && outer.IsLoop() && isFirst {
		for _, set := range g.settings(outer) {
			g.add(g.insert(Update, before, n, set.name+g.spaced("=")+set.value+";"))
		}
	}
	if n.Kind == ast.Jump || outer != nil && outer.Else == n && n.Kind == ast.If {
		return
	}
	g.missingOutput(n)
	g.endText(n)
	if labelled := n.Around(func(s *ast.Node) bool { return s.Parent.Kind != ast.Label }); neighbour(labelled, 1) != nil && neighbour(labelled, 1).Kind == ast.Label {
		g.add(g.insert(Exit, after, n, "break;"))
	}
	if outer == nil || !isLast {
		return
	}
	if outer.Kind == ast.If && loop != nil {
		g.add(g.insert(Exit, after, n, "break;"))
		g.add(g.insert(Exit, after, n, "continue;"))
	}
	if outer.Kind == ast.If && g.inMain(n) && n.Holds(g.Prints) {
		g.add(g.insert(Exit, after, n, "return 0;"))
	}
	if loop == nil {
		return
	}
	for _, set := range g.settings(loop) {
		g.add(g.insert(Update, after, n, set.name+g.spaced("=")+set.value+";"))
	}
	for part := range loop.Condition.All() {
		if g.Variable(part) != nil && part.IsInteger() && (outer.Kind == ast.If || loop.Kind != ast.For) {
			g.add(g.insert(Update, after, n, g.Source(part)+"++;"))
			g.add(g.insert(Update, after, n, g.Source(part)+"--;"))
			break
		}
	}
}

// setting is a constant that the function gives to a variable.
type setting struct {
	name, value string
	isFlag      bool // the variable is never given anything but constants
}

// settings lists those of the variables that change in the outermost loop around a statement, or else in its function.
func (g *generator) settings(statement *ast.Node) (found []setting) {
	root := statement.Root()
	if root.Last-root.First > maxBody {
		root = statement
	}
	scope := root
	for n := statement; n != nil && n != root; n = n.Parent {
		if n.IsLoop() {
			scope = n
		}
	}
	if scope.Last-scope.First > maxBody {
		return nil
	}
	changed, computed := map[*syntax.Symbol]bool{}, map[*syntax.Symbol]bool{}
	for n := range scope.All() {
		if symbol := g.Variable(n); n.Kind == ast.Name && symbol != nil && g.IsTarget(n) && n.Statement().Kind != ast.For {
			changed[symbol] = true
			computed[symbol] = computed[symbol] || g.Op(n.Parent) != syntax.Assign || !g.isConstant(n.Parent.Kids[1])
		}
	}
	for n := range root.All() {
		if len(n.Kids) == 0 || n.Kind != ast.Declarator && g.Op(n) != syntax.Assign || !g.isConstant(n.Kids[len(n.Kids)-1]) || !n.IsNumber() {
			continue
		}
		symbol := g.Facts[n.First].Symbol
		if set := (setting{g.Tokens[n.First].Text, g.Source(n.Kids[len(n.Kids)-1]), !computed[symbol]}); changed[symbol] &&
			symbol.InScope(statement.First) && !slices.Contains(found, set) && len(found) < maxSettings {
			found = append(found, set)
		}
	}
	return found
}

// endText puts the zero at the end of a text that a loop has filled, or in place of the line break that fgets keeps.
func (g *generator) endText(n *ast.Node) {
	if n.Kind == ast.Simple && len(n.Kids) > 0 && g.Callee(n.Kids[0]) == "fgets" && len(n.Kids[0].Kids) > 1 {
		text := g.operand(n.Kids[0].Kids[1], ast.PostfixLevel)
		g.addCalling("strcspn", "string.h", g.insert(Update, after, n, fmt.Sprintf(`%s[strcspn(%[1]s, "\n")] = '\0';`, text)))
	}
	if !n.IsLoop() || n.Last-n.First > maxBody {
		return
	}
	for part := range n.All() {
		if part.Kind == ast.Index && part.Type == syntax.Char && g.IsTarget(part) {
			index := part.Kids[1]
			if g.Steps(index) {
				index = index.Kids[0]
			}
			g.add(g.insert(Update, after, n, g.Source(part.Kids[0])+"["+g.Source(index)+"]"+g.spaced("=")+`'\0';`))
		}
	}
}

// missingOutput prints after n what the first failing tests lack. Only blanks may be part of a patch.
func (g *generator) missingOutput(n *ast.Node) {
	if n.Kind == ast.Declaration || neighbour(n, 1) != nil && neighbour(n, 1).Kind != ast.Jump && !n.Holds(g.Prints) {
		return
	}
	var tried []string
	for _, failure := range g.failures {
		i := slices.IndexFunc(failure.Hunks, func(h align.Hunk) bool { return h.Start == h.End })
		if i < 0 || len(tried) == 2 || slices.Contains(tried, failure.Hunks[i].Want) {
			continue
		}
		want := failure.Hunks[i].Want
		text, ok := spell(want, true)
		if tried = append(tried, want); !ok {
			continue
		}
		statement := `printf("` + text + `");`
		if strings.TrimSpace(want) == "" {
			g.add(g.insert(Printed, after, n, statement))
			continue
		}
		m := g.insert(Told, after, n, statement)
		m.Order = "print the missing output after " + g.brief(n)
		g.add(m)
		if tail := lastBranch(n); tail != nil {
			m.Edits, m.Order = g.place(after, n, "else "+statement), "print the missing output in a last `else`"
			m.swaps = []swap{{tail, instead, "if (" + g.Source(tail.Condition) + ") {" + g.Source(tail.Body) + "} else " + statement}}
			g.add(m)
		}
	}
}

// lastBranch is the last if of a chain that has no last else, or nil.
func lastBranch(n *ast.Node) *ast.Node {
	for n.Else != nil {
		n = n.Else
	}
	if n.Kind != ast.If || n.Last-n.First > maxCopied {
		return nil
	}
	return n
}
