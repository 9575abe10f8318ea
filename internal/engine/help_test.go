package engine

import (
	"encoding/json"
	"strings"
	"testing"

	"cmend/internal/source"
)

func TestNothingBeyondTheStepIsShown(t *testing.T) {
	s := misspelt()
	whole := s.answer(source.HelpFix)
	hidden := []string{"int other;", "stdlib", whole.Fixes[1].Question, whole.Fixes[1].Choices[0].Change}
	for _, help := range []source.Help{source.HelpExplanation, source.HelpHint, source.HelpLine} {
		for _, f := range append(whole.Fixes, whole.Warnings...) {
			hidden = append(hidden, map[source.Help][]string{
				source.HelpExplanation: {f.Change, `"text"`, "`count`"},
				source.HelpHint:        {f.Message, f.Why, f.Kind},
				source.HelpLine:        {f.Hint},
			}[help]...)
		}
		answer := s.answer(help)
		if answer.Status != Stuck || answer.Code != s.code || answer.Sure || answer.Help != help ||
			len(answer.Fixes) != 0 || len(answer.Errors) != 2 || len(answer.Warnings) != 1 {
			t.Fatalf("%s: got %+v", help, answer)
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(answer); err != nil || strings.Contains(out.String(), "null") {
			t.Fatal(err, &out)
		}
		for _, secret := range hidden {
			if strings.Contains(out.String(), secret) {
				t.Errorf("%s gives away %q", help, secret)
			}
		}
	}
}

func TestEachStepShowsItsOwnPart(t *testing.T) {
	s := misspelt()
	whole := s.answer(source.HelpFix).Fixes[0]
	if got := s.answer(source.HelpLine).Errors[0]; got.Start != (Place{3, 3, 36}) || got.End.Column != 10 || got.Message != "There is a mistake on this line." {
		t.Errorf("line: got %+v", got)
	}
	if got := s.answer(source.HelpHint).Errors[0]; got.Start.Column != 3 || got.Message != whole.Hint {
		t.Errorf("hint: got %+v", got)
	}
	got := s.answer(source.HelpExplanation).Errors
	if got[0].Kind != whole.Kind || got[0].Start != whole.Start || got[0].Message != whole.Message || got[0].Why != whole.Why ||
		!strings.HasSuffix(got[1].Message, "cmend is not sure of this.") {
		t.Errorf("explanation: got %+v", got)
	}
}

func TestTheStepComesFromTheDialect(t *testing.T) {
	broken := slip("total += i;", "total += i")
	if a := fixWith(t, broken, source.Dialect{Help: source.HelpHint}); a.Code != broken || kinds(a.Errors) != SomeMistake {
		t.Errorf("got %+v", a)
	}
	if a := fixWith(t, sum, source.Dialect{Help: source.HelpLine}); a.Status != OK || !a.Sure {
		t.Errorf("got %+v", a)
	}
	if a, err := ask(Request{Code: broken, Dialect: source.Dialect{Help: "hints"}}); err == nil {
		t.Errorf("a misspelt step gives %+v", a)
	}
}
