// Package ablation locates a fault as Ikeda, Okano, Ogata and Nakajima do: a classifier learns which traces
// fail, and a line is suspicious if a failing trace looks more like a passing one without it.
// docs/ablation.md lists where this differs from their paper.
package ablation

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"cmend/internal/spectrum"
)

// DefaultModels is how many models the authors average.
const DefaultModels = 10

// Ranker is a spectrum.Ranker. On one kernel path, the same seed and matrix always give the same scores.
type Ranker struct {
	// Models is how many are trained and averaged. Zero means DefaultModels.
	Models int
	Seed   uint64
	// Progress gets a bar, if it is a terminal.
	Progress io.Writer
}

// Rank scores a line by the probability of passing that the classifier gives to a failing trace without it,
// as the mean over the failing tests and the models.
func (r Ranker) Rank(ctx context.Context, m *spectrum.Matrix) (spectrum.Ranking, error) {
	passed, failed := m.Verdicts()
	if failed == 0 {
		return spectrum.NoFailure(m, "ablation"), nil
	}
	traces, err := newCorpus(m)
	if err != nil {
		return spectrum.Ranking{}, err
	}
	ranking := spectrum.Ranking{Scores: make([]float64, len(m.Lines))}
	var shared float64
	switch {
	case passed == 0:
		shared, ranking.Caveat = 0.5, "Every test fails, "+nothingToLearn
	case len(traces.passing) == 0:
		shared, ranking.Caveat = 0.5, "No passing test ran any of these lines, "+nothingToLearn
	case len(traces.failing) > 0:
		if shared, err = r.average(ctx, traces, ranking.Scores); err != nil {
			return spectrum.Ranking{}, err
		}
	}
	for line, count := range m.Counts() {
		if count.Failed > 0 {
			ranking.Scores[line] += shared
		}
	}
	return ranking, nil
}

const nothingToLearn = "so ablation cannot learn what a passing run looks like. " +
	"All the lines that ran score the same. Add a test that passes."

// average returns the mean output for the whole failing traces, and adds to changes how far removing each line
// moves that mean. A trace that lacks the line stays as it is.
func (r Ranker) average(ctx context.Context, traces *corpus, changes []float64) (mean float64, err error) {
	models, tests := cmp.Or(r.Models, DefaultModels), 0
	for _, t := range traces.failing {
		tests += t.tests
	}
	bar := newBar(r.Progress, models*(steps+len(traces.failing)))
	defer bar.Close()
	advance := func() { _ = bar.Add(1) } // a bar that cannot be drawn is no reason to stop

	pairs := traces.neighbours()
	for model := range models {
		rng := rand.New(rand.NewPCG(r.Seed, uint64(model)))
		c := newClassifier(pairs.embed(traces.words, rng), rng)
		if err := c.train(ctx, traces, rng, advance); err != nil {
			return 0, err
		}
		for _, t := range traces.failing {
			whole, without, err := c.ablate(ctx, t.words, tolerance)
			if err != nil {
				return 0, err
			}
			share := float64(t.tests) / float64(tests*models)
			mean += share * sigmoid(whole)
			for i, line := range t.lines {
				changes[line] += share * (sigmoid(without[i]) - sigmoid(whole))
			}
			advance()
		}
	}
	return mean, nil
}

func newBar(out io.Writer, total int) *progressbar.ProgressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return progressbar.DefaultSilent(int64(total))
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out), progressbar.OptionSetDescription("Learning from the traces"),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
