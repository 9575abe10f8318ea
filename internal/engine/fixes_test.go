package engine

import (
	"strings"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// script builds a repair by hand, so that what is sure does not depend on a model.
type script struct {
	code  string
	steps []repair.Step
}

func (s *script) program() *syntax.Program {
	text := s.code
	for _, step := range s.steps {
		text = source.Apply(text, step.Edits)
	}
	return syntax.Check(text, source.Dialect{})
}

// step replaces the first old that follows after with text.
func (s *script) step(action edit.Action, after, old, text string) repair.Step {
	before := s.program()
	start := strings.Index(before.Text, after+old) + len(after)
	edits := []source.Edit{{Span: source.Span{Start: start, End: start + len(old)}, Text: text}}
	return repair.Step{Before: before, Problem: before.Errors[0], Action: action, Edits: edits, Advances: true}
}

func (s *script) add(step repair.Step, sure bool, rivals ...repair.Step) {
	step.Sure, step.Rivals = sure, rivals
	s.steps = append(s.steps, step)
}

func (s *script) answer(help source.Help) Answer {
	r, program := newReport(s.code), s.program()
	result := repair.Result{Repair: repair.Repair{Program: program, Steps: s.steps, Errors: program.Errors}, Alternatives: []string{"int other;"}}
	return r.withhold(r.answer(result), help)
}

// misspelt has a sure fix and then an unsure one, on lines 3 and 4, and a warning on line 5.
func misspelt() *script {
	s := &script{code: "int main(void) {\n  int count = 0;\n  count++\n  cnt = 2;\n  return abs(count);\n}\n"}
	s.add(s.step(edit.Insert, "count++", "", ";"), true)
	s.add(s.step(edit.Rename, "", "cnt", "count"), false, s.step(edit.Declare, "count = 0", "", ", cnt"))
	return s
}

func TestAnUnsureFixIsAQuestion(t *testing.T) {
	s := misspelt()
	answer := s.answer(source.HelpFix)
	sure, unsure := answer.Fixes[0], answer.Fixes[1]
	if answer.Sure || sure.Question != "" || unsure.Question != "Did you mean `count`, or is `cnt` a new variable?" || len(unsure.Choices) != 1 {
		t.Fatalf("got %+v", answer)
	}
	choice := unsure.Choices[0]
	got := Apply(s.code, []Finding{sure, {Edits: choice.Edits}})
	if want := strings.NewReplacer("= 0", "= 0, cnt", "++", "++;").Replace(s.code); got != want || choice.Change != "Declare it first, as `int cnt`." {
		t.Errorf("the choice %+v makes %q", choice, got)
	}
}

func TestALaterFixQuotesTheStudentsOwnText(t *testing.T) {
	s := &script{code: "int main(void) {\n  int count;\n  cuont = 1\n  return 0;\n}\n"}
	s.add(s.step(edit.Rename, "", "cuont", "count"), true)
	s.add(s.step(edit.Insert, "= 1", "", ";"), true)
	if fixes := s.answer(source.HelpFix).Fixes; len(fixes) != 2 || fixes[1].Message != "A `;` is missing after `cuont = 1`." {
		t.Errorf("got %+v", fixes)
	}
}

func TestStepsThatOnlyWorkTogetherAreOneFix(t *testing.T) {
	s := &script{code: "int one(void);\n  return 1;\n}\n"}
	half := s.step(edit.Delete, "(void)", ";", "")
	half.Advances = false
	s.add(half, true)
	s.add(s.step(edit.Insert, "(void)", "", " {"), false)
	fixes := s.answer(source.HelpFix).Fixes
	if kinds(fixes) != "semicolon-after-header" || fixes[0].Sure || fixes[0].Change != "Change `int one(void);` to `int one(void) {`." {
		t.Errorf("got %+v", fixes)
	}
}

func TestDeclarationsThatShareALineAreOneFix(t *testing.T) {
	s := &script{code: "int main(void) {\n  a = b = 1;\n}\n"}
	s.add(s.step(edit.Declare, "{\n  ", "", "int a;\n  "), true)
	s.add(s.step(edit.Declare, "int a", "", ", b"), true)
	fixes := s.answer(source.HelpFix).Fixes
	if len(fixes) != 1 || fixes[0].Message != "`a` and `b` are used without having been declared." || fixes[0].Change != "Declare them first: `int a, b;`." {
		t.Errorf("got %+v", fixes)
	}
}

func TestOneMistakeMadeManyTimesIsOneFix(t *testing.T) {
	code := "int main(void) {\n    int n = 5;\n    if (n =< 1) n++;\n    n--;\n    if (n =< 2) n++;\n    while (n =< 9) n++;\n    return n;\n}\n"
	answer := fixWith(t, code, source.Dialect{})
	if answer.Code != strings.ReplaceAll(code, "=<", "<=") || len(answer.Fixes) != 1 || len(answer.Fixes[0].Edits) != 3 {
		t.Errorf("got %q by %+v", answer.Code, answer.Fixes)
	}
}
