package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"cmend/internal/engine"
	"cmend/internal/explain"
)

type result struct {
	shares   map[string]float64 // in percent, by the scorer's names
	medianMS float64
}

// score runs the scorer. The median comes from its details, as it rounds its own to a whole millisecond.
func score(folder, set string, command []string) (r result, err error) {
	scratch, err := os.MkdirTemp("", "cmend-bench")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	path := filepath.Join(scratch, "details.jsonl")
	scorer := exec.Command("python3", append([]string{"-B", filepath.Join(folder, "score/repair.py"), filepath.Join(folder, set), "--details", path, "--"}, command...)...)
	scorer.Stderr = os.Stderr
	summary, err := scorer.Output()
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(summary, &r.shares); err != nil {
		return r, err
	}
	details, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	var times []float64
	var fixes, vague float64
	for line := range bytes.Lines(details) {
		var row struct {
			Answer struct {
				MS    float64
				Fixes []engine.Finding
			}
		}
		if err := json.Unmarshal(line, &row); err != nil {
			return r, err
		}
		times = append(times, row.Answer.MS)
		for _, fix := range row.Answer.Fixes {
			if fixes++; explain.CatchAll(fix.Kind) {
				vague++
			}
		}
	}
	if fixes > 0 {
		r.shares["catch-all"] = 100 * vague / fixes
	}
	r.medianMS = median(times)
	return r, nil
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
