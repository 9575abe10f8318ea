// Command ablation repeats the paper's evaluation of ablated traces against Ochiai and Tarantula.
// It prints the tables of docs/ablation.md, and writes them to OUT with a plot and each fault's figures.
// The scores of ablation are kept in OUT too, so an interrupted run goes on where it stopped.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"cmend/internal/kernel"
	"cmend/training/ablation"
)

type options struct {
	Data   string `arg:"" type:"existingdir" help:"The folder with defects4j/ and faults/."`
	Out    string `arg:"" help:"The folder for the results. Empty it after a change to the method."`
	Models int    `default:"${models}" help:"How many models to average."`
	Seed   uint64 `help:"The seed of the models."`
	Only   string `enum:"defects4j,tuning,faults," default:"" help:"Run only defects4j, only its bugs for tuning, or only faults."`
	Split  string `enum:"test,train" default:"test" help:"Which part of faults/ to run."`
}

func main() {
	var o options
	parsed := kong.Parse(&o, kong.Vars{"models": fmt.Sprint(ablation.DefaultModels)})
	parsed.FatalIfErrorf(o.run(context.Background()))
}

func (o options) run(ctx context.Context) error {
	if o.Models < 1 {
		return fmt.Errorf("--models is %d, and must be at least 1", o.Models)
	}
	scorer := scorer{
		ranker: ablation.Ranker{Models: o.Models, Seed: o.Seed},
		folder: filepath.Join(o.Out, fmt.Sprintf("scores-v1-%d-models-seed-%d", o.Models, o.Seed)),
	}
	if err := os.MkdirAll(scorer.folder, 0o755); err != nil {
		return err
	}
	var text strings.Builder
	report := io.MultiWriter(os.Stdout, &text)
	fmt.Fprintf(report, "Ablation averages %d models from seed %d, on the %s path.\n", o.Models, o.Seed, kernel.Name())
	if o.Only != "faults" {
		if err := o.defects4J(ctx, scorer, report); err != nil {
			return err
		}
	}
	if o.Only == "" || o.Only == "faults" {
		if err := o.students(ctx, scorer, report); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(o.Out, "report.md"), []byte(text.String()), 0o644)
}
