// Command calibrate fits how whole repairs are ranked, and when one is sure, on pairs that the model has not
// been trained on. It prints internal/repair/calibration.json or, with a rewriter, calibration-second.json.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"cmend/internal/device"
	"cmend/internal/model"
	"cmend/internal/natural"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/rewrite"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
)

func main() {
	var o options
	parsed := kong.Parse(&o)
	parsed.FatalIfErrorf(o.run())
}

type options struct {
	Model    kong.FileContentFlag `arg:"" help:"The edit model."`
	Pairs    []string             `arg:"" help:"Programs with their fixes."`
	Rewriter kong.FileContentFlag `help:"The line rewriter that proposes beside it."`
}

// searcher is the search that is to be calibrated.
type searcher struct {
	first, second repair.Proposer
	budget        repair.Budget
}

func (o options) searcher() (searcher, error) {
	m, err := model.Load(o.Model)
	if err != nil || o.Rewriter == nil {
		return searcher{propose.Network{Model: m}, nil, repair.Quick}, err
	}
	rewriter, err := rewrite.Load(o.Rewriter)
	if err != nil {
		return searcher{}, err
	}
	revise := rewrite.Rewriter{Config: rewriter.Config, Decoder: rewriter.On(device.CPU{})}.Revise
	return searcher{propose.Network{Model: m}, propose.Network{Model: m, Revise: revise}, repair.Full}, nil
}

// pair is the repairs that the search found for a program, and the meaning of the student's own.
type pair struct {
	options []repair.Option
	meant   uint64
}

func (o options) run() error {
	s, err := o.searcher()
	if err != nil {
		return err
	}
	var pairs []pair
	for _, path := range o.Pairs {
		found, err := s.search(path)
		if err != nil {
			return err
		}
		pairs = append(pairs, found...)
	}
	if len(pairs) < folds {
		return errors.New("there are too few programs with a fix")
	}
	fmt.Fprintln(os.Stderr, crossValidate(pairs))
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	return out.Encode(fit(pairs))
}

func (s searcher) search(path string) (pairs []pair, err error) {
	programs, err := corpus.Read(path)
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		if program.Fixed == "" {
			continue
		}
		options, err := repair.Options(context.Background(), syntax.Check(program.Code, source.Dialect{}), s.first, s.second, s.budget)
		if err != nil {
			return nil, err
		}
		if len(options) > 0 {
			pairs = append(pairs, pair{options, natural.Meaning(outline.New(syntax.Check(program.Fixed, source.Dialect{})))})
		}
	}
	return pairs, nil
}
