package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// clangProgress returns what shows the progress of clang's first start, from 0 to 1, on standard error.
func clangProgress() func(done float64) {
	const percent = 100
	start := sync.OnceValue(func() *progressbar.ProgressBar {
		fmt.Fprintln(os.Stderr, "cmend: setting up clang; this happens only once, and can take a minute")
		return progressbar.NewOptions(percent,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionClearOnFinish(),
		)
	})
	return func(done float64) {
		_ = start().Set(int(done * percent)) // a bar that cannot be drawn is no reason to stop
	}
}
