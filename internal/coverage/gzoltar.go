package coverage

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"cmend/internal/spectrum"
)

// Before version 1.7, GZoltar wrote these two files without extensions, and the spectra without a header.
func isMatrix(name string) bool  { return name == "matrix.txt" || name == "matrix" }
func isSpectra(name string) bool { return name == "spectra.csv" || name == "spectra" }

func readGZoltar(f folder) (*spectrum.Matrix, error) {
	spectra, err := f.one(isSpectra, "this folder has no spectra.csv, which names the columns of matrix.txt; copy it from GZoltar's report")
	if err != nil {
		return nil, err
	}
	matrix, err := f.one(isMatrix, "this folder has no matrix.txt, which says what each test ran; copy it from GZoltar's report")
	if err != nil {
		return nil, err
	}

	var b builder
	err = eachRow(spectra, func(row string, _ int) error {
		// GZoltar does not quote the commas in a method's name, so the whole row is the name.
		name := unquote(strings.TrimRight(row, separators))
		if name == "" || len(b.Lines) == 0 && strings.EqualFold(name, "name") {
			return nil
		}
		return b.addLine(name)
	})
	if err != nil {
		return nil, err
	}
	if len(b.Lines) == 0 {
		return nil, inFile(spectra, errors.New("this names no lines; check which classes GZoltar was told to include"))
	}

	err = eachRow(matrix, func(row string, number int) error {
		test, columns, err := parseMatrixRow(row)
		if err != nil {
			return err
		}
		if columns != len(b.Lines) {
			return fmt.Errorf("this row has %d columns before its verdict, but %s names %d lines; take both files from one run of GZoltar",
				columns, filepath.Base(spectra), len(b.Lines))
		}
		test.Name = "row " + strconv.Itoa(number)
		return b.addTest(test)
	})
	if err != nil {
		return nil, err
	}
	if len(b.Tests) == 0 {
		return nil, inFile(matrix, errors.New("this has no rows, so no test was run; run GZoltar again"))
	}
	return &b.Matrix, nil
}

// parseMatrixRow reads a row such as "1 0 1 +".
func parseMatrixRow(row string) (test spectrum.Test, columns int, err error) {
	ended := false
	for cell := range strings.FieldsSeq(row) {
		switch {
		case ended:
			return test, 0, fmt.Errorf("%.20q follows the verdict; each test needs a row of its own", cell)
		case cell == "+", cell == "-":
			test.Pass, ended = cell == "+", true
		case cell == "1":
			test.Covered = append(test.Covered, columns)
			columns++
		case cell == "0":
			columns++
		default:
			return test, 0, fmt.Errorf("column %d is %.20q; a row is 0s and 1s with spaces between, and then + or -", columns+1, cell)
		}
	}
	if !ended {
		return test, 0, errors.New("this row does not end with a verdict, + for pass or - for fail; the file may be cut short")
	}
	return test, columns, nil
}
