package main

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"cmend/backend/trainer"
)

// lossView shows a fine-tuning job's loss: a line for each tenth of the job and, on a terminal, a bar.
// The job goes on if it cannot be drawn.
type lossView struct {
	out  io.Writer
	step int
	bar  *progressbar.ProgressBar
}

// add passes over the points that it has shown.
func (v *lossView) add(p trainer.Point) {
	const lines = 10
	if p.Step <= v.step || p.Step > p.Steps {
		return
	}
	if p.Step*lines/p.Steps > v.step*lines/p.Steps {
		v.say(fmt.Sprintf("step %*d/%d  loss %.3f", len(fmt.Sprint(p.Steps)), p.Step, p.Steps, p.Loss))
	}
	if v.step = p.Step; p.Step == p.Steps {
		v.say("Scoring both models.")
		return
	}
	if file, ok := v.out.(*os.File); v.bar == nil && ok && term.IsTerminal(int(file.Fd())) {
		v.bar = progressbar.NewOptions(p.Steps, progressbar.OptionSetWriter(file), progressbar.OptionShowCount())
	}
	if v.bar != nil {
		v.bar.Describe(fmt.Sprintf("loss %.3f", p.Loss))
		_ = v.bar.Set(p.Step)
	}
}

func (v *lossView) say(line string) {
	v.clear()
	fmt.Fprintln(v.out, line)
}

// clear takes the bar off its line. The next point draws it again.
func (v *lossView) clear() {
	if v.bar != nil {
		_ = v.bar.Clear()
	}
}

func printScores(out io.Writer, current, tuned trainer.Score, held string) {
	const row = "%-25s  %7.1f%%  %9.1f%%\n"
	fmt.Fprintf(out, "%s\n\n%-25s  %8s  %10s\n", visible(held), "", "Current", "Fine-tuned")
	fmt.Fprintf(out, row, "Repaired", current.Repaired, tuned.Repaired)
	fmt.Fprintf(out, row, "Same as the student's fix", current.Same, tuned.Same)
}
