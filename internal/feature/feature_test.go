package feature

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

var update = flag.Bool("update", false, "append what is new to testdata/numbering.txt")

// numbering lists everything that a stored model knows by number.
func numbering() (lines []string) {
	add := func(list string, i int, name any) { lines = append(lines, fmt.Sprint(list, " ", i, " ", name)) }
	schema := Schema()
	for i, f := range schema.Token {
		add("token", i, f.Name)
	}
	for i, f := range schema.Name {
		add("name", i, f.Name)
	}
	for i, e := range schema.Edits {
		add("edit", i, e.Name)
	}
	for i, kind := range messages[1:] {
		add("message", i+1, kind)
	}
	for i, group := range strings.Fields(vocabulary) {
		add("word", i+1, group)
	}
	for _, token := range syntax.Lex(`a 1 1.0 'c' "s" 3x @ \ ( } ; ... ++ * || = |= ` + strings.Join(syntax.Keywords(), " ")) {
		add("kind", int(token.Kind), "of "+token.Text+".")
	}
	add("role", int(syntax.NamesLabel), "label")
	add("context", int(syntax.InSubscript), "subscript")
	add("class", int(syntax.TagName), "tag")
	add("use", int(edit.AsLength), "length")
	return lines
}

func TestTheNumberingOnlyGrows(t *testing.T) {
	const path = "testdata/numbering.txt"
	pinned, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	today := numbering()
	for line := range strings.Lines(string(pinned)) {
		if !slices.Contains(today, strings.TrimSpace(line)) {
			t.Fatalf("stored models rely on: %s", line)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(today, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if strings.Count(string(pinned), "\n") != len(today) {
		t.Error("pin what is new with: go test ./internal/feature -update")
	}
}

func TestAnOlderSchemaFitsAndANewerDoesNot(t *testing.T) {
	older, newer := Schema(), Schema()
	older.Token, older.Edits = older.Token[:10], older.Edits[:20]
	newer.Edits = append(newer.Edits, newer.Edits[0])
	if Fits(older) != nil || Fits(newer) == nil {
		t.Errorf("older: %v; newer: %v", Fits(older), Fits(newer))
	}
}

func TestTheWindowOfAMissingBraceReachesFarBack(t *testing.T) {
	text := "int main() {\n  int a = 0;\n  if (a) {\n" + strings.Repeat("  a = a * a + a * a;\n", 60) + "}\n"
	o := outline.New(syntax.Check(text, source.Dialect{}))
	window := Window(o, o.Errors[0])
	if !slices.Contains(window, o.Occurrences["if"][0]) || len(window) > maxWindow || !slices.IsSorted(window) {
		t.Errorf("the window is %v", window)
	}
}

func TestEvidenceForAnUndeclaredName(t *testing.T) {
	for body, want := range map[string]*syntax.Type{
		`scanf("%lf", &x);`:     {Kind: syntax.Double},
		`printf("%d%c", 1, x);`: {Kind: syntax.Char},
		`float f; x = f * 2;`:   {Kind: syntax.Float},
		`x[0] = 1;`:             {Kind: syntax.Array, Elem: &syntax.Type{Kind: syntax.Int}},
	} {
		o := outline.New(syntax.Check("int main() {"+body+"}", source.Dialect{}))
		v := &view{Outline: o, unknown: map[string]*evidence{}}
		if got := v.evidence(o.Errors[0].Token).likelyType; got != typeClass(want) {
			t.Errorf("%s: the likely type is class %d, want %d", body, got, typeClass(want))
		}
	}
}
