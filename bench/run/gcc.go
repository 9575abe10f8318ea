package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"cmend/internal/run"
	"cmend/training/faults"
)

// native is the path of a program that gcc has built, alone in a folder. It runs with no sandbox.
type native string

func buildNatively(ctx context.Context, code string) (native, error) {
	folder, err := os.MkdirTemp("", "cmend-bench")
	if err != nil {
		return "", err
	}
	binary := native(filepath.Join(folder, "main"))
	gcc := exec.CommandContext(ctx, "gcc", "-std=gnu11", "-w", "-x", "c", "-", "-lm", "-o", string(binary))
	gcc.Stdin = strings.NewReader(code)
	if output, err := gcc.CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("gcc: %w: %s", err, output), binary.remove())
	}
	return binary, nil
}

func (n native) remove() error {
	return os.RemoveAll(filepath.Dir(string(n)))
}

// run also says whether the program ended by itself within a second, with any exit code.
func (n native) run(ctx context.Context, stdin string) (stdout string, ended bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	program := exec.CommandContext(ctx, string(n))
	program.Dir, program.Stdin, program.Env = filepath.Dir(string(n)), strings.NewReader(stdin), []string{}
	pipe, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return "", false, err
	}
	output, err := io.ReadAll(io.LimitReader(pipe, run.DefaultOutput))
	pipe.Close()
	_ = program.Wait() // its state says all
	return string(output), program.ProcessState.Exited(), err
}

// gccVerdicts builds the faulty program with gcc and runs its tests.
func (t *tally) gccVerdicts(ctx context.Context, f faults.Fault) ([]bool, error) {
	start := time.Now()
	binary, err := buildNatively(ctx, f.Code)
	if err != nil {
		return nil, err
	}
	t.gccBuild = append(t.gccBuild, time.Since(start))
	passed := make([]bool, len(f.Tests))
	for i, test := range f.Tests {
		start = time.Now()
		stdout, ended, err := binary.run(ctx, test.Stdin)
		if err != nil {
			return nil, errors.Join(err, binary.remove())
		}
		passed[i] = ended && f.Compare.FirstDifference(stdout, test.Stdout) == nil
		t.gccTest = append(t.gccTest, time.Since(start))
	}
	return passed, binary.remove()
}
