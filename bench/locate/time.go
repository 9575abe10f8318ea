package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cmend/internal/ast"
	"cmend/internal/mutate"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

const (
	peerMutants = 20
	// patience is when a mutant's run is stopped. That run is not charged to gcc, nor are its other tests run.
	patience = 200 * time.Millisecond
)

type request struct {
	ID      string     `json:"id"`
	Code    string     `json:"code"`
	Tests   []run.Test `json:"tests"`
	Compare string     `json:"compare"`
}

type scored struct {
	request
	Answer  struct{ Patch string }
	Verdict struct{ Patched bool }
}

func readDetails(path string) (cases []scored, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for rows := json.NewDecoder(file); rows.More() && err == nil; {
		cases = append(cases, scored{})
		err = rows.Decode(&cases[len(cases)-1])
	}
	return cases, err
}

// compareTimes gives each program to a running cmend and then to gcc, so that both meet the same load.
func (c command) compareTimes(cases []scored, scratch string) (err error) {
	batch := exec.Command(c.Cmend, "locate", "--batch")
	batch.Stderr, batch.Env = os.Stderr, append(os.Environ(), "GOMAXPROCS=1")
	in, errIn := batch.StdinPipe()
	out, errOut := batch.StdoutPipe()
	if err := errors.Join(errIn, errOut, batch.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), batch.Wait()) }()
	requests, answers := json.NewEncoder(in), json.NewDecoder(out)
	ask := func(r request) (time.Duration, error) {
		start := time.Now()
		err := errors.Join(requests.Encode(r), answers.Decode(&struct{}{}))
		return time.Since(start), err
	}
	if _, err := ask(cases[len(cases)-1].request); err != nil { // clang starts
		return err
	}
	var ours, theirs []time.Duration
	count := min(max(c.Timed, 1), len(cases))
	for i := range count {
		r := cases[i*len(cases)/count].request
		took, err := ask(r)
		if err != nil {
			return err
		}
		ours, theirs = append(ours, took), append(theirs, withGCC(r, scratch))
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	fmt.Printf("Time on one core, over %d programs: cmend %d ms at the median and %d at p90; gcc with %d mutants %d and %d. The medians' ratio is %.2f.\n",
		count, ours[count/2].Milliseconds(), ours[count*9/10].Milliseconds(), peerMutants,
		theirs[count/2].Milliseconds(), theirs[count*9/10].Milliseconds(), float64(ours[count/2])/float64(theirs[count/2]))
	return nil
}

// withGCC builds mutants one by one, without optimizing, and runs each on every test.
func withGCC(r request, scratch string) (took time.Duration) {
	mutants := mutate.Generate(ast.Parse(syntax.Check(r.Code, source.Dialect{})), nil, func(int) float64 { return 1 }, 10*peerMutants)
	program := filepath.Join(scratch, "mutant")
	for i := range peerMutants {
		code := r.Code
		if len(mutants) > 0 {
			code = source.Apply(code, mutants[i*len(mutants)/peerMutants].Edits)
		}
		gcc := exec.Command("gcc", "-std=gnu11", "-w", "-pipe", "-xc", "-", "-lm", "-o", program)
		gcc.Stdin = strings.NewReader(code)
		start := time.Now()
		err := gcc.Run()
		if took += time.Since(start); err == nil {
			took += runTests(program, r.Tests)
		}
	}
	return took
}

func runTests(program string, tests []run.Test) (took time.Duration) {
	for _, test := range tests {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		mutant := exec.CommandContext(ctx, program)
		mutant.Dir, mutant.Stdin = filepath.Dir(program), strings.NewReader(test.Stdin)
		start := time.Now()
		_ = mutant.Run() // a mutant may well crash
		elapsed := time.Since(start)
		if cancel(); elapsed >= patience {
			break
		}
		took += elapsed
	}
	return took
}
