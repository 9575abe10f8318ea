package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"

	"cmend/internal/coverage"
	"cmend/internal/spectrum"
	"cmend/training/ablation"
)

// rankerNamed returns the method that --method names. One that trains draws its bar on progress, if that is a
// terminal. progress may be nil.
func rankerNamed(name string, progress io.Writer) (spectrum.Ranker, error) {
	switch name {
	case "ablation":
		return ablation.Ranker{Progress: progress}, nil
	case "ochiai":
		return spectrum.Ochiai{}, nil
	case "tarantula":
		return spectrum.Tarantula{}, nil
	}
	return nil, fmt.Errorf("there is no method %q that ranks by coverage; use ablation, ochiai or tarantula", name)
}

// coverageAnswer is what locate --coverage --json prints. It has every line, most suspicious first.
type coverageAnswer struct {
	Lines  []string  `json:"lines"`
	Scores []float64 `json:"scores"`
	Method string    `json:"method"`
	Caveat string    `json:"caveat,omitempty"`
}

// locateCoverage ranks the lines of a coverage file or folder, and prints them. Without a method it uses ochiai.
func locateCoverage(ctx context.Context, path, method string, asJSON bool) error {
	if method == "" {
		method = "ochiai"
	}
	ranker, err := rankerNamed(method, os.Stderr)
	if err != nil {
		return err
	}
	matrix, err := coverage.Read(path)
	if err != nil {
		return err
	}
	ranking, err := ranker.Rank(ctx, matrix)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !asJSON {
		_, err := io.WriteString(color.Output, coverageReport(matrix, ranking, method))
		return err
	}
	answer := coverageAnswer{Method: method, Caveat: ranking.Caveat}
	for _, line := range ranking.Order() {
		answer.Lines, answer.Scores = append(answer.Lines, matrix.Lines[line].Name), append(answer.Scores, ranking.Scores[line])
	}
	return writeJSON(os.Stdout, answer)
}

// coverageReport shows the first of the lines that a failing test ran.
func coverageReport(matrix *spectrum.Matrix, ranking spectrum.Ranking, method string) string {
	const shown = 10
	var out strings.Builder
	passed, failed := matrix.Verdicts()
	fmt.Fprintf(&out, "Lines: %d. Failing tests: %d. Passing tests: %d. Method: %s.\n", len(matrix.Lines), failed, passed, method)
	if ranking.Caveat != "" {
		fmt.Fprintln(&out, ranking.Caveat)
	}
	counts := matrix.Counts()
	suspects := slices.DeleteFunc(ranking.Order(), func(line int) bool { return counts[line].Failed == 0 })
	if len(suspects) == 0 {
		if failed > 0 {
			fmt.Fprintln(&out, "No failing test ran any of these lines, so coverage cannot point at one.")
		}
		return out.String()
	}

	fmt.Fprintf(&out, "\n%s\n", bold.Sprint("Rank     Score  Failing  Passing  Line"))
	rank, tied := 0, 0
	for i, line := range suspects {
		if i == 0 || ranking.Scores[line] != ranking.Scores[suspects[i-1]] {
			if i >= shown {
				break
			}
			rank = i + 1
		}
		if i >= shown {
			tied++
			continue
		}
		fmt.Fprintf(&out, "%4d  %.6f  %7d  %7d  %s\n",
			rank, ranking.Scores[line], counts[line].Failed, counts[line].Passed, visible(matrix.Lines[line].Name))
	}
	if rest := len(suspects) - shown; rest > 0 {
		fmt.Fprintf(&out, "\nFailing tests ran %d more, of which %d tie with the last one shown. --json lists them all.\n", rest, tied)
	}
	return out.String()
}
