package edit

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// made makes an edit, given as "kind" or "kind: name", at the token that @ marks.
func made(edit, marked string) (text string, applies bool) {
	kind, name, _ := strings.Cut(edit, ": ")
	o := outline.New(syntax.Check(strings.Replace(marked, "@", "", 1), source.Dialect{}))
	edits := Named(kind).Make(o, o.TokenAt(strings.Index(marked, "@")), name)
	return source.Apply(o.Text, edits), edits != nil
}

func expectFile(t *testing.T, edit, marked, want string) {
	t.Helper()
	if got, _ := made(edit, marked); got != want {
		t.Errorf("%s\n  at %q\n got %q\nwant %q", edit, marked, got, want)
	}
}

func expect(t *testing.T, edit, marked, want string) {
	t.Helper()
	expectFile(t, edit, "int main(){"+marked+"}", "int main(){"+want+"}")
}

func expectNone(t *testing.T, edit, marked string) {
	t.Helper()
	if got, applies := made(edit, marked); applies {
		t.Errorf("%s at %q gives %q, and should not apply", edit, marked, got)
	}
}

func TestTokens(t *testing.T) {
	expect(t, "insert ;", "f() // why\n@g();", "f(); // why\ng();")
	expect(t, "insert ,", `f(1, "a"@b);`, `f(1, "a", b);`)
	expect(t, "insert ,", `f(1,"a"@b);`, `f(1,"a",b);`)
	expect(t, "insert *", "x = 2@(a);", "x = 2 * (a);")
	expect(t, "insert &", `f("%d",@n);`, `f("%d",&n);`)
	expect(t, "insert if", "else @(a) b;", "else if(a) b;")
	expect(t, "insert int", "@x=1;", "int x=1;")
	expect(t, "delete", "a;\n  @}\nb;", "a;\nb;")
	expect(t, "delete", "a;\r\n  @}\r\nb;", "a;\r\nb;")
	expect(t, "delete", "return@.x;", "return x;")
	expect(t, "delete", "f(@int n);", "f(n);")
	expect(t, "delete two", "f(a@[]);", "f(a);")
	expect(t, "delete pair", "x=@(a);", "x=a;")
	expect(t, "replace pair with []", "a@(i)=1;", "a[i]=1;")
	expect(t, "swap", "f(x@;)", "f(x);")
	expect(t, "reverse operator", "a@=<b;", "a<=b;")
	expect(t, "join", "a @< = b;", "a <= b;")
	expect(t, "split", "@return0;", "return 0;")
	expect(t, "multiply", "int a,c;a=@4ac;", "int a,c;a=4*a*c;")
	expect(t, "split as subscript", "int k[2];f(@k1);", "int k[2];f(k[1]);")
	expectNone(t, "multiply", "int x=@4ac;")
	expectNone(t, "delete", "#@include <stdio.h>\n")
	expectNone(t, "delete two", "int @x /* the count */ y;")
}

func TestBracesFollowTheLayout(t *testing.T) {
	expectFile(t, "insert }", "int main() {\n\tif (1) {\n\t\tf(); // why\n\n\t@g();\n}\n", "int main() {\n\tif (1) {\n\t\tf(); // why\n\t}\n\n\tg();\n}\n")
	expectFile(t, "insert }", "int main() {\r\n  f();\r\n@", "int main() {\r\n  f();\r\n}\r\n")
	expectFile(t, "insert {", "int f()\n{\n}\nint main()\n  @f();\n}", "int f()\n{\n}\nint main()\n{\n  f();\n}")
	expect(t, "brace before else", "if(a)b;c;@else d;", "if(a){b;c;}else d;")
}

func TestPhrases(t *testing.T) {
	expect(t, "parenthesize", "if @a<b return 1;", "if (a<b) return 1;")
	expect(t, "parenthesize", "if@(a)&&(b){}", "if((a)&&(b)){}")
	expect(t, "parenthesize", `printf @"hi";`, `printf("hi");`)
	expect(t, "call-style cast", "x=@float(a);", "x=(float)(a);")
	expect(t, "pow", "x=(a+b)@^3;", "x=pow(a+b,3);")
	expect(t, "square", "x=r[1]@^2;", "x=r[1]*r[1];")
	expect(t, "compare throughout", "int a,b;if(a=1&&b@=2);", "int a,b;if(a==1&&b==2);")
	expect(t, "start loop", "@for(i<n;i++);", "for(i=0;i<n;i++);")
	expect(t, "bound loop: n", "@for(i=0;i++);", "for(i=0;i<n;i++);")
	expect(t, "step loop", "@for(i = 0; i < n);", "for(i = 0; i < n; i++);")
	expect(t, "separate clauses", "for(i=0@,i<f(a,b),i++);", "for(i=0;i<f(a,b);i++);")
}

func TestQuotes(t *testing.T) {
	expect(t, "close string", "f(\"%d@,a);\n", "f(\"%d\",a);\n")
	expect(t, "open string", "f(@%d\",a);\n", "f(\"%d\",a);\n")
	expect(t, "quote first argument", "f(@%d,%d,&a,&b);", `f("%d,%d",&a,&b);`)
	expect(t, "quote all arguments", "f(@Hello, you);", `f("Hello, you");`)
	expect(t, "quote as character", `c=@\n;`, `c='\n';`)
	expect(t, "extend string", `f(@"%d"\n,a);`, `f("%d\n",a);`)
	expect(t, "extend string backwards", `f(\n@"%d",a);`, `f("\n%d",a);`)
	expect(t, "escape inner quotes", `f(@"say "hi" now");`, `f("say \"hi\" now");`)
	expect(t, "escape inner quotes", `f(@"say /"hi/"");`, `f("say \"hi\"");`)
	expect(t, "join string lines", "f(@\"one\n   two\");", `f("one two");`)
	expect(t, "start comment", "a; @\\\\ why\n", "a; // why\n")
	expectNone(t, "start comment", "int main(){a; @/ b = 1;\n}")
}

func TestDeclarations(t *testing.T) {
	expect(t, "declare int", "int n, m; @i = 0;", "int n, m, i; i = 0;")
	expect(t, "declare float=0", "\n  int n = 1;\n  f();\n  @x += n;\n", "\n  int n = 1;\n  float x = 0;\n  f();\n  x += n;\n")
	expect(t, "declare int[name]: n", "\nint n;\nf(&n);\n@a[0]=1;\n", "\nint n;\nf(&n);\nint a[n];\na[0]=1;\n")
	expect(t, "declare int[like]", "int b[20];@a[0]=1;", "int b[20],a[20];a[0]=1;")
	expect(t, "declare in for", "for(@i=0;;);", "for(int i=0;;);")
	expect(t, "hoist declaration", "int n;for(int i=0;;);f(@i);", "int n,i;for(i=0;;);f(i);")
	expect(t, "declare earlier", "int n;@k=1;int j,k;", "int n,k;k=1;int j;")
	expect(t, "rename all: n", "int n;@N=N+1;", "int n;n=n+1;")
	expect(t, "rename declaration: arr", "int arr[2];@a[0]=1;", "int a[2];a[0]=1;")
	expect(t, "make array", "int a;@a[0]=1;", "int a[100];a[0]=1;")
	expect(t, "retype as int", "float a;f(@a%2);", "int a;f(a%2);")
	expect(t, "drop initializer", "int a[n]@={0};", "int a[n];")
	expectFile(t, "match prototype", "int f(int);\nint @f(int a, int b){}", "int f(int a, int b);\nint f(int a, int b){}")
	expectFile(t, "add prototype", "int main(){f();}\nfloat @f(){}", "float f();\nint main(){f();}\nfloat f(){}")
}

func TestDirectives(t *testing.T) {
	for _, line := range []string{"#include <studio.h>", "#include <stdio>", "#inculde <stdio.h>", "include <stdio.h>", "#include (Stdio.h)", "#include <stdio.h"} {
		expectFile(t, "fix include", "@"+line+"\nint x;", "#include <stdio.h>\nint x;")
	}
	expectFile(t, "fix include", "#@<stdio.h>\nint x;", "#include<stdio.h>\nint x;")
	expectNone(t, "fix include", "@#include \"maths2.h\"\n")
	expectFile(t, "fix define", "#define N = 10;\nint a[@N];", "#define N 10\nint a[N];")
	expectFile(t, "add include", "#include <stdio.h> // io\nint x=@INT_MAX;", "#include <stdio.h> // io\n#include <limits.h>\nint x=INT_MAX;")
}

func TestNames(t *testing.T) {
	names := func(marked string) (texts []string) {
		o := outline.New(syntax.Check(strings.Replace(marked, "@", "", 1), source.Dialect{}))
		for _, name := range Names(o, o.TokenAt(strings.Index(marked, "@")), AsReplacement) {
			texts = append(texts, name.Text)
		}
		return texts
	}
	if got := names("int main(){{int gone;} int here; @pritnf(); int later;}"); !slices.Equal(got, []string{"here", "main", "printf"}) {
		t.Errorf("the names in scope and the library's are %v", got)
	}
	if got := names("struct p{int x;}; int main(){struct p a; a.@y;}"); !slices.Equal(got, []string{"x"}) {
		t.Errorf("the members are %v", got)
	}
}

// checkEveryEdit makes every edit at every token, and checks that each can be applied.
func checkEveryEdit(t *testing.T, text string) {
	o := outline.New(syntax.Check(text, source.Dialect{}))
	for token := range o.Tokens {
		for _, kind := range Catalogue {
			end := 0
			for _, e := range source.Sorted(kind.Make(o, token, strings.Repeat("n", min(int(kind.Takes), 1)))) {
				if e.Start < end || e.End < e.Start || e.End > len(text) {
					t.Fatalf("%s at token %d of %q has the span %v after byte %d", kind.Name, token, text, e.Span, end)
				}
				end = e.End
			}
		}
	}
}

func TestEveryEditAppliesToMangledPrograms(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/programs/*.c")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		data, err := os.ReadFile(paths[random.IntN(len(paths))])
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		for range 6 {
			at, from := random.IntN(len(text)), random.IntN(len(text))
			text = text[:at] + text[from:min(from+random.IntN(8), len(text))] + text[min(at+random.IntN(8), len(text)):]
		}
		checkEveryEdit(t, text)
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("#define N 1;\nint f(int);int main(){int a[],n;for(i=0,i<n)x^2;printf(\"a\"b\\n);}")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 400 {
			checkEveryEdit(t, text)
		}
	})
}
