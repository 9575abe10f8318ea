package rewrite

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
	"cmend/internal/model/weights"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

func program(statement string) string {
	return "#include <stdio.h>\nint main() {\n    int n = 3, a[9], total = 0;\n    " + statement + "\n    return total;\n}\n"
}

func open(text string) (*outline.Outline, syntax.Problem) {
	o := outline.New(syntax.Check(text, source.Dialect{}))
	return o, o.Errors[0]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	edits   = propose.Network{Model: must(model.Load(weights.Edit))}
	trained = must(Load(weights.Rewriter))
	broken  = []string{
		"total = n + 1", "totl = n;", "for (i = 0; i < n; i++) a[i] = 0;", `printf("%d, n);`, "if (n > 1) { total++;", "if n > 1 total++;", "total = 2n;",
	}
)

func tokens(text string) (words []string) {
	for _, token := range syntax.Lex(text) {
		words = append(words, token.Text)
	}
	return words
}

func TestTheEditModelsProposalsSurviveBeingWrittenAndRead(t *testing.T) {
	for _, statement := range broken {
		o, problem := open(program(statement))
		site := NewSite(o, problem, len(trained.Config.Outputs))
		for i, p := range edits.Propose(o, problem, 8) {
			back := site.Proposal(site.Symbols(p))
			got, want := source.Apply(o.Text, back.Edits), source.Apply(o.Text, p.Edits)
			if (i == 0 || back.Edits != nil) && !slices.Equal(tokens(got), tokens(want)) {
				t.Errorf("%s, %s: got\n%s\nwant\n%s", statement, p.Kind.Name, got, want)
			}
		}
	}
}

func TestARewriteFollowsTheStudentsSpacing(t *testing.T) {
	for statement, want := range map[string]string{
		"total = n a;":           "total = n * a[n - 1];",
		"if (1 <= n =< 3) n++;":  "if (1 <= n && n <= 3) n++;",
		"a(n, n) =  total + 1 ;": "a[n] =  total + 1 ;",
	} {
		o, problem := open(program(statement))
		site := NewSite(o, problem, len(trained.Config.Outputs))
		whole := propose.Proposal{Edits: []source.Edit{{Span: source.Span{End: len(o.Text)}, Text: program(want)}}}
		got := source.Apply(o.Text, site.Proposal(site.Symbols(whole)).Edits)
		if got != program(want) {
			t.Errorf("%s: got\n%s", statement, got)
		}
	}
}

func TestBothModelsProposalsAreRankedTogether(t *testing.T) {
	r := Rewriter{trained.Config, trained.On(device.CPU{})}
	o, problem := open(program("total = n + 1"))
	for name, own := range map[string][]propose.Proposal{"with the edit model's": edits.Propose(o, problem, 8), "alone": nil} {
		revised, total := r.Revise(o, problem, own), 0.0
		for _, p := range revised {
			total += math.Exp(-p.Cost)
		}
		if got := source.Apply(o.Text, revised[0].Edits); got != program("total = n + 1;") || math.Abs(total-1) > 1e-6 {
			t.Errorf("%s: the beliefs sum to %g, and the first gives\n%s", name, total, got)
		}
	}
}

type failing struct{}

func (failing) Decode([]sequence.Job) ([]sequence.Result, error) {
	return nil, errors.New("out of memory")
}

func TestTheEditModelsProposalsStandIfTheDeviceFails(t *testing.T) {
	o, problem := open(program("total = n + 1"))
	own := edits.Propose(o, problem, 8)
	if got := (Rewriter{trained.Config, failing{}}).Revise(o, problem, own); !reflect.DeepEqual(got, own) {
		t.Errorf("got %v", got)
	}
}

// Whatever the program, a network can read it, and whatever that writes is an edit that can be made, or none.
func FuzzProposal(f *testing.F) {
	for i, statement := range broken {
		f.Add(program(statement), uint64(i))
	}
	f.Add(strings.Repeat("int a(){ {", 90), uint64(0))
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if checked := syntax.Check(text, source.Dialect{}); len(checked.Errors) == 0 || checked.PastLimit() {
			return
		}
		o, problem := open(text)
		site, random := NewSite(o, problem, len(trained.Config.Outputs)), rand.New(rand.NewPCG(seed, 0))
		if err := trained.Config.Check(site.Input()); err != nil {
			t.Fatal(err)
		}
		last := site.outputs + int32(len(site.Texts)) - 1
		for range 300 {
			first := site.outputs + random.Int32N(last+1-site.outputs)
			symbols := []int32{first, min(first+random.Int32N(4), last)}
			for range random.IntN(4) {
				symbols = append(symbols, 1+random.Int32N([]int32{int32(len(vocabulary)), last}[random.IntN(2)]))
			}
			if p := site.Proposal(symbols); p.Edits != nil && (p.Kind == nil || p.Edits[0].End > len(text)) {
				t.Fatalf("%v gives %v", symbols, p)
			} else {
				source.Apply(text, p.Edits)
			}
		}
	})
}
