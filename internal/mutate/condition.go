package mutate

import (
	"slices"
	"strings"

	"cmend/internal/ast"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const maxAdded = 8 // tests that are tried on the end of one condition, each way

func (g *generator) logical(n *ast.Node) {
	for i, kept := range n.Kids {
		kind := Removed
		if dropped := n.Kids[1-i].Bare(); dropped.First == dropped.Last {
			kind = Logic
		}
		g.replace(kind, n, g.Source(kept), g.Level(kept), false)
	}
	if g.Op(n.Kids[0]) != g.Op(n) || n.Parent.Kind == ast.Binary && g.Op(n.Parent) == g.Op(n) {
		return
	}
	var edits []source.Edit // turn a whole chain
	for link := n; link.Kind == ast.Binary && g.Op(link) == g.Op(n); link = link.Kids[0] {
		edits = append(edits, source.Edit{Span: g.Tokens[link.Operator].Span, Text: rivals[g.Op(n)][0].Spelling()})
	}
	g.replace(Logic, n, g.edited(n, edits), syntax.OrOr.Precedence(), true)
}

// condition forces a whole condition, and adds to it the tests that students most often forget.
func (g *generator) condition(n *ast.Node) {
	owner := n.Wrapped().Parent
	if !g.IsTruth(n) {
		g.replace(Logic, n, "!"+g.operand(n, ast.PrefixLevel), ast.PrefixLevel, false)
	}
	if owner.Condition != n.Wrapped() {
		return
	}
	if !owner.IsLoop() {
		g.replace(Forced, n, "1", ast.PostfixLevel, false)
		g.replace(Forced, n, "0", ast.PostfixLevel, false)
	}
	add := func(kind Kind, operator syntax.Kind, tests []string) {
		tests = slices.DeleteFunc(tests, func(test string) bool { return strings.Contains(squeeze(g.Source(n)), squeeze(test)) })
		for _, test := range tests[:min(len(tests), maxAdded)] {
			g.replace(kind, n, g.operand(n, operator.Precedence())+" "+operator.Spelling()+" "+test, operator.Precedence(), false)
		}
	}
	add(Narrowed, syntax.AndAnd, g.stops(n, owner))
	if !owner.IsLoop() {
		add(Widened, syntax.OrOr, g.otherCases(n))
	}
	for _, bound := range g.bounds(n) {
		g.replace(Narrowed, n, bound+" && "+g.operand(n, syntax.AndAnd.Precedence()), syntax.AndAnd.Precedence(), false)
	}
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), "") }

// subjects are the values that a condition compares with constants, as text that can be repeated, with those constants.
func (g *generator) subjects(n *ast.Node) (texts []string, constants []*ast.Node) {
	for part := range n.All() {
		if !g.Compares(part) {
			continue
		}
		subject, constant := part.Kids[0].Bare(), part.Kids[1].Bare()
		if subject.Kind == ast.Assign {
			subject = subject.Kids[0]
		}
		if text := g.operand(subject, sumLevel); g.IsPure(subject) && g.isConstant(constant) && !slices.Contains(texts, text) {
			texts, constants = append(texts, text), append(constants, constant)
		}
	}
	return texts, constants
}

func (g *generator) isConstant(n *ast.Node) bool {
	return n.Kind == ast.Literal || n.Kind == ast.Name && g.Variable(n) == nil
}

func (g *generator) isCharacter(n *ast.Node) bool {
	return g.Op(n) == syntax.Character || g.Source(n) == "EOF"
}

// stops are tests for the end of a text, and of the function's flags.
func (g *generator) stops(n, owner *ast.Node) (tests []string) {
	texts, constants := g.subjects(n)
	for i, text := range texts {
		for _, end := range ends {
			if g.isCharacter(constants[i]) {
				tests = append(tests, text+g.spaced("!=")+end)
			}
		}
	}
	for _, set := range g.settings(owner) {
		if !owner.IsLoop() && set.isFlag {
			tests = append(tests, set.name+g.spaced("==")+set.value)
		}
	}
	return tests
}

// otherCases are values that a condition may have to accept too. Letters come from the input of a failing test.
func (g *generator) otherCases(n *ast.Node) (tests []string) {
	texts, constants := g.subjects(n)
	for i, text := range texts {
		values := []string{"0", "1"}
		if g.isCharacter(constants[i]) {
			values = ends
			if letter := g.Source(constants[i])[1]; g.Op(constants[i]) == syntax.Character && isWordByte(letter) && g.Op(n) == syntax.OrOr {
				values = g.commonLetters(g.Source(n))
			}
		}
		for _, value := range values {
			tests = append(tests, text+g.spaced("==")+value)
		}
	}
	return tests
}

// commonLetters are the letters that most failing inputs have and a condition lacks, as constants.
func (g *generator) commonLetters(condition string) (letters []string) {
	counts := map[string]int{}
	for letter := 'a'; letter <= 'z'; letter++ {
		constant := "'" + string(letter) + "'"
		for _, failure := range g.failures {
			if strings.ContainsRune(failure.Stdin, letter) && !strings.Contains(condition, constant) {
				if counts[constant]++; counts[constant] == 1 {
					letters = append(letters, constant)
				}
			}
		}
	}
	slices.SortStableFunc(letters, func(a, b string) int { return counts[b] - counts[a] })
	return letters
}

// bounds are tests that keep an index of a loop's condition inside its array.
func (g *generator) bounds(n *ast.Node) (tests []string) {
	loop := n.Wrapped().Parent
	if !loop.IsLoop() {
		return nil
	}
	for part := range n.All() {
		if part.Kind != ast.Index && (part.Kind != ast.Prefix || g.Op(part) != syntax.Star) {
			continue
		}
		index := part.Kids[len(part.Kids)-1].Bare()
		if part.Kind == ast.Prefix && index.Kind == ast.Binary {
			index = index.Kids[1]
		}
		if g.Variable(index) == nil || !index.IsInteger() || part.Type == syntax.Char {
			continue
		}
		name := g.Source(index)
		tests = append(tests, name+g.spaced(">=")+"0", name+g.spaced(">")+"0")
		for _, limit := range g.others(index) {
			tests = append(tests, name+g.spaced("<")+limit.Name, name+g.spaced("<=")+limit.Name)
		}
		break
	}
	return tests
}
