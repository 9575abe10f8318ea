package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"cmend/internal/explain"
	"cmend/internal/spelling"
)

type explainCommand struct {
	Code string `arg:"" optional:"" predictor:"code" help:"A kind of mistake, such as missing-semicolon. Without one, all are listed."`
}

func (c *explainCommand) Run() error {
	if c.Code == "" {
		return listCodes(color.Output)
	}
	code := strings.Trim(c.Code, "[]") // as a report shows it
	lesson, ok := explain.Lookup(code)
	if !ok {
		nearest := slices.MinFunc(explain.Codes(), func(a, b string) int { return spelling.Distance(code, a) - spelling.Distance(code, b) })
		return fmt.Errorf("no mistake is called %q; the nearest is %s, and `cmend explain` lists them all", code, nearest)
	}
	var out strings.Builder
	fmt.Fprintln(&out, bold.Sprint(code+":"), sentence(lesson.Message))
	fmt.Fprintf(&out, "\n%s\n", sentence(strings.TrimSpace(lesson.Why+" "+lesson.Advice)))
	if lesson.Before != "" {
		fmt.Fprintf(&out, "\n%s\n%s\n%s\n%s", bad.Sprint("Before:"), indented(lesson.Before), good.Sprint("After:"), indented(lesson.After))
	}
	_, err := io.WriteString(color.Output, out.String())
	return err
}

func listCodes(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, code := range explain.Codes() {
		lesson, _ := explain.Lookup(code)
		fmt.Fprintf(table, "%s\t%s\n", code, sentence(lesson.Message))
	}
	return table.Flush()
}

func indented(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		out.WriteString("    " + line)
	}
	return out.String()
}
