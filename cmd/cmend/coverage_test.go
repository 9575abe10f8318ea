package main

import (
	"fmt"
	"strings"
	"testing"

	"cmend/internal/spectrum"
)

func expectCoverageReport(t *testing.T, m *spectrum.Matrix, want string) {
	t.Helper()
	ranking, err := spectrum.Ochiai{}.Rank(t.Context(), m)
	if got := coverageReport(m, ranking, "ochiai"); err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %v and\n%s\nwant it to end with\n%s", err, got, want)
	}
}

func TestCoverageReportCountsTheTiesThatItHides(t *testing.T) {
	m := &spectrum.Matrix{Tests: []spectrum.Test{{}, {Pass: true, Covered: []int{12, 13}}}}
	for i := range 14 {
		m.Lines = append(m.Lines, spectrum.Line{Name: fmt.Sprint("a.c:", i)})
		m.Tests[0].Covered = append(m.Tests[0].Covered, i)
	}
	expectCoverageReport(t, m, "   1  1.000000        1        0  a.c:9\n\n"+
		"Failing tests ran 4 more, of which 2 tie with the last one shown. --json lists them all.\n")
}

func TestCoverageReportKeepsNamesAsText(t *testing.T) {
	m := &spectrum.Matrix{Lines: []spectrum.Line{{Name: "\x1b[2Ja.c:1"}}, Tests: []spectrum.Test{{Covered: []int{0}}}}
	expectCoverageReport(t, m, "  <U+001B>[2Ja.c:1\n")
	m.Tests[0].Covered = nil
	expectCoverageReport(t, m, "No failing test ran any of these lines, so coverage cannot point at one.\n")
}
