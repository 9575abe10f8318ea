package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"cmend/internal/run"
)

// gccVerdicts builds the faulty program with gcc and runs its tests, with no sandbox.
func (t *tally) gccVerdicts(ctx context.Context, f fault) ([]bool, error) {
	folder, err := os.MkdirTemp("", "cmend-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	binary, start := filepath.Join(folder, "main"), time.Now()
	gcc := exec.CommandContext(ctx, "gcc", "-std=gnu11", "-w", "-x", "c", "-", "-lm", "-o", binary)
	gcc.Stdin = strings.NewReader(f.Code)
	if output, err := gcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gcc: %w: %s", err, output)
	}
	t.gccBuild = append(t.gccBuild, time.Since(start))
	passed := make([]bool, len(f.Tests))
	for i, test := range f.Tests {
		start = time.Now()
		if passed[i], err = passesNatively(ctx, binary, test, f.Compare); err != nil {
			return nil, err
		}
		t.gccTest = append(t.gccTest, time.Since(start))
	}
	return passed, nil
}

func passesNatively(ctx context.Context, binary string, test run.Test, compare run.Compare) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	program := exec.CommandContext(ctx, binary)
	program.Dir, program.Stdin = filepath.Dir(binary), strings.NewReader(test.Stdin)
	pipe, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return false, err
	}
	output, err := io.ReadAll(io.LimitReader(pipe, run.DefaultOutput))
	pipe.Close()
	_ = program.Wait() // only a signal counts, not the exit code
	return program.ProcessState.Exited() && compare.FirstDifference(string(output), test.Stdout) == nil, err
}
