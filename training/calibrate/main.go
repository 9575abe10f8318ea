// Command calibrate fits how whole repairs are ranked, and when one is sure, on pairs that the model has not
// been trained on. It prints internal/repair/calibration.json.
//
//	calibrate MODEL PAIRS...
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"cmend/internal/model"
	"cmend/internal/natural"
	"cmend/internal/outline"
	"cmend/internal/propose"
	"cmend/internal/repair"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(2)
	}
}

// pair is the repairs that the search found for a program, and the meaning of the student's own.
type pair struct {
	options []repair.Option
	meant   uint64
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: calibrate MODEL PAIRS [PAIRS ...]")
	}
	weights, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	m, err := model.Load(weights)
	if err != nil {
		return err
	}
	var pairs []pair
	for _, path := range args[1:] {
		found, err := search(path, propose.Network{Model: m})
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

func search(path string, proposer repair.Proposer) (pairs []pair, err error) {
	programs, err := corpus.Read(path)
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		if program.Fixed == "" {
			continue
		}
		options, err := repair.Options(context.Background(), syntax.Check(program.Code, source.Dialect{}), proposer, repair.Quick)
		if err != nil {
			return nil, err
		}
		if len(options) > 0 {
			pairs = append(pairs, pair{options, natural.Meaning(outline.New(syntax.Check(program.Fixed, source.Dialect{})))})
		}
	}
	return pairs, nil
}
