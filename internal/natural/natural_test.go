package natural

import (
	"testing"

	"cmend/internal/outline"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func outlined(t *testing.T, body string) *outline.Outline {
	t.Helper()
	program := syntax.Check("int f(int n){return n;}int g(int a,int b,int c){"+body+"}", source.Dialect{})
	if len(program.Errors) > 0 {
		t.Fatalf("%s: %v", body, program.Errors)
	}
	return outline.New(program)
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"a=(b*c)+1;", "a=b*c+1;", true},
		{"a=(b+c)*2;", "a=b+c*2;", false},
		{"a=(b-c)-1;", "a=b-c-1;", true},
		{"a=b-(c-1);", "a=b-c-1;", false},
		{"if((a<b)&&(b<c))f(a);", "if(a<b&&b<c){f(a);}", true},
		{"if(a){f(a);f(b);}", "if(a){f(a);}f(b);", false},
		{"if(a);f(a);", "if(a)f(a);", false},
		{"{f(a);f(b);};", "f(a);f(b);", true},
		{"int i;for(i=0;i<a;i++)f(i);", "for(int k=0;k<a;k++)f(k);", true},
		{"int x;x=a/2;f(x);", "float x;x=a/2;f(x);", false},
		{"f(a);f(b);", "f(a);f(a);", false},
	} {
		if same := Meaning(outlined(t, c.a)) == Meaning(outlined(t, c.b)); same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
}

func TestOddities(t *testing.T) {
	for body, name := range map[string]string{
		"return a%a;":                           "same-operands",
		"for(a=0;b<c;a++)f(a);return 0;":        "odd-loop",
		"int x;return 0;":                       "never-used",
		"int x;x=1;return 0;":                   "never-read",
		"int x;return x;":                       "never-set",
		"return 0;f(a);":                        "unreachable",
		"while(a){f(a);return 0;}return 1;":     "loop-runs-once",
		"\n if(a){\n  f(a);\n f(b);}return 0;":  "misindented",
		"f(a),f(b);return 0;":                   "comma-operator",
		"int v[2]={0};return v==0;":             "bare-array",
		"int h(void){return 1;}return h()+a*a;": "nested-function",
	} {
		if got := Oddities(outlined(t, body)); got[name] != 1 {
			t.Errorf("%q has %v, want one %s", body, got, name)
		}
	}
	got := Oddities(outlined(t, "int sum=0;for(int i=0;i<a;i++){sum+=f(i);}return sum;"))
	if delete(got, string(syntax.NoMain)); len(got) > 0 {
		t.Errorf("a plain function has %v", got)
	}
}
