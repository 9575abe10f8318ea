package fit

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"cmend/internal/model"
)

// display shows a run's progress. Training goes on if it cannot be written.
type display struct {
	out   io.Writer
	steps int
	bar   *progressbar.ProgressBar // nil unless out is a terminal
}

func newDisplay(o Loop, parameters []*model.Parameter, done int) *display {
	d := &display{out: o.Progress, steps: o.Steps}
	if d.out == nil {
		d.out = io.Discard
	}
	size := 0
	for _, p := range parameters {
		size += len(p.Data)
	}
	fmt.Fprintf(d.out, "Training %d parameters for %d steps of %d examples, on %s.\n", size, o.Steps, o.Batch, o.Device.Name())
	if done > 0 {
		fmt.Fprintf(d.out, "Resuming after step %d.\n", done)
	}
	if file, ok := d.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && done < o.Steps {
		d.bar = progressbar.NewOptions(o.Steps-done,
			progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("Training"),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("steps"),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	return d
}

func (d *display) advance() {
	if d.bar != nil {
		_ = d.bar.Add(1)
	}
}

func (d *display) report(p point) {
	d.clear()
	line := fmt.Sprintf("step %*d/%d  %.0f examples/s  loss %.3f",
		len(fmt.Sprint(d.steps)), p.Step, d.steps, ratio(float64(p.Examples), p.Seconds), p.Loss)
	if p.Dev.measured() {
		line += fmt.Sprintf("  dev loss %.3f", p.Dev.Loss)
	}
	for _, s := range accuracies {
		if value, ok := s.value(p); ok {
			line += fmt.Sprintf("  %s right %.1f%%", s.label, 100*value)
		}
	}
	fmt.Fprintln(d.out, line)
}

// clear takes the bar off its line. The next advance draws it again.
func (d *display) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
	}
}
