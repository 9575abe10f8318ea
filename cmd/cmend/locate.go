package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/fatih/color"

	"cmend/internal/course"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
	"cmend/internal/suite"
)

// defaultMethod names the ranking that uses all the evidence.
const defaultMethod = "combined"

type locateCommand struct {
	File     string   `arg:"" optional:"" predictor:"c" help:"The C program; - is standard input."`
	Tests    string   `placeholder:"DIR" predictor:"folder" help:"Run each NAME.in of this folder, and compare what is printed with NAME.out. By default, the course's tests."`
	Compare  string   `placeholder:"HOW" help:"exact, or trim to ignore trailing blanks and empty lines. By default as the course file says, or else exact."`
	Method   string   `placeholder:"NAME" help:"How to rank: combined (the default), or by coverage alone with ablation, ochiai or tarantula."`
	JSON     bool     `name:"json" help:"Print the answer as one line of JSON."`
	Batch    bool     `xor:"source" help:"Read JSON Lines of {\"id\", \"code\", \"tests\", \"compare\"} from standard input, and answer each."`
	Coverage string   `xor:"source" placeholder:"PATH" help:"Rank any project's lines from its coverage: a matrix, GZoltar's files, or a folder of lcov files."`
	Config   string   `placeholder:"FILE" predictor:"toml" help:"The course file. By default, the nearest cmend.toml."`
	Include  []string `short:"I" sep:"none" placeholder:"DIR" predictor:"folder" help:"Look for headers in this folder too. May be repeated."`
}

func (c *locateCommand) flags() engineFlags {
	return engineFlags{Model: "edit", Config: c.Config, Include: c.Include}
}

// Validate is called by kong.
func (c *locateCommand) Validate() error {
	switch {
	case c.Coverage != "" && c.File+c.Tests+c.Compare != "":
		return errors.New("--coverage runs no program, so it takes no file, --tests or --compare")
	case c.Batch && c.File+c.Tests != "":
		return errors.New("--batch reads its programs and tests from standard input, and takes no file or --tests")
	case !c.Batch && c.Coverage+c.File == "":
		return errors.New("name the C file and its tests, as in `cmend locate sum.c --tests tests`")
	}
	return cmp.Or(run.Compare(c.Compare).Check(), c.flags().Validate())
}

func (c *locateCommand) Run(ctx context.Context) error {
	if c.Coverage != "" {
		return locateCoverage(ctx, c.Coverage, c.Method, c.JSON)
	}
	locator, err := c.locator()
	if err != nil {
		return err
	}
	defer func() { locator.stop() }()
	if c.Batch {
		return c.batch(ctx, locator)
	}
	name, file, err := readProgram(c.File)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	request, err := c.request(engine.Request{Code: file.Text, UTF16: file.UTF16})
	if err != nil {
		return err
	}
	answer, _, err := locator.locate(ctx, request)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case c.JSON:
		err = writeJSON(os.Stdout, answer)
	default:
		_, err = io.WriteString(color.Output, locateReport(name, file, answer))
	}
	return cmp.Or(err, passing(answer.Status == runner.Passes && answer.Fix == nil))
}

// request gives a file's program its headers and its tests.
func (c *locateCommand) request(program engine.Request) (runner.LocateRequest, error) {
	folder := filepath.Dir(c.File)
	settings, err := c.flags().course(folder)
	if err != nil {
		return runner.LocateRequest{}, err
	}
	if program.Dialect, err = course.WithIncludes(settings.Dialect, program.Code, folder, c.Include); err != nil {
		return runner.LocateRequest{}, err
	}
	request := runner.LocateRequest{Request: program, Compare: cmp.Or(run.Compare(c.Compare), settings.Compare)}
	if c.Tests != "" {
		request.Tests, err = suite.Read(c.Tests)
	} else if request.Tests, err = settings.ReadTests(); err == nil && len(request.Tests) == 0 {
		err = errors.New("there are no tests to run; give --tests a folder with NAME.in and NAME.out files, or set `tests` in cmend.toml")
	}
	return request, err
}

func (c *locateCommand) batch(ctx context.Context, locator *locator) error {
	settings, err := c.flags().servedCourse()
	if err != nil {
		return err
	}
	return runBatch(os.Stdin, os.Stdout, func(row batchRequest, line []byte) (any, error) {
		var request runner.LocateRequest
		if json.Unmarshal(line, &request) != nil {
			return nil, errors.New(`"tests" must be a list of {"name", "stdin", "stdout"}, all strings, and "compare" a string`)
		}
		request.Dialect, request.Compare = settings.Dialect, cmp.Or(request.Compare, run.Compare(c.Compare), settings.Compare)
		answer, ms, err := locator.locate(ctx, request)
		return struct {
			ID json.RawMessage `json:"id"`
			runner.LocateAnswer
			MS float64 `json:"ms"`
		}{row.ID, answer, ms}, err
	})
}

// locator puts off starting the sandbox until a request needs it.
type locator struct {
	runner.Runner
	stop func()
}

func (c *locateCommand) locator() (_ *locator, err error) {
	l := &locator{stop: func() {}}
	if cmp.Or(c.Method, defaultMethod) != defaultMethod {
		var progress io.Writer
		if !c.Batch {
			progress = os.Stderr
		}
		if l.Ranker, err = rankerNamed(c.Method, progress); err != nil {
			return nil, fmt.Errorf("%w, or leave out --method", err)
		}
	}
	l.Engine, err = c.flags().quickEngine()
	return l, err
}

// locate also says how long the work took, without the sandbox's start.
func (l *locator) locate(ctx context.Context, request runner.LocateRequest) (_ runner.LocateAnswer, ms float64, _ error) {
	if l.Builder == nil {
		if _, err := l.Engine.Passes(ctx, request.Request); err != nil {
			return runner.LocateAnswer{}, 0, err
		}
		box, err := startSandbox(ctx)
		if err != nil {
			return runner.LocateAnswer{}, 0, fatal{err}
		}
		l.Engine.Compiler, l.Builder, l.stop = box, box.Builder, func() { _ = box.Close() }
	}
	start := time.Now()
	answer, err := l.Locate(ctx, request)
	return answer, millisecondsSince(start), err
}
