package locate

import (
	"maps"
	"math"
	"slices"

	"cmend/internal/ast"
	"cmend/internal/run"
	"cmend/internal/syntax"
)

// Features are what is known of a line, each about 0 to 1. A name starts with its kind of evidence, as in "output/first".
type Features map[string]float64

// sheet has the features of each line that could be at fault.
type sheet map[int]Features

func (s sheet) add(line int, name string, value float64) {
	if features := s[line]; features != nil && value != 0 {
		features[name] += value
	}
}

func (s sheet) raise(line int, name string, value float64) {
	if features := s[line]; features != nil && value > features[name] {
		features[name] = value
	}
}

// Features describes each line that could be at fault, in the order of the text.
func (e *Evidence) Features() (lines []int, features []Features) {
	s := e.describe()
	e.mutation(s)
	lines = slices.Sorted(maps.Keys(s))
	for _, line := range lines {
		features = append(features, s[line])
	}
	return lines, features
}

// describe gives the features that need no mutants.
func (o *Observation) describe() sheet {
	s := o.shapes()
	o.coverage(s)
	o.warnings(s)
	o.output(s)
	return s
}

// weights say which lines of a large program get the most mutants.
func (o *Observation) weights() func(line int) float64 {
	s := o.describe()
	return func(line int) float64 {
		f := s[line]
		if f == nil || f["spectrum/idle"] > 0 {
			return 0
		}
		return 1 + f["spectrum/ochiai"] + f["output/first"] + f["crash/here"] + f["warning/any"] + max(f["slice/data"], f["slice/control"], f["crash/data"])
	}
}

// shapes finds the lines with code, and says what each holds.
func (o *Observation) shapes() sheet {
	tree, s := o.tree(), sheet{}
	for i, token := range tree.Tokens[:len(tree.Tokens)-1] {
		line, fact := tree.Line(i), tree.Facts[i]
		if s[line] == nil && (fact.Context != syntax.InDirective || fact.Role == syntax.Declares) {
			s[line] = Features{"shape/bare": 1}
		}
		s.add(line, "shape/length", 0.04)
		s.raise(line, "shape/define", number(fact.Context == syntax.InDirective))
		s.raise(line, "shape/else", number(token.Kind == syntax.KwElse))
		s.raise(line, "shape/closer", number(token.Kind == syntax.RBrace))
		if token.Kind != syntax.LBrace && token.Kind != syntax.RBrace {
			delete(s[line], "shape/bare")
		}
	}
	for _, function := range tree.Functions {
		s.raise(tree.Line(function.First), "shape/header", 1)
		for line := tree.Line(function.First); line <= tree.Line(function.Body.Last) && function.Symbol != nil && function.Symbol.Name != "main"; line++ {
			s.raise(line, "shape/helper", 1)
		}
	}
	for n := range tree.All() {
		line := tree.Line(n.Operator)
		if name := shapeOf(tree, n); name != "" {
			s.raise(line, "shape/"+name, 1)
		}
		if n.Kind == ast.Binary {
			s.add(line, "shape/operators", 0.25)
		}
		if !n.IsExpression() && n.Kind != ast.Block && n.Parent.Init != n && n.Kind != ast.Declarator {
			s.raise(line, "shape/in-loop", number(n.Parent.Around((*ast.Node).IsLoop) != nil))
			s.raise(line, "shape/in-branch", number(n.Parent.Around(func(outer *ast.Node) bool { return outer.Kind == ast.If }) != nil))
			s.raise(line, "shape/ends-block", number(n.Parent.Kids[len(n.Parent.Kids)-1] == n))
		}
	}
	lines := slices.Sorted(maps.Keys(s))
	for i, line := range lines {
		s[line]["shape/length"], s[line]["shape/operators"] = math.Log1p(s[line]["shape/length"]), math.Log1p(s[line]["shape/operators"])
		s[line]["shape/place"] = float64(i) / float64(len(lines))
	}
	return s
}

func shapeOf(tree *ast.Tree, n *ast.Node) string {
	switch op := tree.Op(n); {
	case tree.Prints(n):
		return "prints"
	case tree.Reads(n):
		return "reads"
	case n.Kind == ast.Call:
		return "calls"
	case n.Kind == ast.If && n.Parent.Else == n && n.Else == nil:
		return "last-if"
	case n.Kind == ast.If, n.Kind == ast.Switch, n.Kind == ast.Choice:
		return "branch"
	case n.Kind == ast.For:
		return "for"
	case n.IsLoop():
		return "while"
	case n.Kind == ast.Declaration && n.Parent.Init != n:
		return "declares"
	case n.Kind == ast.Declarator && len(n.Kids) > 0 && n.Parent.Parent.Init != n.Parent:
		return "initializes"
	case n.Kind == ast.Assign && n.Parent.Kind == ast.Simple:
		return "assigns"
	case tree.Steps(n) && n.Parent.Kind == ast.Simple:
		return "steps"
	case n.Kind == ast.Jump && op == syntax.KwReturn && n.Parent.Parent == nil:
		return "last-return"
	case n.Kind == ast.Jump:
		return "jumps"
	case n.Kind == ast.Index:
		return "indexes"
	case n.Kind == ast.Binary && op == syntax.Slash:
		return "divides"
	case n.Kind == ast.Literal && op == syntax.Character:
		return "character"
	case n.Kind == ast.Literal && op == syntax.Integer && len(tree.Source(n)) > 1:
		return "number"
	}
	return ""
}

// coverage adds the spectrum. A line that is never counted, such as a declaration, takes after the next one that is.
func (o *Observation) coverage(s sheet) {
	counts := o.Matrix().Counts()
	failed, passed := float64(o.failed()), float64(len(o.Results)-o.failed())
	best := 0.0
	for line := range s {
		column, counted := slices.BinarySearch(o.Executable, line)
		if s.add(line, "spectrum/uncounted", number(!counted)); len(counts) == 0 {
			continue
		}
		count := counts[min(column, len(counts)-1)]
		s.add(line, "spectrum/idle", number(counted && count.Failed == 0))
		s.add(line, "spectrum/dead", number(count.Failed+count.Passed == 0))
		s.add(line, "spectrum/failing", float64(count.Failed)/failed)
		s.add(line, "spectrum/passing", float64(count.Passed)/max(passed, 1))
		s.add(line, "spectrum/only-failing", number(count.Failed > 0 && count.Passed == 0 && passed > 0))
		s.add(line, "spectrum/ochiai", float64(count.Failed)/math.Sqrt(failed*float64(max(count.Failed+count.Passed, 1))))
		best = max(best, s[line]["spectrum/ochiai"])
	}
	for line := range s {
		s.add(line, "spectrum/best", number(s[line]["spectrum/ochiai"] == best))
	}
}

// harmless are the warnings that are seldom why a test fails.
var harmless = []string{"implicit-function", "implicit-int", "gets", "missing-return", "return-mismatch", "nested-function"}

// warnings adds the checker's, and what the sandbox noted in failing runs.
func (o *Observation) warnings(s sheet) {
	for _, warning := range o.tree().Warnings {
		name := "warning/any"
		if slices.Contains(harmless, string(warning.Kind)) {
			name = "warning/harmless"
		}
		s.raise(o.tree().Line(warning.Token), name, 1)
	}
	for _, result := range o.Results {
		for _, note := range result.Notes {
			s.raise(note.Line, "warning/noted", number(note.Kind != run.Sandbox && !result.Passed))
		}
	}
}
