package mutate

import (
	"testing"

	"cmend/internal/align"
	"cmend/internal/ast"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const sample = `#include <stdio.h>
#define SIZE 4
int larger(int a, int b) { return a > b ? a : b; }
int main(void) {
    int a[SIZE], n, i, best = 0, sum;
    char mark = 'y';
    float mean;
    scanf("%d", &n);
    sum = 0;
    for (i = 0; i < n; i++) {
        scanf("%d", &a[i]);
        if (a[i] % 2 == 0 && i > 0)
            sum += a[i];
        else if (a[i] < 0)
            mark = 'n';
        best = larger(best, a[i]);
    }
    mean = sum / n + 1;
    printf("best: %d %c %.1f\n", best, mark, mean);
    return 0;
}
`

func everywhere(int) float64 { return 1 }

func mutantsOf(code string, failures ...Failure) (*ast.Tree, []Mutant) {
	tree := ast.Parse(syntax.Check(code, source.Dialect{}))
	return tree, Generate(tree, failures, everywhere, 1000)
}

// One mutant of each kind is built alone, as each build takes a while.
func TestAVariantRunsAsItsEditsDo(t *testing.T) {
	box, err := sandbox.Clang(t.Context(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	test := run.Test{Stdin: "3\n5 8 -2\n", Stdout: "Best = 8 n 3.00 and more\n"}
	start := func(code string) func(variant int) run.Outcome {
		program, err := box.Builder.Build(t.Context(), code, run.BuildOptions{Coverage: true})
		if err != nil {
			t.Fatalf("%v in\n%s", err, code)
		}
		t.Cleanup(func() { _ = program.Close() })
		return func(variant int) run.Outcome {
			outcome, err := program.Run(t.Context(), test.Stdin, run.Options{Variant: variant, Fuel: 10_000})
			if err != nil {
				t.Fatal(err)
			}
			return outcome
		}
	}
	own := start(sample)(0)
	hunks := align.Hunks(align.Split(own.Stdout, false), align.Split(test.Stdout, false))
	schema := NewSchema(mutantsOf(sample, Failure{test, own, hunks}))
	all := start(schema.Code)
	if got := all(0).Stdout; got != own.Stdout {
		t.Fatalf("variant 0 prints %q, and the program %q", got, own.Stdout)
	}
	seen := map[Kind]bool{}
	for i, m := range schema.Mutants {
		got := all(i + 1)
		if seen[m.Kind] || got.Crash != nil || got.Stdout == own.Stdout {
			continue
		}
		seen[m.Kind] = true
		if want := start(source.Apply(sample, m.Edits))(0); got.Stdout != want.Stdout {
			t.Errorf("%s: the variant prints %q, and the edited program %q", m.Order, got.Stdout, want.Stdout)
		}
	}
	if len(seen) < 15 {
		t.Errorf("only these kinds changed the output: %v", seen)
	}
}

func TestLinesWithNoWeightAreLeftAlone(t *testing.T) {
	tree, all := mutantsOf(sample)
	mutants := Generate(tree, nil, func(line int) float64 { return map[int]float64{18: 1}[line] }, 5)
	if len(all) < 100 || len(mutants) != 5 {
		t.Fatalf("%d mutants in all, and %d under a limit of 5", len(all), len(mutants))
	}
	for _, m := range mutants {
		if m.Lines[0] != 18 {
			t.Errorf("%s is on line %d", m.Order, m.Lines[0])
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, code string) {
		if len(syntax.Check(code, source.Dialect{}).Errors) > 0 {
			return
		}
		tree, mutants := mutantsOf(code)
		for _, m := range NewSchema(tree, mutants).Mutants {
			if source.Apply(code, m.Edits) == code {
				t.Errorf("%s changes nothing", m.Order)
			}
		}
	})
}
