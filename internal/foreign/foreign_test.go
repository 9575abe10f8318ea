package foreign

import (
	"slices"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

func expectLanguage(t *testing.T, want string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got, _, _ := Language(syntax.Check(text, source.Dialect{})); got != want {
			t.Errorf("%q is taken for %q, want %q", text, got, want)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	expectLanguage(t, "c-plus-plus",
		"#include <iostream>\nint main() { return 0; }",
		"#include<bits/stdc++.h>\nusing namespace std;\nint main() { printf(\"a\"); }",
		"int main() {\n  std::cout << 1;\n}",
		"#include <stdio.h>\nclass Box {\npublic:\n  int side;\n};")
	expectLanguage(t, "java",
		"public class A {\n  public static void main(String[] args) { System.out.printf(\"a\"); }\n}",
		"import java.util.*;\nclass A {\n}")
	expectLanguage(t, "python",
		"def twice(n):\n    return 2 * n\n", "# include the last one\nfor i in range(3):\n    print(i)\n", "import math\nx = 1", "print('a')")
	expectLanguage(t, "web-page", "<!DOCTYPE html>\n<p>#include &lt;stdio.h&gt;", "\ufeff\r\n<HTML lang=en>")
}

func TestBrokenCIsC(t *testing.T) {
	expectLanguage(t, "",
		"#include <stdio.h>\nint main() {\n  cout << 1;\n}",
		"#include <stdio.h>\n#include <cmath>\nint main() { return 0; }",
		"#include <string>\nint main() { return 0; }",
		"int main() {\n  print(\"a\")\n}",
		"#include <stdio.h>\nint main() {\n  System.out.println(1);\n}",
		"int main() {\n  if (1) {}\n  elif (2) {}\n  for i in a\n}",
		"int main() { puts(\"using namespace std\") /* public class */ }",
		"int main() { int cout = 1;\n cout << 1; }", "x", "<")
}

func TestTurboNames(t *testing.T) {
	program := syntax.Check("#include <conio.h>\nvoid gotoxy() {}\nint main() { clrscr(); gotoxy(); getch(); getch(); }", source.Dialect{})
	if got, want := TurboNames(program), []string{"conio.h", "clrscr", "getch"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
