package label

import (
	"math/rand/v2"
	"slices"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// expectLabels compares the first right edit of each step with the wanted ones.
func expectLabels(t *testing.T, broken, fixed string, want ...string) {
	t.Helper()
	check := func(body string) *syntax.Program {
		return syntax.Check("#include <stdio.h>\nint main(){\n"+body+"\n}", source.Dialect{})
	}
	var got []string
	for _, step := range Steps(check(broken), check(fixed), 5) {
		got = append(got, edit.Catalogue[step.Example.Right[0].Edit].Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s -> %s is labelled %q, want %q", broken, fixed, got, want)
	}
}

func TestLabels(t *testing.T) {
	expectLabels(t, "int a\nputs(\"x\"", "int a;\nputs(\"x\");", "insert ;", "insert )", "insert ;")
	expectLabels(t, "int n;\nN=1;", "int n;\nn=1;", "rename")
	expectLabels(t, "int n;\nn=1;\nsum+=n;", "int sum=0,n;\nn=1;\nsum+=n;", "declare int=0")
	expectLabels(t, "x=1;", "float x=1;", "declare float")
	expectLabels(t, "for(i=0;;);", "for(int i=0;;);", "declare in for")
	expectLabels(t, "int a;\nprintf(\"%d,a);", "int a;\nprintf(\"%d\",a);", "close string")
	expectLabels(t, "int a;\nif(a=<1);", "int a;\nif(a<=1);", "reverse operator")
}

func TestAStatementTakenOutIsNoLabel(t *testing.T) {
	expectLabels(t, "int a;\na=a+*/3+a*2;\nputs(\"b\");\nputs(\"c\")", "int a;\nputs(\"b\");\nputs(\"c\");", "insert ;")
}

func TestEveryPlaceForTheSameProgramIsRight(t *testing.T) {
	broken, fixed := syntax.Check("int x=((1)+2));", source.Dialect{}), syntax.Check("int x=((1)+2);", source.Dialect{})
	deletions := 0
	for _, choice := range Steps(broken, fixed, 1)[0].Example.Right {
		if edit.Catalogue[choice.Edit].Name == "delete" {
			deletions++
		}
	}
	if deletions != 2 {
		t.Errorf("%d deletions are right, want either of the last two parentheses", deletions)
	}
}

func TestDistanceAgreesWithTheFullTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() []syntax.Token {
		tokens := make([]syntax.Token, random.IntN(9))
		for i := range tokens {
			tokens[i].Text = string(rune('a' + random.IntN(3)))
		}
		return tokens
	}
	for range 5000 {
		a, b, limit := draw(), draw(), 1+random.IntN(8)
		cells := table(a, b)
		if got, want := Distance(a, b, limit), min(int(cells[len(cells)-1]), limit); got != want {
			t.Fatalf("Distance(%v, %v, %d) = %d, want %d", a, b, limit, got, want)
		}
	}
}
