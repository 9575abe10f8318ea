// Package classreport tells an instructor what a class gets wrong: it repairs every submission, counts the
// mistakes, and writes a page and a CSV.
package classreport

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"cmend/internal/engine"
	"cmend/internal/source"
	"cmend/internal/submissions"
)

// Status is how one file stands.
type Status struct {
	Code  string // in the CSV, and as a class in the page
	Label string
}

var (
	passes     = Status{"ok", "No mistakes"}
	repaired   = Status{"fixed", "Repaired"}
	unsure     = Status{"unsure", "Unsure repair"}
	partial    = Status{"partial", "Partly repaired"}
	stuck      = Status{"stuck", "Not repaired"}
	notChecked = Status{"unchecked", "Not checked"}

	statuses = []Status{passes, repaired, unsure, partial, stuck, notChecked}
)

// Row is one file, and either its Problem or its Answer.
type Row struct {
	submissions.File
	Number int // from 1
	Answer engine.Answer
}

// Status tells a sure repair from an unsure one, which the answer's own does not.
func (r *Row) Status() Status {
	switch {
	case r.Problem != nil:
		return notChecked
	case r.Answer.Status == engine.OK:
		return passes
	case r.Answer.Status == engine.Fixed && r.Answer.Sure:
		return repaired
	case r.Answer.Status == engine.Fixed:
		return unsure
	case r.Answer.Status == engine.Partial:
		return partial
	}
	return stuck
}

// Mistakes are those that were fixed and those that are left, in order of line.
func (r *Row) Mistakes() []engine.Finding {
	all := slices.Concat(r.Answer.Fixes, r.Answer.Errors)
	slices.SortStableFunc(all, func(a, b engine.Finding) int { return a.Start.Line - b.Start.Line })
	return all
}

// Warnings do not stop the file from compiling.
func (r *Row) Warnings() []engine.Finding { return r.Answer.Warnings }

// Report is all that the page and the CSV show.
type Report struct {
	Group
	// Checker is "quick", or the compiler's name.
	Checker  string
	Standard string
	// Assignments is empty unless there are several.
	Assignments []Group
}

// Build repairs the files on every core, and calls done after each, from any goroutine. name is the export's.
func Build(ctx context.Context, name string, files []submissions.File, e engine.Engine, course source.Dialect, done func()) (Report, error) {
	course.Help = source.HelpFix // the course's step is for students, and below this one there is nothing to count or show
	rows := make([]*Row, len(files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		rows[i] = &Row{File: file, Number: i + 1}
		workers.Go(func() error {
			if file.Problem == nil && ctx.Err() == nil {
				rows[i].Answer, rows[i].Problem = fix(ctx, e, file, course)
			}
			done()
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return Report{}, err
	}
	report := Report{Group: newGroup(name, rows), Checker: "quick", Standard: course.Std(), Assignments: byAssignment(rows)}
	if e.Compiler != nil {
		report.Checker = e.Compiler.Name()
	}
	return report, nil
}

func fix(ctx context.Context, e engine.Engine, file submissions.File, course source.Dialect) (engine.Answer, error) {
	dialect, err := file.WithHeaders(course)
	if err != nil {
		return engine.Answer{}, err
	}
	answer, err := e.Fix(ctx, engine.Request{Code: file.Code, Dialect: dialect, UTF16: file.UTF16})
	answer.Code, answer.Alternatives = "", nil // whole programs, which are not shown
	return answer, err
}
