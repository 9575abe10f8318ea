package engine

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"cmend/internal/model/weights"
	"cmend/internal/source"
)

// The mistakes in these tests are plain ones, which any good model fixes.
var proposer = sync.OnceValues(func() (Proposer, error) { return LoadProposer(weights.Edit) })

func ask(request Request) (Answer, error) {
	p, err := proposer()
	if err != nil {
		return Answer{}, err
	}
	return Engine{Proposer: p}.Fix(context.Background(), request)
}

func fixWith(t *testing.T, code string, dialect source.Dialect) Answer {
	t.Helper()
	answer, err := ask(Request{Code: code, Dialect: dialect})
	if err != nil {
		t.Fatal(err)
	}
	if applied := Apply(code, answer.Fixes); applied != answer.Code {
		t.Errorf("the fixes make %q, but the code is %q", applied, answer.Code)
	}
	return answer
}

func kinds(findings []Finding) string {
	var all []string
	for _, finding := range findings {
		all = append(all, finding.Kind)
	}
	return strings.Join(all, " ")
}

func expectFix(t *testing.T, code, want, wantKinds string) {
	t.Helper()
	if answer := fixWith(t, code, source.Dialect{}); answer.Status != Fixed || answer.Code != want || kinds(answer.Fixes) != wantKinds {
		t.Errorf("%q is %s by %q:\n got %q\nwant %q, by %q", code, answer.Status, kinds(answer.Fixes), answer.Code, want, wantKinds)
	}
}

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const sum = `#include <stdio.h>

int main(void) {
    int n, total = 0;
    scanf("%d", &n);
    for (int i = 0; i <= n - 1; i++) {
        total += i;
    }
    printf("Sum: %d\n", total);
    return 0;
}
`

// slip is sum with each old text replaced by a new one.
func slip(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sum) }

func TestAFixCarriesItsExplanation(t *testing.T) {
	answer := fixWith(t, slip("total += i;", "total += i"), source.Dialect{})
	if len(answer.Fixes) != 1 || answer.Code != sum || answer.Help != source.HelpFix {
		t.Fatalf("got %+v", answer)
	}
	fix := answer.Fixes[0]
	if fix.Start.Line != 7 || fix.Start.Column != 19 || fix.Message != "A `;` is missing after `total += i`." ||
		fix.Change != "Add `;` after `total += i`." || fix.Hint == "" || fix.Why == "" {
		t.Errorf("got %+v", fix)
	}
}

func TestAPasteIsOneFixThatNamesItsCause(t *testing.T) {
	expectFix(t, slip(`"%d"`, `“%d”`, `"Sum: %d\n"`, `“Sum: %d\n”`), sum, "look-alike-character")
	expectFix(t, slip("    ", "\u00a0\u00a0\u00a0\u00a0", "n - 1", "n – 1", ");", "）；"), sum, "look-alike-character")
	expectFix(t, slip("<", "&lt;", ">", "&gt;", "&", "&amp;", `"`, "&quot;"), sum, "html-entities")
	expectFix(t, "Try this:\n```c\n"+sum+"```\nIt adds them up.", sum, "markdown-fence")
	expectFix(t, "1. int main(void) {\n2.     return 0\n3. }\n", "int main(void) {\n    return 0;\n}\n", "line-numbers missing-semicolon")
	for text, cause := range map[string]string{slip("n - 1", "n – 1"): "dash", slip(" = ", "\u00a0= "): "U+00A0", slip(";", "；"): "Full-width"} {
		if message := fixWith(t, text, source.Dialect{}).Fixes[0].Message; !strings.Contains(message, cause) {
			t.Errorf("%q does not name %s", message, cause)
		}
	}
}

func TestAProgramThatCompilesIsNotCleaned(t *testing.T) {
	code := slip("int main", "#if 0\n```c\n“a” &lt; b\n#endif\nint main")
	if answer := fixWith(t, code, source.Dialect{}); answer.Status != OK || answer.Code != code || !answer.Sure {
		t.Errorf("got %+v", answer)
	}
}

func TestEveryWayToSaveGetsTheSameFix(t *testing.T) {
	broken := slip("total += i;", "total += i", "printf", "Printf")
	for _, save := range []func(string) string{
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		func(s string) string { return strings.ReplaceAll(s, "    ", "\t") },
		func(s string) string { return strings.ReplaceAll(s, "Sum", "\x93S\xfbm\x94") + "// \xe9\n" },
		func(s string) string { return "\ufeff" + s },
		strings.TrimSpace,
	} {
		expectFix(t, save(broken), save(sum), "missing-semicolon wrong-case")
	}
}

func TestIncludesAndCase(t *testing.T) {
	expectFix(t, slip("stdio.h", "studio.h"), sum, "misspelt-header")
	expectFix(t, slip("<stdio.h>", "<stdio.h"), sum, "bad-include")
	expectFix(t, slip("#include", "#inlcude"), sum, "bad-include")
	expectFix(t, slip("scanf", "Scanf"), sum, "wrong-case")
	expectFix(t, slip("return", "Return"), sum, "wrong-case")
}

func TestOneMistakeOnOneLineIsOneFix(t *testing.T) {
	expectFix(t, slip("0; i <= n - 1;", "0, i <= n - 1,"), sum, "for-semicolons")
}

func TestOtherLanguagesAreNamedAndNotEdited(t *testing.T) {
	for code, kind := range map[string]string{
		sample(t, "c-plus-plus.c"): "c-plus-plus", sample(t, "web-page.c"): "web-page",
		"public class A { int n }": "java", "n = int(input())\nprint(n)\n": "python",
	} {
		if a := fixWith(t, code, source.Dialect{}); a.Status != Stuck || a.Code != code || kinds(a.Errors) != kind || len(a.Alternatives) > 0 {
			t.Errorf("want %s, got %+v", kind, a)
		}
	}
}

func TestTurboC(t *testing.T) {
	code := sample(t, "turbo-c.c")
	for code, start := range map[string]string{
		code: "`conio.h`, `clrscr` and `getch` belong to Turbo C, an old compiler for DOS",
		strings.Replace(code, "#include <conio.h>\n", "", 1): "`clrscr` and `getch` belong to Turbo C",
	} {
		a := fixWith(t, code, source.Dialect{})
		if a.Code != code || kinds(a.Errors) != "turbo-c" || !strings.HasPrefix(a.Errors[0].Message, start) || !strings.Contains(a.Errors[0].Change, "getchar") {
			t.Errorf("got %+v", a)
		}
	}
	if a := fixWith(t, strings.Replace(code, "3;", "3", 1), source.Dialect{}); a.Status != Partial || a.Code != code || kinds(a.Errors) != "turbo-c" {
		t.Errorf("with a missing semicolon too, got %+v", a)
	}
}

func TestACourseHeader(t *testing.T) {
	code := sample(t, "course-header.c")
	with := fixWith(t, code, source.Dialect{Headers: map[string]string{"course.h": sample(t, "course.h")}})
	if with.Status != Fixed || with.Code != strings.Replace(code, `: ")`, `: ");`, 1) {
		t.Errorf("with the header, got %+v", with)
	}
	without := fixWith(t, code, source.Dialect{})
	if without.Status != Stuck || without.Code != code || kinds(without.Errors) != "missing-header" ||
		!strings.Contains(without.Errors[0].Message, "`course.h`") || len(without.Warnings)+len(without.Alternatives) > 0 {
		t.Errorf("without it, got %+v", without)
	}
}

func TestWhatIsNotFixedIsSaidInPlainWords(t *testing.T) {
	a := fixWith(t, "#error no SIZE\nint main(void) { return 0; }\n", source.Dialect{})
	if a.Status != Stuck || kinds(a.Errors) != "error-directive" || a.Errors[0].Why == "" || a.Sure {
		t.Errorf("got %+v", a)
	}
}

func TestAWarningOffersItsFix(t *testing.T) {
	code := slip("#include <stdio.h>", "#include <math.h>")
	a := fixWith(t, code, source.Dialect{})
	if a.Status != OK || a.Code != code || kinds(a.Warnings) != "implicit-function" || a.Warnings[0].Change != "Add `#include <stdio.h>` at the top." {
		t.Fatalf("got %+v", a)
	}
	if after := fixWith(t, Apply(code, a.Warnings), source.Dialect{}); len(after.Warnings) > 0 {
		t.Errorf("with the offer made, got %+v", after)
	}
}

func TestColumnsCountUTF16Units(t *testing.T) {
	var columns []int
	for _, e := range fixWith(t, "/*😀é*/int\u00a0main(void)\u00a0{}", source.Dialect{}).Fixes[0].Edits {
		columns = append(columns, e.Start.Column, e.End.Column)
	}
	if want := []int{11, 12, 22, 23}; !slices.Equal(columns, want) {
		t.Errorf("got %v, want %v", columns, want)
	}
}

func TestRefusals(t *testing.T) {
	for code, want := range map[string]error{
		"\ufeff \n": ErrEmpty, "a\x00": ErrBinary, strings.Repeat("a", MaxBytes+1): ErrTooLarge,
		"int a = " + strings.Repeat("(", 9999): ErrTooDeep,
	} {
		if _, err := ask(Request{Code: code}); !errors.Is(err, want) || !Refused(err) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzFix(f *testing.F) {
	f.Add(slip("total += i;", "totl += i", "0;", "o,", `"%d"`, "“%d"))
	f.Add("```c\n1 #include <conio.h>\r\n2 main() { x = &lt;\n```")
	f.Fuzz(func(t *testing.T, code string) {
		answer, err := ask(Request{Code: code})
		if err != nil {
			if !Refused(err) {
				t.Fatal(err)
			}
			return
		}
		if Apply(code, answer.Fixes) != answer.Code {
			t.Errorf("the fixes do not make the code: %+v", answer)
		}
		for _, finding := range slices.Concat(answer.Fixes, answer.Errors, answer.Warnings) {
			if finding.Message == "" || finding.Start.Byte > finding.End.Byte {
				t.Errorf("got %+v", finding)
			}
		}
	})
}

func TestAMistakeInAHeaderIsNotBlamedOnTheProgram(t *testing.T) {
	code := "#include \"point.h\"\nint main(void) { return 0; }\n"
	answer := fixWith(t, code, source.Dialect{Headers: map[string]string{"point.h": "struct point { int x; }\n"}})
	if answer.Status != Stuck || len(answer.Errors) != 1 || !strings.Contains(answer.Errors[0].Message, "`point.h` has a mistake") {
		t.Errorf("got %+v", answer)
	}
}
