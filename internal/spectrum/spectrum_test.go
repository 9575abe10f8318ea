package spectrum

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func pass(lines ...int) Test { return Test{Pass: true, Covered: lines} }
func fail(lines ...int) Test { return Test{Covered: lines} }

func TestFormulas(t *testing.T) {
	mixed := []Test{fail(0, 1, 2), fail(0, 1), pass(0, 2), pass(0, 3), pass(0)}
	failing := []Test{fail(0, 1), fail(0)}
	for name, c := range map[string]struct {
		ranker Ranker
		tests  []Test
		scores []float64
		caveat string
	}{
		"ochiai":                {Ochiai{}, mixed, []float64{2 / math.Sqrt(10), 1, 0.5, 0, 0}, ""},
		"tarantula":             {Tarantula{}, mixed, []float64{0.5, 1, 0.6, 0, 0}, ""},
		"ochiai, none passes":   {Ochiai{}, failing, []float64{1, math.Sqrt(0.5), 0, 0, 0}, "Every test fails, so ochiai"},
		"tarantula none passes": {Tarantula{}, failing, []float64{1, 1, 0, 0, 0}, "Every test fails, so tarantula"},
		"ochiai, none fails":    {Ochiai{}, []Test{pass(0)}, make([]float64, 5), "No test fails, so ochiai"},
		"tarantula, no tests":   {Tarantula{}, nil, make([]float64, 5), "No test fails, so tarantula"},
	} {
		got, err := c.ranker.Rank(t.Context(), &Matrix{Lines: make([]Line, 5), Tests: c.tests})
		near := slices.EqualFunc(got.Scores, c.scores, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 })
		if err != nil || !near || !strings.HasPrefix(got.Caveat, c.caveat) || (got.Caveat == "") != (c.caveat == "") {
			t.Errorf("%s: got %v, %v; want %v and %q", name, got, err, c.scores, c.caveat)
		}
	}
}

func TestOrderKeepsTiesInSourceOrder(t *testing.T) {
	got := Ranking{Scores: []float64{0.5, 1, 0, 0.5, 1}}.Order()
	if want := []int{1, 4, 0, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
