package deepfix

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cmend/internal/device"
	"cmend/internal/model/sequence"
	"cmend/internal/model/weights"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const sum = `#include <stdio.h>
int main()
{
    int n, i, total = 0; // the sum
    scanf("%d", &n);
    for (i = 0; i < n; i++)
    {
        total = total + abs(i);
    }
    printf("%d\n", total);
    return 0;
}
`

func read(text string) *Program { return Read(syntax.Check(text, source.Dialect{})) }

func TestTheRepresentationIsThePapers(t *testing.T) {
	if len(spellings) != 128 {
		t.Errorf("there are %d symbols", len(spellings))
	}
	p := read(sum)
	want := "[[# include STR] [int main ( ) {] [int ID0 , ID1 , ID2 = NUM ;] [scanf ( STR , & ID0 ) ;] " +
		"[for ( ID1 = NUM ; ID1 < ID0 ; ID1 ++ ) {] [ID2 = ID2 + LIB ( ID1 ) ; }] [printf ( STR , ID2 ) ;] [return NUM ; }]]"
	if got := fmt.Sprint(p.Listing); got != want {
		t.Errorf("got %s", got)
	}
	var input []Symbol
	for _, value := range read("time = 1;\nb").Listing.Rename(nil).Input().Tokens.Values {
		input = append(input, Symbol(value))
	}
	if got := fmt.Sprintf("%v", input); got != "[ID 2 ; NUM = ID 1]" {
		t.Errorf("the input is %s", got)
	}
}

func TestFixesSurviveBeingWrittenAndRead(t *testing.T) {
	listing := make(Listing, 12)
	for _, fix := range []Fix{{}, {Instead, 11, Spell("return ;")}, {Instead, 0, nil}, {Before, 9, Spell("int")}, {After, 3, Spell("}")}} {
		if got, ok := listing.Parse(fix.Output()); !ok || !reflect.DeepEqual(got, fix) {
			t.Errorf("%v came back as %v, %v", fix, got, ok)
		}
	}
	for _, output := range [][]int32{nil, Fix{Instead, 12, nil}.Output(), Fix{Instead, 1, []Symbol{ID, fixed}}.Output(), slices.Repeat([]int32{int32(digit0) + 9}, 40)} {
		if fix, ok := listing.Parse(output); ok {
			t.Errorf("%v was read as %v", output, fix)
		}
	}
}

// scripted stands in for a network where a test is about the oracle. It gives its fixes in turn, and then `fixed`.
type scripted []Fix

func (s *scripted) Decode([]sequence.Job) ([]sequence.Result, error) {
	var fix Fix
	if len(*s) > 0 {
		fix, *s = (*s)[0], (*s)[1:]
	}
	return []sequence.Result{{Found: []sequence.Output{{Symbols: fix.Output()}}}}, nil
}

func line(index int, text string) Fix {
	fix := Fix{Where: Instead, Line: index}
	for word := range strings.FieldsSeq(text) {
		fix.Symbols = append(fix.Symbols, Symbol(slices.Index(spellings, word)))
	}
	return fix
}

func run(t *testing.T, s System, text string) repair.Result {
	t.Helper()
	result, err := s.Repair(t.Context(), syntax.Check(text, source.Dialect{}), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTheOraclesRules(t *testing.T) {
	broken := strings.Replace(sum, `&n);`, `&n;)`, 1)
	for name, c := range map[string]struct {
		fix  Fix
		want string
	}{
		"a right fix keeps the line's own text": {line(3, "scanf ( STR , & ID ) ;"), sum},
		"a name must survive":                   {line(3, "scanf ( STR ) ;"), broken},
		"so must a keyword":                     {line(3, "return ( STR , & ID ) ;"), broken},
		"a statement cannot be deleted":         {line(3, ""), broken},
		"more errors are refused":               {line(6, "printf ( STR , ID ;"), broken},
	} {
		if got := run(t, System{&scripted{c.fix}, &scripted{}}, broken).Program.Text; got != c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}

	harmless := scripted(slices.Repeat([]Fix{line(6, "printf ( STR , ID ) ; ;"), line(6, "printf ( STR , ID ) ;")}, Rounds))
	if result := run(t, System{&harmless, &scripted{}}, broken); len(result.Steps) != Rounds || len(result.Errors) == 0 {
		t.Errorf("fixes that leave as many errors went on for %d rounds", len(result.Steps))
	}
	if result := run(t, System{&scripted{line(7, "return NUM ; ; }")}, &scripted{}}, sum); len(result.Steps) > 0 {
		t.Error("a program that compiles was edited")
	}
}

func trained(t testing.TB) System {
	t.Helper()
	load := func(data []byte) sequence.Decoder {
		m, err := Load(data)
		if err != nil {
			t.Fatal(err)
		}
		return m.On(device.CPU{})
	}
	return System{load(weights.DeepFixTypos), load(weights.DeepFixNames)}
}

func TestTheNetworksMendTyposAndDeclare(t *testing.T) {
	broken := strings.NewReplacer("&n);", "&n)", "i < n;", "i < n,", "n, i, total", "n, total").Replace(sum)
	want := strings.Replace(sum, "int n, i, total", "int i;\n    int n, total", 1)
	for _, newline := range []string{"\n", "\r\n"} {
		result := run(t, trained(t), strings.ReplaceAll(broken, "\n", newline))
		if result.Program.Text != strings.ReplaceAll(want, "\n", newline) || len(result.Steps) != 3 {
			t.Fatalf("got, in %d steps:\n%s", len(result.Steps), result.Program.Text)
		}
		step := result.Steps[0]
		if at := slices.Index(step.Attention, slices.Max(step.Attention)); source.NewLines(step.Before.Text).LineOf(step.Before.Tokens[at].Start) != 5 {
			t.Errorf("the attention is on %q", step.Before.Tokens[at].Text)
		}
	}
}

func TestAProgramThatDoesNotFitIsSkippedWithItsReason(t *testing.T) {
	long := "int main() {\n" + strings.Repeat("n = n + 1;\n", 100) + "}"
	names := "int main() {\n"
	for i := range Pool {
		names += fmt.Sprintf("int v%d;\n", i)
	}
	for text, want := range map[string]string{long: tooLong, names + "n = 1;\n}": tooManyNames, sum: ""} {
		if got := run(t, System{&scripted{}, &scripted{}}, text).Skipped; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Whatever a network writes, the text that comes of it has the line's words, and the symbols that were asked for.
func FuzzEdits(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(sum, seed)
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		p, random := read(text), rand.New(rand.NewPCG(seed, 0))
		if len(p.Listing) == 0 {
			return
		}
		fix := Fix{Where: Instead, Line: random.IntN(len(p.Listing))}
		fix.Symbols = slices.Clone(p.Listing[fix.Line])
		for range 1 + random.IntN(2) {
			at := random.IntN(len(fix.Symbols) + 1)
			fix.Symbols = slices.Replace(fix.Symbols, at, min(at+random.IntN(2), len(fix.Symbols)), Spell("( ) ; , { }")[random.IntN(6):][:random.IntN(2)]...)
		}
		if _, edits := p.Edits(p.Listing, fix); edits != nil {
			want := slices.Concat(slices.Replace(slices.Clone(p.Listing), fix.Line, fix.Line+1, fix.Symbols)...)
			after := read(source.Apply(text, edits))
			sameShape := slices.EqualFunc(slices.Concat(after.Listing...), want, func(a, b Symbol) bool { return a == b || !a.isPunctuation() && !b.isPunctuation() })
			if text == sum && !sameShape {
				t.Errorf("%v gave\n%s", fix, after.Text)
			}
		}
	})
}
