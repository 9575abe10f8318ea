package mutate

import (
	"slices"
	"strconv"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func (g *generator) declarator(n *ast.Node) {
	symbol := g.Variable(n)
	if symbol.Uses == 0 || !g.runsHere(n) {
		return
	}
	if len(n.Kids) == 0 {
		g.firstValues(n, symbol)
	}
	if n == n.Parent.Kids[0] {
		g.retype(n.Parent)
	}
	if symbol.Type.Kind == syntax.Array && g.overruns() && g.Tokens[n.First+3].Kind == syntax.RBracket {
		size := g.Tokens[n.First+2]
		g.fromEdits(Size, []source.Edit{{Span: size.Span, Text: g.larger(size)}})
	}
}

// overruns says whether some failing test went outside an array.
func (g *generator) overruns() bool {
	return slices.ContainsFunc(g.failures, func(f Failure) bool {
		return f.Outcome.Crash != nil && (f.Outcome.Crash.Kind == run.OutOfBounds || f.Outcome.Crash.Kind == run.BadPointer)
	})
}

func (g *generator) larger(size syntax.Token) string {
	if value, err := strconv.Atoi(size.Text); err == nil {
		return strconv.Itoa(max(10*value, 100))
	}
	return size.Text + g.spaced("+") + "1"
}

// firstValues gives a value to a variable that has none.
func (g *generator) firstValues(n *ast.Node, symbol *syntax.Symbol) {
	add := func(value, effect string) {
		edits := []source.Edit{source.Insert(g.Span(n).End, g.spaced("=")+value)}
		g.add(Mutant{
			Kind: FirstValue, Edits: edits, Lines: []int{g.Line(n.First)}, swaps: []swap{{n, declared, effect}},
			Order: "change " + quote(g.Source(n)) + " to " + quote(g.edited(n, edits)),
		})
	}
	switch name := symbol.Name; {
	case n.IsNumber() && !g.setFirst(symbol):
		add("0", name+" = 0")
		add("1", name+" = 1")
	case symbol.Type.Kind == syntax.Array && symbol.Type.Length > 0 && (symbol.Type.Elem.Kind != syntax.Array || symbol.Type.Elem.Length > 0):
		add("{0}", "__builtin_memset("+name+", 0, sizeof "+name+")")
	}
}

// setFirst says that the first use of a variable sets it, whatever path the program takes.
func (g *generator) setFirst(symbol *syntax.Symbol) bool {
	for _, token := range g.layout.Occurrences[symbol.Name] {
		if token > symbol.Token && g.Facts[token].Symbol == symbol {
			n := g.Enclosing(g.Tokens[token].Span)
			return n != nil && n.Kind == ast.Name && g.Op(n.Parent) == syntax.And && n.Parent.Kind == ast.Prefix ||
				n != nil && n.Parent != nil && n.Parent.Parent != nil && n.Parent.Parent.Init == n.Parent
		}
	}
	return false
}

// widths are the types that students change a type to, with scanf's and printf's conversions for them.
var widths = map[syntax.Kind][]struct{ name, scans, prints string }{
	syntax.KwChar:  {{"int", "", ""}},
	syntax.KwInt:   {{"long", "%ld", "%ld"}, {"float", "%f", "%f"}},
	syntax.KwFloat: {{"double", "%lf", ""}},
}

// retype gives a wider type to each variable of a declaration, and to those that a single conversion reads or prints.
func (g *generator) retype(declaration *ast.Node) {
	if declaration.Kids[0].First != declaration.First+1 || declaration.Parent.Kind != ast.Block {
		return
	}
	word := g.Tokens[declaration.First]
	for _, wide := range widths[word.Kind] {
		if wide.name == "long" && !g.hasLargeNumber() || wide.name == "float" && !g.hasFraction() {
			continue
		}
		groups := [][]*ast.Node{declaration.Kids}
		if wide.name != "long" && wide.name != "double" { // an index or an array must keep its type
			groups = [][]*ast.Node{slices.DeleteFunc(slices.Clone(declaration.Kids), func(n *ast.Node) bool { return !n.IsNumber() || g.needsInteger(n) && wide.name == "float" })}
		}
		for _, group := range groups {
			if edits, ok := g.conversions(group, wide.scans, wide.prints); ok && len(group) > 0 {
				m := len(g.mutants)
				if g.fromEdits(Type, append(edits, g.redeclare(declaration, group, wide.name))); m < len(g.mutants) {
					g.mutants[m].Lines = g.mutants[m].Lines[:1]
					g.mutants[m].Order = "declare " + g.names(group) + " as `" + wide.name + "`" + map[bool]string{true: ", with formats to match"}[len(edits) > 0]
				}
			}
		}
	}
}

func (g *generator) names(declarators []*ast.Node) string {
	var names []string
	for _, n := range declarators {
		names = append(names, quote(g.Tokens[n.First].Text))
	}
	return strings.Join(names, ", ")
}

// redeclare splits a declaration where its type changes.
func (g *generator) redeclare(declaration *ast.Node, group []*ast.Node, wide string) source.Edit {
	var text strings.Builder
	previous := ""
	for _, n := range declaration.Kids {
		name := g.Tokens[declaration.First].Text
		if slices.Contains(group, n) {
			name = wide
		}
		comma := n.First - 1
		for comma > declaration.First && g.Tokens[comma].Kind != syntax.Comma {
			comma--
		}
		rest := g.Text[g.Tokens[comma].End:g.Span(n).End]
		switch previous {
		case name:
			text.WriteString("," + rest)
		case "":
			text.WriteString(name + rest)
		default:
			text.WriteString("; " + name + " " + strings.TrimLeft(rest, " "))
		}
		previous = name
	}
	return source.Edit{Span: g.Span(declaration), Text: text.String() + ";"}
}

// needsInteger says that a variable counts a loop, or is an index or an operand of %.
func (g *generator) needsInteger(declarator *ast.Node) bool {
	return declarator.Root().Holds(func(n *ast.Node) bool {
		return n.Kind == ast.Name && g.Variable(n) == g.Variable(declarator) && n.Around(func(outer *ast.Node) bool {
			return outer.Kind == ast.Index || g.Op(outer) == syntax.Percent || g.Op(outer) == syntax.PercentAssign || outer.Parent != nil && outer.Parent.Step == outer
		}) != nil
	})
}

// conversions changes those that read or print the variables. ok is false if one that must change cannot.
func (g *generator) conversions(group []*ast.Node, scans, prints string) (edits []source.Edit, ok bool) {
	for _, declarator := range group {
		for call := range declarator.Root().All() {
			wanted := map[string]string{"scanf": scans, "printf": prints}[g.Callee(call)]
			if g.Callee(call) != "scanf" && wanted == "" || len(call.Kids) < 2 || !g.isPlainString(call.Kids[1]) {
				continue
			}
			start, arguments := g.Span(call.Kids[1]).Start, call.Kids[2:]
			for i, at := range conversion.FindAllStringIndex(g.Source(call.Kids[1]), len(arguments)) {
				if g.Base(arguments[i]) != g.Variable(declarator) {
					continue
				}
				if wanted == "" {
					return nil, false
				}
				edits = append(edits, source.Edit{Span: source.Span{Start: start + at[0], End: start + at[1]}, Text: wanted})
			}
		}
	}
	return edits, true
}

func (g *generator) hasLargeNumber() bool {
	return slices.ContainsFunc(g.failures, func(f Failure) bool { return largeNumber.MatchString(f.Stdin + " " + f.Stdout) })
}

func (g *generator) hasFraction() bool {
	return slices.ContainsFunc(g.failures, func(f Failure) bool { return fraction.MatchString(f.Stdin + " " + f.Stdout) })
}

// definitions changes the number that a macro stands for, in each function that uses it.
func (g *generator) definitions() {
	for _, symbol := range g.Symbols {
		if symbol.Class != syntax.MacroName || symbol.Type.Kind != syntax.Int || g.weight(g.Line(symbol.Token)) == 0 {
			continue
		}
		number := g.Tokens[symbol.Token+1]
		value, err := strconv.Atoi(number.Text)
		switch {
		case err != nil:
		case g.overruns():
			g.redefine(Size, symbol, g.larger(number))
		case value > 1 && value < 64: // larger ones are capacities, and 0 and 1 are states
			g.redefine(Constant, symbol, strconv.Itoa(value+1))
			g.redefine(Constant, symbol, strconv.Itoa(value-1))
		}
	}
}

func (g *generator) redefine(kind Kind, symbol *syntax.Symbol, value string) {
	number := g.Tokens[symbol.Token+1]
	m := Mutant{
		Kind: kind, Edits: []source.Edit{{Span: number.Span, Text: value}}, Lines: []int{g.Line(symbol.Token)},
		Order: "change " + quote(symbol.Name+" "+number.Text) + " to " + quote(symbol.Name+" "+value),
	}
	uses := g.layout.Occurrences[symbol.Name][1:]
	left := len(uses)
	for _, function := range g.Functions {
		var edits []source.Edit
		for _, use := range uses {
			if function.Body.First < use && use < function.Body.Last {
				edits = append(edits, source.Edit{Span: g.Tokens[use].Span, Text: value})
			}
		}
		if left -= len(edits); edits != nil {
			m.swaps = append(m.swaps, g.swapFor(g.Enclosing(source.Span{Start: edits[0].Start, End: edits[len(edits)-1].End}), edits, false))
		}
	}
	if left == 0 && m.swaps != nil {
		g.add(m)
	}
}
