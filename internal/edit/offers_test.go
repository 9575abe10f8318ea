package edit

import (
	"math/rand/v2"
	"strings"
	"testing"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// offerCases are programs before and after the fix for their first warning, or with no after if none is offered.
// One that starts with a blank is put inside offerFrame.
var offerCases = [][2]string{
	{` scanf("%d", a[i]);`, ` scanf("%d", &a[i]);`},
	{` scanf("%d", *a);`, ` scanf("%d", a);`},
	{` printf("%d of %5d", i, d);`, ` printf("%d of %5f", i, d);`},
	{` printf("%d", &i);`, ` printf("%d", i);`},
	{` printf("%d %d", i);`},
	{` i = getchar;`, ` i = getchar();`},
	{` i = putchar;`},
	{" \n  gets(s); // read\n  i = 1;", " \n  fgets(s, sizeof(s), stdin); // read\n  s[strcspn(s, \"\\n\")] = '\\0';\n  i = 1;"},
	{` if (i == 1) gets(s);`, ` if (i == 1) { fgets(s, sizeof(s), stdin); s[strcspn(s, "\n")] = '\0'; }`},
	{` char *p = s; gets(p);`},
	{` if (i = 1) n++;`, ` if (i == 1) n++;`},
	{` while (i = getchar() != EOF) n++;`, ` while ((i = getchar()) != EOF) n++;`},
	{` d = 1/2 * d;`, ` d = 1/2.0 * d;`},
	{` d = (i + n) / n;`, ` d = (double)(i + n) / n;`},
	{` d = i % n / n;`, ` d = i % n / (double)n;`},
	{` i = s != "no";`, ` i = strcmp(s, "no") != 0;`},
	{` i = s[0] == "\n";`, ` i = s[0] == '\n';`},
	{` i = 0 < a[i] <= n;`, ` i = 0 < a[i] && a[i] <= n;`},
	{` i=i==n==a[0]==1;`, ` i=i==n&&n==a[0]&&a[0]==1;`},
	{` i = 0 < getchar() < 9;`},
	{` i = n^2 - 1;`, ` i = n*n - 1;`},
	{` i = 1 / (n + 1)^2;`, ` i = 1 / ((n + 1)*(n + 1));`},
	{` int b[10^9];`},
	{` a[i] == 1;`, ` a[i] = 1;`},
	{` for (; i > 0; i-1) n++;`, ` for (; i > 0; i-=1) n++;`},
	{` while (i < 3, n < 3) n++;`, ` while (i < 3 && n < 3) n++;`},
	{` i < 3;`},
	{" if (i) ;\n{ n++; }", " if (i)\n{ n++; }"},
	{` if (i); int b;`},
	{" \nif (i > 0)\n  n++;\n  i--;\nn--;", " \nif (i > 0) {\n  n++;\n  i--;\n}\nn--;"},
	{" \nif (i > n) d = i; i = n; n = d;\n", " \nif (i > n) { d = i; i = n; n = d; }\n"},
	{"int f(int n) {\n  if (n)\n    n++;\n    return n;\n}"},
	{` int sum, k; sum += n;`, ` int sum = 0, k; sum += n;`},
	{` int p; p=p*n;`, ` int p=1; p=p*n;`},
	{` int r; r = r*10 + n;`, ` int r = 0; r = r*10 + n;`},
	{` int most; if (n > most) most = n;`},
	{` for (i = 0; i <= 5; i++) a[i] = 0;`, ` for (i = 0; i < 5; i++) a[i] = 0;`},
	{` int b[2][n]; for (i = 1; i <= n; i++) b[0][i] = 0;`, ` int b[2][n + 1]; for (i = 1; i <= n; i++) b[0][i] = 0;`},
	{"int f(int n) { return 2^n; }", "#include <math.h>\nint f(int n) { return (int)pow(2,n); }"},
	{"#include<stdio.h>\r\nint f(char *s) { return s==\"a\"; }", "#include<stdio.h>\r\n#include<string.h>\r\nint f(char *s) { return strcmp(s,\"a\")==0; }"},
	{"int pow; int f(int n) { return 2^n; }"},
	{"int f(int n) { if (n) return 1; else f(n - 1); }", "int f(int n) { if (n) return 1; else return f(n - 1); }"},
	{"int f(int); int f(int n) { n++; } int main() { f(1); }", "void f(int); void f(int n) { n++; } int main() { f(1); }"},
	{"int f(int n) { n++; } int main() { return f(1); }"},
	{"main() { }", "int main() { }"},
	{"int main() { puts(\"\"); }", "#include <stdio.h>\nint main() { puts(\"\"); }"},
	{"int main() { f(); }\nint f(void) { return 0; }", "int f(void);\nint main() { f(); }\nint f(void) { return 0; }"},
}

const offerFrame = "#include <stdio.h>\n#include <string.h>\nint i, n, a[5]; double d; char s[9]; int main(void) {@}"

func framedOffer(code string) string {
	if strings.HasPrefix(code, " ") {
		return strings.Replace(offerFrame, "@", code, 1)
	}
	return code
}

func TestOffers(t *testing.T) {
	for _, c := range offerCases {
		program := syntax.Check(framedOffer(c[0]), source.Dialect{})
		warning, got := program.Warnings[0], ""
		if _, list := Offer(outline.New(program), warning); list != nil {
			got = source.Apply(program.Text, list)
		}
		if warning.Kind == syntax.NoMain || got != framedOffer(c[1]) {
			t.Errorf("%q, %s: got %q", c[0], warning.Kind, got)
		}
		if after := syntax.Check(got, source.Dialect{}); len(after.Errors) > 0 || len(after.Warnings) > 0 && after.Warnings[0].Kind != syntax.NoMain {
			t.Errorf("%q leaves %v %v", c[1], after.Errors, after.Warnings)
		}
	}
}

func TestOfferEndsMainUnderC89(t *testing.T) {
	program := syntax.Check("int main(void) {\n\tint i = 0;\n}", source.Dialect{Standard: "c89"})
	_, list := Offer(outline.New(program), program.Warnings[0])
	if got := source.Apply(program.Text, list); got != "int main(void) {\n\tint i = 0;\n\treturn 0;\n}" {
		t.Errorf("got %q", got)
	}
}

func TestOffersApplyToMangledPrograms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text, other := framedOffer(offerCases[random.IntN(len(offerCases))][0]), offerCases[random.IntN(len(offerCases))][0]
		at, from := len(text)-random.IntN(min(len(text), 50)), random.IntN(len(other))
		text = text[:at] + other[from:min(from+random.IntN(9), len(other))] + text[min(at+random.IntN(3), len(text)):]
		o := outline.New(syntax.Check(text, source.Dialect{}))
		for _, warning := range o.Warnings {
			_, list := Offer(o, warning)
			end := 0
			for _, edit := range source.Sorted(list) {
				if edit.Start < end || edit.End < edit.Start || edit.End > len(text) {
					t.Fatalf("%q, %s: edits %v", text, warning.Kind, list)
				}
				end = edit.End
			}
		}
	}
}
