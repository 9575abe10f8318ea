package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/fatih/color"

	"cmend/internal/engine"
)

// printer writes what became of each file to standard output.
type printer interface {
	print(result outcome) error
	// finish comes after the last file.
	finish() error
}

func newPrinter(format string) printer {
	switch format {
	case "json":
		return jsonPrinter{}
	case "gcc":
		return gccPrinter{}
	case "sarif":
		return newSARIFPrinter()
	}
	return &textPrinter{}
}

// streaming is a printer that has nothing left to say at the end.
type streaming struct{}

func (streaming) finish() error { return nil }

type textPrinter struct {
	streaming
	gap string
}

func (p *textPrinter) print(result outcome) error {
	if !result.answered() {
		return nil
	}
	_, err := io.WriteString(color.Output, p.gap+report(result))
	p.gap = "\n"
	return err
}

type jsonPrinter struct{ streaming }

func (jsonPrinter) print(result outcome) error {
	if !result.answered() {
		// A line all the same, so that the nth line answers the nth file.
		return writeJSON(os.Stdout, map[string]string{"error": result.trouble.Error()})
	}
	if len(result.leftOut) > 0 {
		fmt.Fprintf(os.Stderr, "cmend: %s: %s\n", visible(result.name), leftOutSentence(result.leftOut))
	}
	return writeJSON(os.Stdout, result.answer)
}

// writeJSON writes value as one line. It escapes all that a terminal would obey, where JSON asks only for some of it.
func writeJSON(out io.Writer, value any) error {
	var plain, escaped bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range plain.String() {
		if r == '\n' || unicode.IsPrint(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	_, err := escaped.WriteTo(out)
	return err
}

// gccPrinter writes the lines that editors turn into a list of problems.
type gccPrinter struct{ streaming }

func (gccPrinter) print(result outcome) error {
	var out strings.Builder
	for _, entry := range entries(result) {
		place := fmt.Sprintf("%s:%d:%d:", visible(result.name), entry.Start.Line, result.column(entry.Start))
		fmt.Fprintf(&out, "%s %s: %s [%s]\n", place, entry.level, visible(entry.Message), entry.Kind)
		if next := entry.next(); next != "" {
			fmt.Fprintf(&out, "%s note: %s\n", place, visible(next))
		}
	}
	_, err := io.WriteString(os.Stdout, out.String())
	return err
}

// entry is a finding as tools see it: what has a fix is still an error.
type entry struct {
	engine.Finding
	level string
}

// entries lists a file's findings by line.
func entries(result outcome) (all []entry) {
	for _, finding := range slices.Concat(result.answer.Fixes, result.answer.Errors) {
		all = append(all, entry{finding, "error"})
	}
	for _, finding := range result.answer.Warnings {
		all = append(all, entry{finding, "warning"})
	}
	slices.SortStableFunc(all, func(a, b entry) int { return a.Start.Line - b.Start.Line })
	return all
}

// next is what to do about an entry, as a question if cmend is not sure.
func (e entry) next() string { return either(e.Question != "", e.Question, e.Change) }

// column does not count a byte order mark, as editors do not.
func (o outcome) column(place engine.Place) int {
	if place.Line == 1 && place.Column > 1 && o.file.Unmarked() != o.file.Text {
		return place.Column - 1
	}
	return place.Column
}
