// Command deepfix repeats the paper's evaluation. It prints the tables of docs/deepfix.md, and writes them to OUT
// with the table of tasks and the plot of encoder states.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"cmend/internal/cc"
	"cmend/internal/deepfix"
	"cmend/internal/device"
	"cmend/internal/model/sequence"
	"cmend/training/corpus"
	mutations "cmend/training/deepfix"
)

type options struct {
	Data    string   `arg:"" type:"existingdir" help:"The folder with deepfix/ and clean/."`
	Out     string   `arg:"" help:"The folder for the results."`
	Weights string   `type:"existingdir" default:"internal/model/weights" help:"The folder with the two networks."`
	CC      string   `name:"cc" default:"gcc" help:"The oracle."`
	Broken  []string `default:"deepfix/test,deepfix/seeded" help:"The sets to repair."`
	Correct string   `default:"clean/test" help:"The set to mutate."`
}

func main() {
	var o options
	parsed := kong.Parse(&o)
	parsed.FatalIfErrorf(o.run(context.Background()))
}

func (o *options) run(ctx context.Context) error {
	typos, err := o.load(mutations.Typos)
	if err != nil {
		return err
	}
	names, err := o.load(mutations.Names)
	if err != nil {
		return err
	}
	compiler, err := cc.New(o.CC)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.Out, 0o755); err != nil {
		return err
	}
	var text strings.Builder
	report := io.MultiWriter(os.Stdout, &text)
	correct, err := o.read(o.Correct)
	if err != nil {
		return err
	}
	data := mutations.NewData(correct)
	if err := accuracy(report, data, typos, names); err != nil {
		return err
	}
	if err := plotStates(filepath.Join(o.Out, "states.png"), data, typos); err != nil {
		return err
	}
	for _, set := range o.Broken {
		programs, err := o.read(set)
		if err != nil {
			return err
		}
		outcomes, err := repairAll(ctx, deepfix.System{Typos: typos, Names: names}, compiler, programs)
		if err != nil {
			return err
		}
		fmt.Fprintf(report, "\n## %s, judged by %s\n", set, o.CC)
		byRound(report, outcomes)
		byKind(report, outcomes)
		byTask(report, outcomes)
	}
	return os.WriteFile(filepath.Join(o.Out, "report.md"), []byte(text.String()), 0o644)
}

func (o *options) load(network mutations.Network) (sequence.Decoder, error) {
	data, err := os.ReadFile(filepath.Join(o.Weights, "deepfix-"+string(network)+".safetensors"))
	if err != nil {
		return nil, err
	}
	m, err := deepfix.Load(data)
	if err != nil {
		return nil, err
	}
	return m.On(device.CPU{}), nil
}

func (o *options) read(set string) ([]corpus.Program, error) {
	return corpus.Read(filepath.Join(o.Data, set+".jsonl.gz"))
}

func header(w io.Writer, columns ...string) {
	fmt.Fprintf(w, "\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat(" --- |", len(columns)))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
