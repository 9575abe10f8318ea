package explain

import (
	"slices"
	"strings"
	"testing"

	"cmend/internal/edit"
	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func stageOf(program *syntax.Program) Stage {
	return Stage{Outline: outline.New(program), Original: Original{program.Text, source.NewLines(program.Text)}}
}

func inMain(body string) string { return "#include <stdio.h>\nint main(void) {\n" + body + "\n}\n" }

// notes explains each edit that turns one body of main into another.
func notes(t *testing.T, before, after string) (all []Note) {
	t.Helper()
	for _, m := range waysBetween(syntax.Check(inMain(before), source.Dialect{}), inMain(after)) {
		all = append(all, Fix([]Mistake{m}, m.Edits))
	}
	if all == nil {
		t.Fatalf("no edit turns %q into %q", before, after)
	}
	return all
}

func expectWords(t *testing.T, before, after, want string) {
	t.Helper()
	var said []string
	for _, note := range notes(t, before, after) {
		said = append(said, note.Message+" "+note.Change)
	}
	if !slices.Contains(said, want) {
		t.Errorf("%q:\n got %q\nwant %q", before, said, want)
	}
}

func TestWordsUseTheStudentsOwnNames(t *testing.T) {
	expectWords(t, "int total = 0\nreturn total;", "int total = 0;\nreturn total;",
		"A `;` is missing after `int total = 0`. Add `;` after `int total = 0`.")
	expectWords(t, "int count;\ncuont = 1;", "int count;\ncount = 1;",
		"Nothing called `cuont` is declared here, though a name much like it is. Change `cuont` to `count`.")
	expectWords(t, "double a;\nb = 1;", "double a, b;\nb = 1;",
		"`b` is used here without having been declared. Declare it first, as `double b`.")
	expectWords(t, "for (int i = 0, i < 3; i++) ;", "for (int i = 0; i < 3; i++) ;",
		"The three parts of this `for` are not separated by two `;`. Change the `,` after `for (int i = 0` to `;`.")
	expectWords(t, "printf(yes);", `printf("yes");`, "This text is not in quotes. Change `printf(yes);` to `printf(\"yes\");`.")
	expectWords(t, "do { } while (0)\nreturn 0;", "do { } while (0);\nreturn 0;",
		"A `;` is missing at the end of this `do` loop. Add `;` after `} while (0)`.")
	expectWords(t, "if (1) {\n  puts(\"a\");\nreturn 0;", "if (1) {\n  puts(\"a\");\n}\nreturn 0;",
		"A `}` is missing here, to close the block that starts on line 3. Add `}` after line 4.")
}

func TestABracketWithAPartnerIsNotSaidToLackOne(t *testing.T) {
	for _, note := range notes(t, "puts(\"a\");\n}\nreturn 0;", "puts(\"a\");\nreturn 0;") {
		if note.Message != "This `}` ends a block too early." {
			t.Errorf("got %q", note.Message)
		}
	}
}

func TestAMissingDeclarationIsShownAtTheUse(t *testing.T) {
	note := notes(t, "int a;\nb = 1;", "int a, b;\nb = 1;")[0]
	if rest := inMain("int a;\nb = 1;")[note.Start:]; !strings.HasPrefix(rest, "b = 1") {
		t.Errorf("the note is at %q", rest)
	}
}

func TestAQuestionNamesEachMeaningOnce(t *testing.T) {
	const before = "int count, cut;\ncnt = 1;"
	all := slices.Concat(notes(t, before, "int count, cut;\ncount = 1;"), notes(t, before, "int count, cut, cnt;\ncnt = 1;"),
		notes(t, before, "int count, cut;\ncut = 1;"), notes(t, before, "int count, cut, cnt = 0;\ncnt = 1;"))
	if got, want := Question(all), "Did you mean `count` or `cut`, or is `cnt` a new variable?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACompilersSuggestionIsLeftOut(t *testing.T) {
	problem := syntax.Problem{Diagnostic: source.Diagnostic{Kind: source.CompilerError, Detail: "no such thing as 'cnt'; did you mean 'count'?"}}
	note := Problem(Mistake{Stage: stageOf(syntax.Check("int cnt;", source.Dialect{})), Problem: problem})
	if want := "The compiler says: no such thing as 'cnt'."; note.Message != want {
		t.Errorf("got %q, want %q", note.Message, want)
	}
}

// A model may propose any edit anywhere, and each has to get whole sentences.
func TestEveryEditCanBeExplained(t *testing.T) {
	for _, text := range []string{
		"x", "}", "( ] \"", "#inclde <stdio.h\nint a[] = ;\n", "struct p { int x } main() { for (i = 0, i < 2n) p.x = 'ab' ^ 2; /*",
		"\ufeffint f(a, int b);\n{ else (a) b = \\n;\r\n int f(); return0 `; }",
	} {
		program := syntax.Check(text, source.Dialect{})
		stage := stageOf(program)
		for _, problem := range program.Errors[:min(len(program.Errors), 2)] {
			for i := range program.Tokens {
				for _, kind := range edit.Catalogue {
					edits := kind.Make(stage.Outline, i, when(kind.Takes != edit.NoName, "x"))
					if edits == nil {
						continue
					}
					note := Fix([]Mistake{{stage, problem, kind.Action, edits}}, source.Sorted(edits))
					if note.Message == "" || note.Change == "" || note.ask == "" || strings.Contains(note.Message+note.Change+note.ask, "{names}") {
						t.Errorf("%s at token %d of %q: %+v", kind.Name, i, text, note)
					}
				}
			}
		}
	}
}
