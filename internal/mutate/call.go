package mutate

import (
	"regexp"
	"slices"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/edit"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// conversion matches one of printf's or scanf's. Its groups are the flags and width, the precision, the length and the letter.
var conversion = regexp.MustCompile(`%([-+ #0]*\d*)(\.\d*)?([hlLz]*)([diuxXofFeEgGcs%]|\[\^?\]?[^]]*\])`)

// kin are the library's functions that students take for one another, with the header of the second.
var kin = map[string][][2]string{
	"abs": {{"fabs", "math.h"}}, "floor": {{"ceil", "math.h"}, {"round", "math.h"}}, "ceil": {{"floor", "math.h"}, {"round", "math.h"}},
	"toupper": {{"tolower", "ctype.h"}}, "tolower": {{"toupper", "ctype.h"}}, "isupper": {{"islower", "ctype.h"}}, "islower": {{"isupper", "ctype.h"}},
	"sizeof": {{"strlen", "string.h"}}, "strcpy": {{"strcat", "string.h"}}, "strcat": {{"strcpy", "string.h"}},
}

func (g *generator) call(n *ast.Node) {
	callee, arguments := g.Callee(n), n.Kids[1:]
	for _, other := range kin[callee] {
		g.addCalling(other[0], other[1], g.rewrite(Formula, n, other[0]+g.Source(n)[len(callee):], false))
	}
	g.swapArguments(n, arguments)
	if len(arguments) == 0 {
		return
	}
	first := arguments[0]
	switch {
	case callee == "scanf" && g.isPlainString(first):
		g.inputFormat(first)
	case callee == "printf" && g.isPlainString(first):
		g.outputFormat(n)
	case callee == "puts":
		g.replace(Spacing, n, `printf("%s", `+g.Source(first)+")", ast.PostfixLevel, true)
	case callee == "atoi" && first.Kind == ast.Prefix && g.Op(first) == syntax.And:
		g.replace(Character, n, g.Source(first.Kids[0])+g.spaced("-")+"'0'", sumLevel, true)
	}
}

// swapArguments exchanges two of one type that are at most two apart.
func (g *generator) swapArguments(n *ast.Node, arguments []*ast.Node) {
	for i, a := range arguments {
		for _, b := range arguments[i+1 : min(i+3, len(arguments))] {
			if a.Type == b.Type && g.Op(a) != syntax.String {
				g.replace(Order, n, g.edited(n, []source.Edit{{Span: g.Span(a), Text: g.Source(b)}, {Span: g.Span(b), Text: g.Source(a)}}), ast.PostfixLevel, true)
			}
		}
	}
}

func (g *generator) isPlainString(n *ast.Node) bool {
	return n.Kind == ast.Literal && n.First == n.Last && g.Text[g.Span(n).Start] == '"'
}

func (g *generator) inputFormat(format *ast.Node) {
	text := g.Source(format)
	inside, conversions := text[1:len(text)-1], conversion.FindAllString(text, -1)
	for _, other := range []string{
		strings.Join(conversions, " "), " " + strings.Join(conversions, " "), strings.Join(conversions, ""), inside + " ",
		strings.Replace(inside, "%s", `%[^\n]`, 1), strings.Replace(inside, "%s", ` %[^\n]`, 1),
	} {
		g.replace(Input, format, `"`+other+`"`, ast.PostfixLevel, true)
	}
}

func (g *generator) outputFormat(call *ast.Node) {
	format := call.Kids[1]
	text := g.Source(format)
	inside := text[1 : len(text)-1]
	for _, other := range []string{
		inside + `\n`, inside + " ", strings.TrimSuffix(inside, `\n`), strings.TrimPrefix(inside, `\n`), strings.TrimSuffix(inside, " "),
	} {
		if other != "" {
			g.replace(Spacing, format, `"`+other+`"`, ast.PostfixLevel, true)
		}
	}
	for _, pair := range [][2]string{{"%d", "%c"}, {"%c", "%d"}} {
		g.replace(Operator, format, strings.Replace(text, pair[0], pair[1], 1), ast.PostfixLevel, true)
	}
	// A variable's name in quotes, or a conversion that has no argument.
	name := strings.TrimSuffix(inside, `\n`)
	for _, symbol := range g.Symbols[:min(len(g.Symbols), maxCopied)] {
		if len(call.Kids) > 2 || symbol.Class > syntax.Parameter || !symbol.InScope(call.First) {
			continue
		}
		wanted := conversion.FindAllString(inside, -1)
		if symbol.Name == name && symbol.Type.Kind == syntax.Int {
			g.replace(Format, call, `printf("%d`+inside[len(name):]+`", `+name+")", ast.PostfixLevel, true)
		} else if len(wanted) == 1 && wanted[0] != "%%" && symbol.Type.IsFloating() == strings.HasSuffix(wanted[0], "f") {
			g.replace(Format, call, "printf("+text+", "+symbol.Name+")", ast.PostfixLevel, true)
		}
	}
}

// addCalling adds a mutant that calls a function of the library, with the #include that it may lack.
func (g *generator) addCalling(function, header string, m Mutant) {
	if slices.ContainsFunc(g.layout.Occurrences[function], func(i int) bool { return g.Facts[i].Role == syntax.Declares }) {
		return
	}
	if !slices.ContainsFunc(g.layout.Occurrences["include"], func(i int) bool { return g.layout.Word(i+1) == "<"+header+">" }) {
		m.Edits = append(m.Edits, source.Insert(g.Tokens[0].Start, "#include <"+header+">"+g.layout.Style.Newline))
		m.Order += " and include `" + header + "`"
	}
	g.add(m)
}

// warnings tries the fix that each warning offers, and then all of one kind at once.
func (g *generator) warnings() {
	var kinds []source.Kind
	alike := map[source.Kind][]source.Edit{}
	for _, warning := range g.Warnings {
		_, edits := edit.Offer(g.layout, warning)
		if edits == nil || g.weight(g.Line(warning.Token)) == 0 {
			continue
		}
		g.fromEdits(Warned, edits)
		if alike[warning.Kind] == nil {
			kinds = append(kinds, warning.Kind)
		}
		if !overlap(alike[warning.Kind], edits) {
			alike[warning.Kind] = append(alike[warning.Kind], edits...)
		}
	}
	for _, kind := range kinds {
		g.fromEdits(Warned, alike[kind])
	}
}

func overlap(a, b []source.Edit) bool {
	return slices.ContainsFunc(a, func(x source.Edit) bool {
		return slices.ContainsFunc(b, func(y source.Edit) bool { return x.Start <= y.End && y.Start <= x.End })
	})
}

// fromEdits adds the mutant that makes any edits inside one function. Those before all functions are taken to be includes.
func (g *generator) fromEdits(kind Kind, edits []source.Edit) {
	inside := slices.DeleteFunc(source.Sorted(edits), func(e source.Edit) bool { return g.Enclosing(e.Span) == nil && strings.Contains(e.Text, "#include") })
	if len(inside) == 0 {
		return
	}
	n := g.Enclosing(source.Span{Start: inside[0].Start, End: inside[len(inside)-1].End})
	if n == nil || !g.runsHere(n) {
		return
	}
	m := Mutant{Kind: kind, Edits: edits}
	for _, e := range inside {
		m.Lines = append(m.Lines, g.Lines.LineOf(e.Start))
	}
	m.Lines = slices.Compact(m.Lines)
	before := g.Lines.Line(m.Lines[0])
	if m.Order = "change " + quote(g.Text[before.Start:before.End]) + " as the patch shows"; len(m.Lines) == 1 && inside[len(inside)-1].End <= before.End {
		m.Order = "change " + quote(g.Text[before.Start:before.End]) + " to " + quote(g.layout.Excerpt(before, inside))
	}
	// New operators, braces or statements may regroup what is around them.
	for n.Parent != nil && (n.IsExpression() && n.Parent.IsExpression() ||
		!n.IsExpression() && n.Kind != ast.Simple && n.Kind != ast.Jump && n.Kind != ast.Block || n.Kind == ast.Simple && len(n.Kids) == 0) {
		n = n.Parent
	}
	m.swaps = []swap{g.swapFor(n, inside, false)}
	g.add(m)
}
