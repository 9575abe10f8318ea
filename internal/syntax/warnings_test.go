package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// Each case of testdata/*.warnings gives its one warning's kind, Name and Detail, or none.
func TestWarnings(t *testing.T) {
	for _, c := range readCases(t, "*.warnings") {
		var found []string
		for _, w := range syntax.Check(c.code, c.dialect).Warnings {
			if w.Kind != syntax.NoMain {
				found = append(found, strings.TrimSpace(string(w.Kind)+" "+w.Name+" "+w.Detail))
			}
		}
		if found == nil {
			found = []string{"none"}
		}
		if !slices.Equal(found, []string{c.want}) {
			t.Errorf("%s: got %q, want %q", c.place, found, c.want)
		}
	}
}

func TestAMismatchPointsAtItsConversion(t *testing.T) {
	code := `int printf(const char *, ...); int main(void) { printf("%d," " %d", 1, 2.5); }`
	program := syntax.Check(code, source.Dialect{})
	if w := program.Warnings[0]; w.Start != strings.LastIndex(code, "%d") || w.End != w.Start+2 || program.Tokens[w.Token].Text != "2.5" {
		t.Errorf("got %+v", w)
	}
}

func TestStrictBuildsPassWhatGCCDoesNotSee(t *testing.T) {
	if !syntax.FailsStrictBuild(syntax.FormatMismatch) || syntax.FailsStrictBuild(syntax.IntegerDivision) || syntax.FailsStrictBuild(syntax.NoMain) {
		t.Error("FailsStrictBuild differs from gcc -Wall -Werror")
	}
}
