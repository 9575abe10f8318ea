package main

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"cmend/internal/engine"
	"cmend/internal/explain"
)

// sarifPrinter gathers all the files into one SARIF 2.1.0 log.
type sarifPrinter struct {
	run        *sarif.Run
	invocation *sarif.Invocation
}

func newSARIFPrinter() sarifPrinter {
	run := sarif.NewRun(*sarif.NewSimpleTool("cmend")).WithColumnKind("utf16CodeUnits")
	run.Tool.Driver.WithVersion(version)
	run.NewlineSequences = []string{"\r\n", "\n", "\r"}
	return sarifPrinter{run, run.AddInvocation(true)}
}

func (p sarifPrinter) print(result outcome) error {
	if result.trouble != nil {
		notice := sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(result.trouble.Error()))
		p.invocation.WithExecutionSuccess(false).AddTToolExecutionNotification(notice)
	}
	file := sarif.NewSimpleArtifactLocation(fileURI(result.name))
	region := func(start, end engine.Place) *sarif.Region {
		return sarif.NewSimpleRegion(start.Line, end.Line).WithStartColumn(result.column(start)).WithEndColumn(result.column(end))
	}
	for _, entry := range entries(result) {
		p.addRule(entry.Finding)
		found := p.run.CreateResultForRule(entry.Kind).WithLevel(entry.level).WithMessage(sarifMessage(entry.Message, entry.Why, entry.next()))
		found.AddLocation(sarif.NewLocationWithPhysicalLocation(
			sarif.NewPhysicalLocation().WithArtifactLocation(file).WithRegion(region(entry.Start, entry.End))))
		for _, choice := range slices.Insert(slices.Clone(entry.Choices), 0, engine.Choice{Change: entry.Change, Edits: entry.Edits}) {
			change := sarif.NewArtifactChange(file)
			for _, e := range choice.Edits {
				change.WithReplacement(sarif.NewReplacement(region(e.Start, e.End)).WithInsertedContent(sarif.NewArtifactContent().WithText(e.Text)))
			}
			if len(choice.Edits) > 0 {
				found.AddFix(sarif.NewFix().WithDescription(sarifMessage(choice.Change)).WithArtifactChanges([]*sarif.ArtifactChange{change}))
			}
		}
	}
	return nil
}

// addRule describes a kind in the catalogue's general words. A kind that is withheld has none.
func (p sarifPrinter) addRule(finding engine.Finding) {
	description := finding.Kind
	if lesson, ok := explain.Lookup(finding.Kind); ok {
		description = lesson.Message
	}
	p.run.AddRule(finding.Kind).WithDescription(*sarifMessage(description).Text)
}

func (p sarifPrinter) finish() error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	log.AddRun(p.run)
	return writeJSON(os.Stdout, log)
}

// sarifMessage joins sentences. SARIF keeps single braces for its placeholders.
func sarifMessage(sentences ...string) *sarif.Message {
	text := strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
	return sarif.NewTextMessage(strings.NewReplacer("{", "{{", "}", "}}").Replace(text))
}

// fileURI keeps a relative path relative, which is how CI finds the file in its checkout.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
