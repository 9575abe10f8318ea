package natural

import (
	"slices"

	"cmend/internal/outline"
	"cmend/internal/syntax"
)

// Oddities counts, by name, what a student would not have meant to write: the checker's warnings, and signs
// that are too weak to warn of but tell one repair from another.
func Oddities(o *outline.Outline) map[string]float64 {
	counts := map[string]float64{}
	for _, warning := range o.Warnings {
		counts[string(warning.Kind)]++
	}
	for i := range o.Tokens {
		if name := oddToken(o, i); name != "" {
			counts[name]++
		}
	}
	for _, line := range o.Lines {
		if misindented(o, line) {
			counts["misindented"]++
		}
	}
	variables(o, counts)
	return counts
}

func oddToken(o *outline.Outline, i int) string {
	fact := o.Facts[i]
	switch kind := o.Kind(i); {
	case kind == syntax.KwFor:
		return oddLoop(o, i)
	case (kind.IsBinary() && kind != syntax.Star || kind == syntax.Assign) && sameOperands(o, i):
		return "same-operands"
	case kind == syntax.Comma && (fact.Context == syntax.InStatement || fact.Context == syntax.InCondition || fact.Context == syntax.InForCondition):
		return "comma-operator"
	case kind == syntax.LBrace && fact.StartsItem:
		return "bare-block"
	case kind == syntax.LBrace && fact.StartsStatement && o.Kind(i+1) == syntax.RBrace:
		return "empty-block"
	case fact.Role == syntax.Refers && o.Word(i) == "main":
		return "calls-main"
	case kind == syntax.KwReturn && fact.StartsItem:
		return afterReturn(o, i)
	case kind == syntax.Name && fact.Role == syntax.Refers && fact.Symbol.Type.Kind == syntax.Array && fact.Context != syntax.InArguments &&
		o.Kind(i+1) != syntax.LBracket:
		return "bare-array"
	}
	return ""
}

func sameOperands(o *outline.Outline, operator int) bool {
	first, last := o.OperandStart(operator-1), o.OperandEnd(operator+1)
	return first != outline.None && last-operator == operator-first && !o.Kind(first-1).IsBinary() && !o.Kind(last+1).IsBinary() &&
		slices.EqualFunc(o.Tokens[first:operator], o.Tokens[operator+1:last+1], func(a, b syntax.Token) bool { return a.Text == b.Text })
}

// oddLoop looks for the variable that a for starts with in its other two clauses.
func oddLoop(o *outline.Outline, at int) string {
	variable := ""
	var inCondition, inStep bool
	for i := at + 2; i < o.Places[at+1].Partner; i++ {
		switch context := o.Facts[i].Context; {
		case o.Kind(i) != syntax.Name:
		case variable == "" && context == syntax.InForStart:
			variable = o.Word(i)
		case o.Word(i) == variable:
			inCondition, inStep = inCondition || context == syntax.InForCondition, inStep || context == syntax.InForStep
		}
	}
	if !inCondition || !inStep {
		return "odd-loop"
	}
	return ""
}

// afterReturn looks at what follows a return that stands directly in a block.
func afterReturn(o *outline.Outline, i int) string {
	owner := o.Kind(o.Header(max(o.Places[i].Brace, 0)))
	for o.Kind(i) != syntax.Semicolon && o.Kind(i) != syntax.EOF {
		i++
	}
	switch next := o.Kind(i + 1); {
	case next == syntax.RBrace && (owner == syntax.KwFor || owner == syntax.KwWhile):
		return "loop-runs-once"
	case next != syntax.RBrace && next != syntax.KwCase && next != syntax.KwDefault:
		return "unreachable"
	}
	return ""
}

// misindented says whether a line's indentation puts it in another block than its braces do.
func misindented(o *outline.Outline, line outline.Line) bool {
	i := line.First
	brace := o.Places[i].Brace
	if !o.Style.Indented || brace == outline.None {
		return false
	}
	header := o.Line(o.Header(brace)).Indent
	if o.Kind(i) == syntax.RBrace {
		return line.Indent != header && line.Indent != o.Line(brace).Indent
	}
	return o.Facts[i].StartsItem && o.Places[i].BraceDepth > 1 && line.Indent <= header
}

// variables counts those that are never used, never set, or never read.
func variables(o *outline.Outline, counts map[string]float64) {
	set, read := map[*syntax.Symbol]bool{}, map[*syntax.Symbol]bool{}
	for i, fact := range o.Facts {
		if fact.Role != syntax.Refers || fact.Symbol.Class > syntax.Parameter {
			continue
		}
		end := max(o.OperandEnd(i), i)
		handedOver := o.Kind(i-1) == syntax.And || fact.Symbol.Type.Elem != nil && end == i
		set[fact.Symbol] = set[fact.Symbol] || handedOver || o.Kind(end+1) == syntax.Assign && o.Word(end+2) != o.Word(i)
		read[fact.Symbol] = read[fact.Symbol] || o.Kind(end+1) != syntax.Assign && o.Kind(i-1) != syntax.And
	}
	for _, symbol := range o.Symbols {
		switch {
		case symbol.Class != syntax.Variable || symbol.Depth == 0:
		case symbol.Uses == 0:
			counts["never-used"]++
		case !set[symbol] && !symbol.Initialized:
			counts["never-set"]++
		case !read[symbol]:
			counts["never-read"]++
		}
	}
}
