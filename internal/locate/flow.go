package locate

import (
	"cmend/internal/ast"
	"cmend/internal/run"
	"cmend/internal/syntax"
)

// flow is what each line depends on. It ignores the order in which lines run, and stands in a function's name for its result.
type flow struct {
	reads   map[int][]*syntax.Symbol
	writers map[*syntax.Symbol][]int
	// governors are the lines of the conditions that decide whether a line runs.
	governors map[int][]int
}

func newFlow(tree *ast.Tree) flow {
	f := flow{map[int][]*syntax.Symbol{}, map[*syntax.Symbol][]int{}, map[int][]int{}}
	parameters := map[*syntax.Symbol][]*syntax.Symbol{}
	for _, function := range tree.Functions {
		for _, fact := range tree.Facts[function.First:function.Body.First] {
			if fact.Role == syntax.Declares && fact.Symbol.Class == syntax.Parameter {
				parameters[function.Symbol] = append(parameters[function.Symbol], fact.Symbol)
			}
		}
	}
	for n := range tree.All() {
		line, symbol := tree.Line(n.First), tree.Facts[n.First].Symbol
		switch {
		case n.Kind == ast.Name && symbol != nil && symbol.Token >= 0 && (tree.Op(n.Parent) != syntax.Assign || n.Parent.First != n.First):
			f.reads[line] = append(f.reads[line], symbol)
		case n.Kind == ast.Declarator:
			f.writes(line, symbol)
		case n.Kind == ast.Assign || tree.Steps(n):
			f.writes(line, tree.Base(n))
		case n.Kind == ast.Jump && tree.Op(n) == syntax.KwReturn:
			f.writes(line, tree.FunctionOf(n).Symbol)
		case n.Kind == ast.Call && !tree.Prints(n):
			f.call(tree, n, parameters[symbol])
		}
		if !n.IsExpression() && n.Kind != ast.Block && n.Kind != ast.Declarator {
			f.govern(tree, n)
		}
	}
	return f
}

func (f flow) writes(line int, symbol *syntax.Symbol) {
	if known := f.writers[symbol]; symbol != nil && (len(known) == 0 || known[len(known)-1] != line) {
		f.writers[symbol] = append(known, line)
	}
}

// call sets the function's parameters, and may change whatever it is given the address of.
func (f flow) call(tree *ast.Tree, n *ast.Node, parameters []*syntax.Symbol) {
	line := tree.Line(n.First)
	for i, argument := range n.Kids[1:] {
		byAddress := argument.Type == syntax.Pointer || argument.Type == syntax.Array
		if byAddress {
			f.writes(line, tree.Base(argument))
		}
		if i < len(parameters) {
			if f.writes(line, parameters[i]); byAddress {
				f.reads[line] = append(f.reads[line], parameters[i])
			}
		}
	}
}

func (f flow) govern(tree *ast.Tree, n *ast.Node) {
	outer := n.Parent.Around(func(outer *ast.Node) bool { return outer.Condition != nil })
	if outer == nil {
		return
	}
	line, condition := tree.Line(n.First), tree.Line(outer.Condition.First)
	f.governors[line] = append(f.governors[line], condition)
	if loop := n.Around((*ast.Node).IsLoop); n.Kind == ast.Jump && loop != nil && loop.Condition != nil { // it ends the loop too
		head := tree.Line(loop.Condition.First)
		f.governors[head] = append(f.governors[head], condition)
	}
}

// slice returns the lines that a line depends on in one run, each with the number of steps to it. The first step
// is to what decides whether the line runs if control is set, and else to what sets its values.
func (f flow) slice(from int, control bool, outcome run.Outcome) map[int]int {
	steps, seen := map[int]int{from: 0}, map[*syntax.Symbol]bool{}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		line := queue[0]
		visit := func(lines []int) {
			for _, next := range lines {
				if _, known := steps[next]; !known && (ran(outcome, next) || len(f.reads[next]) == 0 || control && line == from) {
					steps[next], queue = steps[line]+1, append(queue, next)
				}
			}
		}
		if control || line != from {
			visit(f.governors[line])
		}
		for _, symbol := range f.reads[line] {
			if !seen[symbol] && (!control || line != from) {
				seen[symbol] = true
				visit(f.writers[symbol])
			}
		}
	}
	delete(steps, from)
	return steps
}
