package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"cmend/internal/classreport"
	"cmend/internal/course"
	"cmend/internal/submissions"
	"cmend/internal/textfile"
)

type classReportCommand struct {
	Export string `arg:"" name:"folder-or-zip" help:"The submissions, as Moodle or Canvas exports them, or in a folder for each student."`
	Out    string `default:"report.html" placeholder:"FILE" help:"The page to write, report.html by default. The CSV goes beside it."`

	Flags engineFlags `embed:""`
}

func (c *classReportCommand) Run(ctx context.Context) error {
	files, folder, err := readExport(c.Export)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Export, err)
	}
	// One course holds for all: a course file in a student's folder could name any file as a header.
	dialect, err := c.Flags.dialect(folder)
	if err != nil {
		return err
	}
	if dialect, err = course.WithFolders(dialect, c.Flags.Include); err != nil {
		return err
	}
	e, err := c.Flags.quickEngine()
	if err != nil {
		return err
	}
	outputs := classreport.OutputsAt(c.Out)
	if err := outputs.Prepare(); err != nil {
		return err
	}
	if !c.Flags.Quick {
		compiler, stop, err := c.Flags.startCompiler(ctx)
		if err != nil {
			return fmt.Errorf("cmend cannot start its compiler (--quick needs none): %w", err)
		}
		defer stop()
		e.Compiler = compiler
	}
	bar := progressbar.NewOptions(len(files),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
	)
	report, err := classreport.Build(ctx, exportName(c.Export), files, e, dialect, func() {
		_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
	})
	if err != nil {
		return err
	}
	if err := outputs.Save(report); err != nil {
		return err
	}
	_, err = io.WriteString(color.Output, classSummary(report, outputs))
	return err
}

// readExport also returns the folder from which to look for the course file.
func readExport(path string) (files []submissions.File, folder string, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = textfile.Plain(err)
	case info.IsDir():
		folder = path
		files, err = submissions.ReadFolder(path)
	case !info.Mode().IsRegular() || strings.EqualFold(filepath.Ext(path), ".c"):
		err = errors.New("this is neither a folder nor a zip; for one program, use `cmend fix`")
	default:
		folder = filepath.Dir(path)
		files, err = readZipFile(path, info.Size())
	}
	if err == nil && !slices.ContainsFunc(files, func(f submissions.File) bool { return strings.EqualFold(filepath.Ext(f.Path), ".c") }) {
		if err = errors.New("there is no .c file in here"); len(files) > 0 {
			err = fmt.Errorf("%w; %s: %w", err, files[0].Path, files[0].Problem)
		}
	}
	return files, folder, err
}

func readZipFile(path string, size int64) ([]submissions.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, textfile.Plain(err)
	}
	defer file.Close()
	return submissions.ReadZip(file, size)
}

func exportName(path string) string {
	if whole, err := filepath.Abs(path); err == nil { // for "."
		path = whole
	}
	return strings.TrimSuffix(filepath.Base(path), ".zip")
}

// classSummary is the head of the report, for the terminal.
func classSummary(report classreport.Report, outputs classreport.Outputs) string {
	const shown = 5
	var out strings.Builder
	heading := classreport.Count(len(report.Rows), "file")
	if report.Students > 0 {
		heading += " from " + classreport.Count(report.Students, "student")
	}
	fmt.Fprintln(&out, bold.Sprintf("%s, checked by %s:", heading, either(report.Checker == "quick", "cmend's quick check", visible(report.Checker))))
	for _, share := range report.Shares() {
		fmt.Fprintf(&out, "%7d  %s\n", share.Files, share.Label)
	}
	if len(report.Mistakes) > 0 {
		fmt.Fprintln(&out, bold.Sprintf("The commonest mistakes, by %s:", either(report.Students > 0, "students", "files")))
	}
	for _, kind := range report.Mistakes[:min(shown, len(report.Mistakes))] {
		fmt.Fprintf(&out, "%7d  %s\n", kind.Students, kind.Code)
	}
	fmt.Fprintf(&out, "Wrote %s and %s.\n", visible(outputs.HTML), visible(outputs.CSV))
	return out.String()
}
