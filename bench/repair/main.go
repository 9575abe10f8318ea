// Command repair prints cmend's scores and times beside those of clang's fix-its, in one run.
// It needs python3, gcc and clang, and the folder with data/, samples/ and score/.
//
//	repair CMEND FOLDER
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

type system struct {
	name    string
	command []string
}

const peer = "clang's fix-its"

var measures = []string{"repaired", "same", "same_top5", "sure", "same_when_sure", "untouched"}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: repair CMEND FOLDER")
	}
	cmend, folder := args[0], args[1]
	for _, tool := range []string{"python3", "gcc", "clang"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the benchmark needs %s; install it and run this again", tool)
		}
	}
	batch := []string{cmend, "fix", "--batch"}
	systems := []system{
		{peer, []string{"python3", filepath.Join(folder, "score/clang_fixit.py"), "clang"}},
		{"full", batch},
		{"full, no rewriter", append(slices.Clip(batch), "--model", "edit-alone")},
		{"quick", append(slices.Clip(batch), "--quick")},
		{"quick, no network", append(slices.Clip(batch), "--quick", "--model", "frequency")},
	}
	for _, set := range []string{"data/pairs/test.jsonl.gz", "data/deepfix/test.jsonl.gz", "data/clean/test.jsonl.gz", "samples/repair"} {
		if err := compare(folder, set, systems); err != nil {
			return err
		}
	}
	return compareProcesses(cmend, filepath.Join(folder, "samples/repair"))
}

// compare prints one table: each system on one set.
func compare(folder, set string, systems []system) error {
	fmt.Println(set)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := "\t"
	for _, name := range measures {
		row += name + "\t"
	}
	rows := row + "catch-all\tmedian ms\tpeer's / this\t\n"
	var peerTime float64
	for _, s := range systems {
		result, err := score(folder, set, s.command)
		if err != nil {
			return fmt.Errorf("%s on %s: %w", s.name, set, err)
		}
		if s.name == peer {
			peerTime = result.medianMS
		}
		row = s.name + "\t"
		for _, name := range measures {
			row += cell(result.shares, name)
		}
		rows += row + cell(result.shares, "catch-all") + fmt.Sprintf("%.2f\t%.2f\t\n", result.medianMS, peerTime/result.medianMS)
	}
	if _, err := fmt.Fprintln(table, rows); err != nil {
		return err
	}
	return table.Flush()
}

func cell(shares map[string]float64, name string) string {
	if share, ok := shares[name]; ok {
		return fmt.Sprintf("%.1f\t", share)
	}
	return "\t"
}
