// Command checker measures how often the quick checker and gcc disagree.
//
//	go run ./bench/checker DATA
//
// DATA holds correct/courses.jsonl.gz, correct/poj104.jsonl.gz and deepfix/dev.jsonl.gz. The ids of the
// programs that they disagree on go to standard error.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/training/corpus"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: checker DATA")
		os.Exit(2)
	}
	err := measure(os.Args[1], false, "correct/courses", "correct/poj104")
	if err == nil {
		err = measure(os.Args[1], true, "deepfix/dev")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "checker:", err)
		os.Exit(1)
	}
}

// measure prints the share of the sets' programs on which the checker gives a verdict and gcc the other.
// gcc runs only where the checker gives that verdict.
func measure(folder string, accepts bool, sets ...string) error {
	total, given, wrong := 0, 0, 0
	for _, set := range sets {
		programs, err := corpus.Read(filepath.Join(folder, set+".jsonl.gz"))
		if err != nil {
			return err
		}
		total += len(programs)
		for _, p := range programs {
			if syntax.Links(p.Code, source.Dialect{}) != accepts {
				continue
			}
			given++
			if builds, err := gccBuilds(p.Code); err != nil {
				return err
			} else if builds != accepts {
				wrong++
				fmt.Fprintln(os.Stderr, set, p.ID)
			}
		}
	}
	verb := map[bool]string{true: "accepts", false: "rejects"}
	fmt.Printf("%s: the checker %s %d of %d programs; gcc %s %d of those (%.3f%% of all)\n",
		strings.Join(sets, ", "), verb[accepts], given, total, verb[!accepts], wrong, 100*float64(wrong)/float64(max(total, 1)))
	return nil
}

func gccBuilds(code string) (bool, error) {
	gcc := exec.Command("gcc", "-std=c99", "-pedantic", "-w", "-pipe", "-xc", "-", "-lm", "-o", os.DevNull)
	gcc.Stdin = strings.NewReader(code)
	err := gcc.Run()
	if refused := new(exec.ExitError); err != nil && !errors.As(err, &refused) {
		return false, fmt.Errorf("running gcc: %w", err)
	}
	return err == nil, nil
}
