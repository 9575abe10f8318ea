// Command rank fits the weights of the default ranking, and prints how well they carry over to other tasks.
//
//	rank DATA/data/faults/train.jsonl.gz --out internal/locate/weights.json
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"cmend/internal/run"
)

type command struct {
	Faults   string `arg:"" type:"existingfile" help:"Programs with their tests and faulty lines, as gzipped JSON Lines."`
	Out      string `help:"Write the weights to this file."`
	Cache    string `help:"Keep what the runs showed in this folder, and run only what it lacks. Delete it when the mutants change."`
	Evidence bool   `help:"Also show what each kind of evidence adds."`
}

func main() {
	var c command
	cli := kong.Parse(&c)
	cli.FatalIfErrorf(c.run(context.Background()))
}

func (c command) run(ctx context.Context) error {
	faults, err := load(ctx, c.Faults, c.Cache)
	if err != nil {
		return err
	}
	programs := describe(faults)
	result, err := crossValidate(programs, from(sources...))
	if err != nil {
		return err
	}
	fmt.Printf("%d programs, cross-validated by task. Top 1 / 3 / 5: %v\n", len(programs), result)
	if c.Evidence {
		if err := contributions(ctx, programs); err != nil {
			return err
		}
	}
	if c.Out == "" {
		return nil
	}
	model, err := fit(programs, from(sources...))
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(model, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(c.Out, append(text, '\n'), 0o644)
}

// describe leaves without lines a program that cannot be built or fails no test, which then counts as a miss.
func describe(faults []fault) (programs []program) {
	for _, f := range faults {
		p := program{fault: f}
		if f.Evidence != nil && slices.ContainsFunc(f.Evidence.Results, func(r run.Result) bool { return !r.Passed }) {
			p.lines, p.features = f.Evidence.Features()
		}
		programs = append(programs, p)
	}
	return programs
}
