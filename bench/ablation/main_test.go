package main

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"cmend/internal/spectrum"
	"cmend/training/faults"
)

func TestTopN(t *testing.T) {
	for _, c := range []struct {
		scores []float64
		faulty []int
		want   float64
	}{
		{[]float64{0.1, 0.9, 0.5, 0}, []int{1}, 25},
		{[]float64{0.1, 0.9, 0.5, 0}, []int{0, 1}, 75},
		{[]float64{0.5, 0.5, 0.5, 1}, []int{0}, 75},
		// The last of two among three is second in one order of three, and otherwise third.
		{[]float64{0.5, 0.5, 0.5, 0}, []int{0, 2}, 25 * 8. / 3},
	} {
		if got := topN(c.scores, c.faulty); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%v with the faults %v: got %g, want %g", c.scores, c.faulty, got, c.want)
		}
	}
}

// Each p is the share of all choices of signs whose sum of ranks is at least as far from the middle.
func TestWilcoxon(t *testing.T) {
	for _, c := range []struct {
		differences []float64
		want        float64
	}{
		{nil, 1},
		{[]float64{1, -1, 0}, 1},
		{[]float64{1, 2, 3, 4, 5, 0}, 2. / 32},
		{[]float64{1, -2, -3, -4, -5, -6}, 4. / 64},
		{[]float64{1, -1, 2, 2, 3}, 6. / 32},
		// Darwin's maize, for which the tables give 0.0413.
		{[]float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, 1352. / 32768},
	} {
		if got := wilcoxon(c.differences); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%v: got %g, want %g", c.differences, got, c.want)
		}
	}
}

func TestKindOf(t *testing.T) {
	for line, want := range map[string]string{
		"for (i = 0; i < n; i++)": loop,
		"if (a) x = 1;":           condition,
		`printf("if x=%d", x);`:   output,
		"c = getchar();":          input,
		"int sum = 0; // for all": assignment,
		"n >>= 1;":                assignment,
		"format--;":               assignment,
		"return a <= b;":          other,
	} {
		if got := kindOf(line); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	m := &spectrum.Matrix{
		Lines: []spectrum.Line{{Text: "x = 1;"}, {Text: "if (x)"}, {Text: "y = 2;"}},
		Tests: []spectrum.Test{{Covered: []int{0, 1, 2}}, {Pass: true, Covered: []int{0, 1}}},
	}
	expect := func(p faults.Fault, faulty []int, want ...string) {
		t.Helper()
		s, some := newSplit(), []float64{1, 0, 0}
		s.add(p, m, scores{some, some, some, some}, faulty)
		var got []string
		for _, g := range s.groups {
			if len(g.outcomes) > 0 {
				got = append(got, g.title)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: got %q, want %q", faulty, got, want)
		}
	}
	expect(faults.Fault{}, []int{0}, allPrograms, mixedVerdicts, assignment, alwaysRun)
	expect(faults.Fault{}, []int{1, 2}, allPrograms, mixedVerdicts, assignment, condition, severalLines)
	expect(faults.Fault{Omission: true}, []int{0, 1}, allPrograms, mixedVerdicts, omission)
	m.Tests[1].Pass = false
	expect(faults.Fault{}, []int{0}, allPrograms, allFail)
}

// counting is Ochiai, and counts its calls.
type counting struct{ calls int }

func (c *counting) Rank(ctx context.Context, m *spectrum.Matrix) (spectrum.Ranking, error) {
	c.calls++
	return spectrum.Ochiai{}.Rank(ctx, m)
}

func TestDefects4JResumes(t *testing.T) {
	o, ranker := options{Data: t.TempDir(), Out: t.TempDir()}, new(counting)
	const bug = `{"lines": ["a", "b", "c", "d"], "faulty": [0, 1],
		"tests": [{"pass": false, "covered": [0, 1, 2]}, {"pass": true, "covered": [2, 3]}]}`
	if err := os.CopyFS(o.Data, fstest.MapFS{"defects4j/Demo-1.json": {Data: []byte(bug)}}); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		var report strings.Builder
		err := o.defects4J(t.Context(), scorer{ranker, o.Out}, &report)
		if want := "| Several faulty lines | 1 | 50.0 | 50.0 | 50.0 | 66.7 |"; err != nil || !strings.Contains(report.String(), want) || ranker.calls != 1 {
			t.Errorf("got %v after %d calls, and\n%s\nwant %s", err, ranker.calls, &report, want)
		}
	}
	if _, err := os.Stat(filepath.Join(o.Out, "defects4j.png")); err != nil {
		t.Error(err)
	}
}
