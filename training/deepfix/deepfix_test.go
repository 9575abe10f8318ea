package deepfix

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cmend/internal/deepfix"
	"cmend/internal/device"
	"cmend/internal/model/sequence"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
	"cmend/training/network"
)

func programs(t *testing.T) *Data {
	t.Helper()
	rows, err := corpus.Read("../../testdata/programs")
	if err != nil {
		t.Fatal(err)
	}
	return NewData(rows)
}

func TestTheFixOfATypoIsThatOfTheFirstWrongLine(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	for _, p := range slices.Repeat(programs(t).sources[0], 30) {
		n, correct := 1+random.IntN(mostMutations), p.listing.Rename(nil)
		c := p.mistype(evenTypos, n, random.IntN(n+1), random)
		var wrong []int
		for i := range correct {
			if !slices.Equal(correct[i], c.Listing[i]) {
				wrong = append(wrong, i)
			}
		}
		counts[len(wrong)]++
		if len(wrong) == 0 && c.Fix.Where != deepfix.Nowhere || len(wrong) > 0 && (c.Fix.Line != wrong[0] || !slices.Equal(c.Fix.Symbols, correct[wrong[0]])) {
			t.Fatalf("lines %v of %v are wrong, and the fix is %v", wrong, c.Listing, c.Fix)
		}
		if err := network.CheckSequence(c.example(), deepfix.Config(Small.Size)); err != nil {
			t.Fatal(err)
		}
	}
	if len(counts) != mostMutations+1 {
		t.Errorf("the programs have these numbers of wrong lines: %v", counts)
	}
}

func TestOnlyDeclarationsAreTakenOut(t *testing.T) {
	p, ok := newProgram(`int main() {
		int a = 1, b[3] = {1, 2}, *c, unused;
		char d[2][2]; float e;
		for (int i = 0; i < 2; i++) { int a = i; c = &a; }
		return a + b[0] + d[0][0] + e + *c;
	}`)
	if !ok || len(p.variables) != 6 {
		t.Fatalf("got %v", p.variables)
	}
	random, declarations := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 200 {
		c := p.undeclare(1+random.IntN(mostMutations), random)
		errors := syntax.Check(text(slices.Concat(c.Listing...)), source.Dialect{}).Errors
		if slices.ContainsFunc(errors, func(e syntax.Problem) bool { return e.Kind != syntax.Undeclared }) ||
			!slices.ContainsFunc(errors, func(e syntax.Problem) bool { return strings.Contains(text(c.Fix.Symbols), " "+e.Name+" ") }) {
			t.Fatalf("%v has the errors %v, and the fix %v", c.Listing, errors, c.Fix)
		}
		declarations[text(deepfix.Listing{c.Fix.Symbols}.Rename(nil)[0])] = true
	}
	for _, want := range []string{" int ID ;", " int ID [ 9 ] ;", " int * ID ;", " char ID [ 9 ] [ 9 ] ;", " float ID ;"} {
		if !declarations[want] {
			t.Errorf("no fix is %q: %v", want, declarations)
		}
	}
}

func text(symbols []deepfix.Symbol) (code string) {
	for _, s := range symbols {
		code += " " + strings.Replace(s.String(), "NUM", "9", 1)
	}
	return code
}

func TestATaskGivesAtMost500Programs(t *testing.T) {
	rows := slices.Repeat([]corpus.Program{{Code: "int main() {}", Task: "a"}, {Code: "int main() {}"}, {Code: "int main( {}"}}, 510)
	if got := NewData(rows).Programs(); got != 500+510 {
		t.Errorf("got %d", got)
	}
}

// stopAt ends a run at its first report.
type stopAt context.CancelFunc

func (stop stopAt) Write(line []byte) (int, error) {
	if bytes.HasPrefix(line, []byte("step")) {
		stop()
	}
	return len(line), nil
}

func TestAnInterruptedRunResumes(t *testing.T) {
	data, r := programs(t), Small
	r.Size = sequence.Size{Layers: 1, Width: 16, Embedding: 8, Attention: 8}
	r.Device, r.Steps, r.Batch, r.Reports = device.CPU{}, 12, 4, 2
	train := func(ctx context.Context) ([]byte, error) {
		m, err := Train(ctx, r, Names, data, NewData())
		if err != nil {
			return nil, err
		}
		return m.Save()
	}
	want, err := train(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	r.Dir, r.Progress = t.TempDir(), stopAt(stop)
	if _, err := train(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	var progress strings.Builder
	r.Resume, r.Progress = true, &progress
	if got, err := train(t.Context()); err != nil || !bytes.Equal(got, want) || !strings.Contains(progress.String(), "Resuming after step 3") {
		t.Errorf("the resumed run gives another model, or began anew: %v\n%s", err, &progress)
	}
}

func TestThePublishedSizeTrainsAndRunsAndFitsIn10MB(t *testing.T) {
	data, r := NewData([]corpus.Program{{Code: "int main() {\nreturn 0;\n}"}}), Published
	r.Device, r.Steps, r.Batch, r.Reports = device.CPU{}, 1, 1, 1
	m, err := Train(t.Context(), r, Typos, data, NewData())
	if err != nil {
		t.Fatal(err)
	}
	file, err := m.Save()
	if err != nil || 2*len(file) > 10e6 {
		t.Fatalf("one network takes %d bytes: %v", len(file), err)
	}
	if m, err = deepfix.Load(file); err != nil {
		t.Fatal(err)
	}
	output := deepfix.Fix{}.Output()
	results, err := m.On(device.CPU{}).Decode([]sequence.Job{{Input: data.Listings()[0].Input(), Given: [][]int32{output}}})
	if err != nil || !(results[0].Given[0].Cost > 0) {
		t.Errorf("got %v, %v", results, err)
	}
}
