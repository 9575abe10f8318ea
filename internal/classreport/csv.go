package classreport

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cmend/internal/engine"
)

// csvStart has a byte order mark, without which Excel does not read UTF-8.
const csvStart = "\ufefffile,assignment,student,status,checker,mistakes,mistake_kinds,warnings,warning_kinds,details,repair\r\n"

// maxCellBytes is within the 32,767 characters that a cell of Excel holds.
const maxCellBytes = 32_000

// CSV has one row for each file.
func (r Report) CSV() ([]byte, error) {
	var records [][]string
	for _, row := range r.Rows {
		mistakes, warnings := row.Mistakes(), row.Warnings()
		record := []string{
			legibleName(row.Path), legibleName(row.Assignment), legibleName(row.Student), row.Status().Code, row.Answer.Checker,
			strconv.Itoa(len(mistakes)), kinds(mistakes), strconv.Itoa(len(warnings)), kinds(warnings), details(row), plainDiff(row.Repair()),
		}
		if row.Problem != nil {
			record[5], record[7] = "", "" // not 0, which would count as a clean file
		}
		for i := range record {
			record[i] = cell(record[i])
		}
		records = append(records, record)
	}
	out := bytes.NewBufferString(csvStart)
	w := csv.NewWriter(out)
	w.UseCRLF = true
	err := w.WriteAll(records)
	return out.Bytes(), err
}

var (
	formula = regexp.MustCompile(`^([\t\r]|[\s\pZ]*[=+\-@＝＋－＠])`)
	// A spreadsheet that expects semicolons or tabs sees no quoted cells here, and starts a cell after each of these.
	laterFormula = regexp.MustCompile(`([;\t\r\n])("*[=+\-@])`)
)

// cell keeps text from becoming a formula.
func cell(text string) string {
	if formula.MatchString(text) {
		text = "'" + text
	}
	text = laterFormula.ReplaceAllString(strings.ReplaceAll(text, ";\t", "; \t"), "$1 $2")
	if len(text) > maxCellBytes {
		return strings.ToValidUTF8(text[:maxCellBytes], "") + "…"
	}
	return text
}

func kinds(findings []engine.Finding) string {
	var codes []string
	for _, finding := range findings {
		codes = append(codes, finding.Kind)
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

func details(row *Row) string {
	if row.Problem != nil {
		return legibleName(row.Problem.Error())
	}
	var lines []string
	add := func(label string, f engine.Finding) {
		lines = append(lines, legibleCode(strings.TrimSpace(fmt.Sprintf("Line %d, %s: %s %s", f.Start.Line, label, f.Message, f.Change))))
	}
	for _, mistake := range row.Mistakes() {
		add(standing(mistake), mistake)
	}
	for _, warning := range row.Warnings() {
		add("warning", warning)
	}
	return strings.Join(lines, "\n")
}

// standing says what became of a mistake.
func standing(mistake engine.Finding) string {
	switch {
	case len(mistake.Edits) == 0:
		return "not fixed"
	case mistake.Sure:
		return "fixed"
	}
	return "unsure fix"
}

// plainDiff starts no line with the - or + of the usual form, which a spreadsheet could take for a formula.
func plainDiff(lines []Line) string {
	var out []string
	for _, line := range lines {
		text := ""
		for _, piece := range line.Pieces {
			text += legibleCode(piece.Text)
		}
		switch line.Change {
		case "removed":
			out = append(out, fmt.Sprintf("old %d: %s", line.Number, text))
		case "added":
			out = append(out, "new: "+text)
		case "kept":
			out = append(out, fmt.Sprintf("line %d: %s", line.Number, text))
		default:
			out = append(out, "…"+text)
		}
	}
	return strings.Join(out, "\n")
}
