package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const rounds = 20

// compareProcesses times a whole `cmend fix --quick` against one `gcc -fsyntax-only`, in turns, on each broken sample.
func compareProcesses(cmend, samples string) error {
	fixes, err := filepath.Glob(filepath.Join(samples, "*.fixed.c"))
	if err != nil || len(fixes) == 0 {
		return fmt.Errorf("there are no samples in %s", samples)
	}
	var times [2][]float64
	for range rounds {
		for _, fix := range fixes {
			path := strings.TrimSuffix(fix, ".fixed.c") + ".c"
			for i, command := range []*exec.Cmd{exec.Command(cmend, "fix", "--quick", path), exec.Command("gcc", "-fsyntax-only", path)} {
				start := time.Now()
				if err := command.Run(); err != nil && command.ProcessState.ExitCode() != 1 { // 1 is for a program with mistakes
					return errors.Join(fmt.Errorf("%s failed", command), err)
				}
				times[i] = append(times[i], time.Since(start).Seconds()*1000)
			}
		}
	}
	ours, theirs := median(times[0]), median(times[1])
	fmt.Printf("A whole process: cmend fix --quick %.1f ms, gcc -fsyntax-only %.1f ms: %.2f times its time\n", ours, theirs, ours/theirs)
	return nil
}
