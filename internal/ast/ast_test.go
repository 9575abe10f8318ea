package ast

import (
	"math/rand/v2"
	"strings"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

const sample = `#include <stdio.h>
#define TWICE(x) (2 * (x))
struct point { int x, y; };
int norm(struct point *p) { return p->x > 0 ? p->x : -p->y; }
int main(void) {
	int a[3] = {1, 2}, *b = a, n;
	for (int i = 0; i < 3; i++)
		if (a[i] % 2) continue; else n = TWICE(a[i]) + (int)sizeof a;
	do n--; while (n > 0 && *b);
	switch (n) { case 1: puts("a" "b"); default: break; }
end:
	return 0;
}
`

func parse(code string) *Tree { return Parse(syntax.Check(code, source.Dialect{})) }

// bracketed shows an expression with each of its operations in square brackets.
func bracketed(tree *Tree, n *Node) string {
	text, span := "", tree.Span(n)
	for _, kid := range n.Kids {
		text += tree.Text[span.Start:tree.Span(kid).Start] + bracketed(tree, kid)
		span.Start = tree.Span(kid).End
	}
	if text += tree.Text[span.Start:span.End]; len(n.Kids) == 0 {
		return text
	}
	return "[" + text + "]"
}

func TestPrecedence(t *testing.T) {
	for expression, want := range map[string]string{
		"a-b-c*2":      "[[a-b]-[c*2]]",
		"a=b+=c?1:2,a": "[[a=[b+=[c?1:2]]],a]",
		"!a||b&&c<1":   "[[!a]||[b&&[c<1]]]",
		"(long)-a++*b": "[[(long)[-[a++]]]*b]",
		"a&b==c<<1":    "[a&[b==[c<<1]]]",
	} {
		tree := parse("void f(int a, int b, int c) { " + expression + "; }")
		if got := bracketed(tree, tree.Functions[0].Body.Kids[0].Kids[0]); got != want {
			t.Errorf("%s is read as %s, want %s", expression, got, want)
		}
	}
}

func TestAnElseBelongsToTheNearestIf(t *testing.T) {
	outer := parse("void f(int a) { if (a) if (a > 1) a++; else a--; }").Functions[0].Body.Kids[0]
	if outer.Else != nil || outer.Body.Else == nil {
		t.Error("the outer if has the else")
	}
}

func TestAFunctionThatIsTooDeepIsLeftOut(t *testing.T) {
	tree := parse("int f(int a) { return a" + strings.Repeat("+a", 2*maxDepth) + "; }\nint g(void) { return 0; }")
	if len(tree.Functions) != 1 || tree.Functions[0].Symbol.Name != "g" {
		t.Errorf("the tree has %d functions", len(tree.Functions))
	}
}

func checkNesting(t *testing.T, code string) {
	for n := range parse(code).All() {
		next := n.First
		for _, kid := range n.Kids {
			if kid.Parent != n || kid.First < next || kid.Last < kid.First || kid.Last > n.Last {
				t.Fatalf("tokens %d to %d are no part of %d to %d in\n%s", kid.First, kid.Last, next, n.Last, code)
			}
			next = kid.Last + 1
		}
	}
}

func TestKidsLieInOrderInsideTheirParent(t *testing.T) {
	if functions := parse(sample).Functions; len(functions) != 2 {
		t.Fatalf("the sample has %d functions", len(functions))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		at, from := random.IntN(len(sample)-8), random.IntN(len(sample)-8)
		checkNesting(t, sample[:at]+sample[from:from+random.IntN(8)]+sample[at+random.IntN(8):])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(checkNesting)
}
