package ablation

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cmend/internal/spectrum"
)

func pass(lines ...int) spectrum.Test { return spectrum.Test{Pass: true, Covered: lines} }
func fail(lines ...int) spectrum.Test { return spectrum.Test{Covered: lines} }

func matrix(lines int, tests ...spectrum.Test) *spectrum.Matrix {
	return &spectrum.Matrix{Lines: make([]spectrum.Line, lines), Tests: tests}
}

func rank(t *testing.T, r Ranker, m *spectrum.Matrix) spectrum.Ranking {
	t.Helper()
	ranking, err := r.Rank(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return ranking
}

// planted has tests that run lines at random, and fail if they run the faulty one. None runs the last line.
func planted(seed uint64, lines, tests int) (m *spectrum.Matrix, faulty int) {
	rng := rand.New(rand.NewPCG(seed, 0))
	m, faulty = matrix(lines), rng.IntN(lines-1)
	for i := range tests {
		test := spectrum.Test{Pass: i%5 != 0}
		for line := range lines - 1 {
			if line == faulty && !test.Pass || line != faulty && rng.IntN(3) > 0 {
				test.Covered = append(test.Covered, line)
			}
		}
		m.Tests = append(m.Tests, test)
	}
	return m, faulty
}

func TestFindsAPlantedFault(t *testing.T) {
	for seed := range uint64(3) {
		m, faulty := planted(seed, 20, 40)
		ranking := rank(t, Ranker{Models: 3}, m)
		if order := ranking.Order(); order[0] != faulty || ranking.Scores[19] != 0 || ranking.Caveat != "" {
			t.Errorf("seed %d: line %d is faulty, and the order is %v: %v", seed, faulty, order, ranking)
		}
	}
}

func TestTheSeedDecides(t *testing.T) {
	m, _ := planted(1, 8, 20)
	first, again, other := rank(t, Ranker{Models: 1}, m), rank(t, Ranker{Models: 1}, m), rank(t, Ranker{Models: 1, Seed: 1}, m)
	if !slices.Equal(first.Scores, again.Scores) || slices.Equal(first.Scores, other.Scores) {
		t.Errorf("seed 0 gave %v and %v, and seed 1 gave %v", first.Scores, again.Scores, other.Scores)
	}
}

func TestSaysWhatItCannotKnow(t *testing.T) {
	for _, c := range []struct {
		matrix *spectrum.Matrix
		scores []float64
		caveat string
	}{
		{matrix(3, pass(0, 1)), []float64{0, 0, 0}, "No test fails, so ablation cannot"},
		{matrix(3, fail(0, 1), fail(0)), []float64{0.5, 0.5, 0}, "Every test fails, so ablation cannot"},
		{matrix(3, fail(1), pass()), []float64{0, 0.5, 0}, "No passing test ran any of these lines, so ablation cannot"},
		{matrix(3, fail(), pass(1)), []float64{0, 0, 0}, ""},
	} {
		if got := rank(t, Ranker{}, c.matrix); !slices.Equal(got.Scores, c.scores) || !strings.HasPrefix(got.Caveat, c.caveat) {
			t.Errorf("%v: got %v, want %v and %q", c.matrix.Tests, got, c.scores, c.caveat)
		}
	}
}

func TestTracesOfOneLine(t *testing.T) {
	for _, m := range []*spectrum.Matrix{matrix(1, fail(0), pass(0)), matrix(2, fail(0), pass(1))} {
		if got := rank(t, Ranker{Models: 1}, m).Scores[0]; !(got > 0 && got < 1) {
			t.Errorf("%v: the score is %g", m.Tests, got)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Ranker{}).Rank(ctx, matrix(2, fail(0, 1), pass(1))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	// windows has tests that run length lines each, and start stride apart.
	windows := func(tests, length, stride int, pass bool) *spectrum.Matrix {
		m := matrix(tests*stride+length, fail(0))
		all := make([]int, len(m.Lines))
		for i := range all {
			all[i] = i
		}
		for i := range tests {
			m.Tests = append(m.Tests, spectrum.Test{Name: "long", Pass: pass, Covered: all[i*stride:][:length]})
		}
		return m
	}
	for want, m := range map[string]*spectrum.Matrix{
		`the test "long" ran 20001 lines, and ablation takes 20000 at most`: windows(1, maxTrace+1, 1, true),
		"failing tests ran 500001 lines in all":                             windows(25, maxTrace, 1, false),
		"the tests ran 220000 different lines":                              windows(11, maxTrace, maxTrace, true),
	} {
		if _, err := (Ranker{}).Rank(t.Context(), m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkModel trains one model on a matrix of the size of a student's program, and ablates with it.
func BenchmarkModel(b *testing.B) {
	m, _ := planted(1, 16, 6)
	for b.Loop() {
		if _, err := (Ranker{Models: 1}).Rank(b.Context(), m); err != nil {
			b.Fatal(err)
		}
	}
}
