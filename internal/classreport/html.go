package classreport

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"

	"cmend/internal/engine"
)

//go:embed page.html page.css
var pageFiles embed.FS

// htmlStart is how page.html starts.
const htmlStart = "<!doctype html>\n<html lang=\"en\" data-cmend-report=\"1\">"

const (
	chartedKinds = 10 // the rest of a chart is folded away
	maxFindings  = 50 // listed for one file
)

// ranking is the mistakes or the warnings, as the page shows them.
type ranking struct {
	Name  string // in ids and classes
	Kinds []*Kind
	// Students is the class's, as in Group.
	Students int
}

// Charted is the head of the ranking, and Rest is what follows.
func (r ranking) Charted() []*Kind { return r.Kinds[:min(len(r.Kinds), chartedKinds)] }
func (r ranking) Rest() []*Kind    { return r.Kinds[len(r.Charted()):] }

// ranked is one kind in its ranking.
type ranked struct {
	*Kind
	In ranking
}

func (r ranking) Of(kind *Kind) ranked { return ranked{kind, r} }

// Verdict says how a file stands, and keeps the word "compile" for real compilers.
func (r *Row) Verdict() string {
	passing, failing := "compiles with "+r.Answer.Checker, "does not compile with "+r.Answer.Checker
	if r.Answer.Checker == "quick" {
		passing, failing = "passes cmend's quick check", "fails cmend's quick check"
	}
	switch r.Status() {
	case notChecked:
		return fmt.Sprintf("Not checked: %v.", r.Problem)
	case passes:
		return "As handed in, it " + passing + "."
	case repaired:
		return "With this repair, it " + passing + "."
	case unsure:
		return "With this repair, it " + passing + ", but the student may have meant something else."
	case partial:
		return "Even with this repair, it " + failing + "."
	}
	return "It " + failing + ", and cmend found no repair."
}

// HTML is one page that needs no other file, and has no script.
func (r Report) HTML() ([]byte, error) {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"name": legibleName, "code": legibleCode, "quotations": quotations,
		"number": number, "count": Count, "title": title, "standing": standing,
		"percent":  func(part, whole int) string { return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole)) },
		"length":   func(part, whole int) string { return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(whole)) },
		"ranking":  func(name string, kinds []*Kind) ranking { return ranking{name, kinds, r.Students} },
		"listed":   func(all []engine.Finding) []engine.Finding { return all[:min(len(all), maxFindings)] },
		"unlisted": func(all []engine.Finding) int { return max(0, len(all)-maxFindings) },
	}).ParseFS(pageFiles, "page.html", "page.css")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, r)
	return out.Bytes(), err
}
