package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"cmend/internal/course"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/suite"
	"cmend/internal/syntax"
	"cmend/internal/textfile"
)

type runCommand struct {
	File    string   `arg:"" predictor:"c" help:"The C program."`
	Input   string   `placeholder:"FILE" xor:"input" help:"Give the program this file as its input, in place of the keyboard."`
	Tests   string   `placeholder:"DIR" xor:"input" predictor:"folder" help:"Run each NAME.in of this folder, and compare what is printed with NAME.out."`
	Compare string   `placeholder:"HOW" help:"With --tests: exact, or trim to ignore trailing blanks and empty lines. By default as the course file says, or else exact."`
	Steps   int64    `placeholder:"N" help:"Stop a run after this many steps, in place of 200 million."`
	JSON    bool     `name:"json" help:"Print the outcome as JSON."`
	Config  string   `placeholder:"FILE" predictor:"toml" help:"The course file. By default, the nearest cmend.toml."`
	Include []string `short:"I" sep:"none" placeholder:"DIR" predictor:"folder" help:"Look for headers in this folder too. May be repeated."`
}

// Validate is called by kong.
func (c *runCommand) Validate() error {
	switch {
	case c.Compare != "" && c.Tests == "":
		return errors.New("--compare only means something together with --tests")
	case c.Steps < 0:
		return errors.New("--steps needs a positive number")
	}
	return cmp.Or(run.Compare(c.Compare).Check(), engineFlags{Include: c.Include}.Validate())
}

// startSandbox starts one sandbox. The result is an engine.Compiler, and its Builder builds and runs programs.
// Close it when done.
func startSandbox(ctx context.Context) (*sandbox.Checker, error) {
	box, err := sandbox.Clang(ctx, sandbox.Options{Progress: clangProgress(), Links: syntax.Links})
	if err != nil {
		return nil, fmt.Errorf("cmend cannot start its sandbox: %w", err)
	}
	return box, nil
}

func (c *runCommand) Run(ctx context.Context) error {
	request, compare, err := c.request(ctx)
	if err != nil {
		return err
	}
	var tests []run.Test
	var input string
	if c.Tests != "" {
		tests, err = suite.Read(c.Tests)
	} else if c.Input != "" {
		input, err = suite.ReadFile(c.Input)
	}
	if err != nil {
		return err
	}
	box, err := startSandbox(ctx)
	if err != nil {
		return err
	}
	defer box.Close()
	program, err := box.Builder.Build(ctx, request.Code, run.BuildOptions{Dialect: request.Dialect, Coverage: true})
	if problem, ok := errors.AsType[*run.BuildError](err); ok {
		complain(buildFailure(c.File, problem, request.Dialect.Help))
		return exitFails
	} else if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	defer program.Close()
	view := runView{visible(c.File), newListing(request.Code)}
	if tests != nil {
		return c.runTests(ctx, program, view, tests, compare, request.Dialect.Help)
	}
	return c.runOnce(ctx, program, view, input, request.Dialect.Help)
}

// buildFailure leaves the explaining to cmend fix, which knows how much the course lets it say.
func buildFailure(file string, problem *run.BuildError, help source.Help) error {
	if !strings.HasPrefix(problem.Message, run.DoesNotCompile) {
		return fmt.Errorf("%s: %w", file, problem)
	}
	if help == source.HelpLine {
		problem.Message = run.DoesNotCompile
	}
	return fmt.Errorf("%s: %w (see `cmend fix %s`)", file, problem, file)
}

func (c *runCommand) request(ctx context.Context) (request engine.Request, _ run.Compare, _ error) {
	file, err := textfile.Read(c.File)
	if err == nil {
		request = engine.Request{Code: file.Unmarked(), UTF16: file.UTF16}
		_, err = engine.Engine{}.Passes(ctx, request) // for what it refuses
	}
	if err != nil {
		return request, "", fmt.Errorf("%s: %w", c.File, err)
	}
	settings, err := engineFlags{Config: c.Config}.course(filepath.Dir(c.File))
	if err == nil {
		request.Dialect, err = course.WithIncludes(settings.Dialect, request.Code, filepath.Dir(c.File), c.Include)
	}
	return request, cmp.Or(run.Compare(c.Compare), settings.Compare), err
}

// runOnce reads cmend's own input only when the program asks for some, and from a terminal a line at a time.
// Each time the program starts again, and what it has printed before is left out.
func (c *runCommand) runOnce(ctx context.Context, program *run.Program, view runView, input string, help source.Help) error {
	options, keyboard := run.Options{Fuel: c.Steps, Interactive: c.Input == ""}, bufio.NewReader(os.Stdin)
	var outcome run.Outcome
	for {
		next, err := program.Run(ctx, input, options)
		if err != nil {
			return err
		}
		if !c.JSON {
			relay(os.Stdout, strings.TrimPrefix(next.Stdout, outcome.Stdout))
			relay(os.Stderr, strings.TrimPrefix(next.Stderr, outcome.Stderr))
		}
		if outcome = runner.Withhold(next, help); !outcome.Waiting {
			break
		}
		if isTerminal(os.Stdin) {
			line, err := keyboard.ReadString('\n')
			input, options.Interactive = input+strings.Replace(line, "\r\n", "\n", 1), err == nil
		} else if input, err = suite.ReadFrom(keyboard); err != nil {
			return fmt.Errorf("%s: %w", stdinName, err)
		} else {
			options.Interactive = false
		}
	}
	if c.JSON {
		return cmp.Or(writeJSON(os.Stdout, outcome), passing(outcome.Exit == 0))
	}
	if report := view.ending(outcome); report != "" {
		if outcome.Stdout != "" && !strings.HasSuffix(outcome.Stdout, "\n") {
			report = "\n" + report
		}
		fmt.Fprint(os.Stderr, report)
	}
	return passing(outcome.Exit == 0)
}

func (c *runCommand) runTests(ctx context.Context, program *run.Program, view runView, tests []run.Test, compare run.Compare, help source.Help) error {
	type namedResult struct {
		Name string `json:"name"`
		run.Result
	}
	passed := 0
	for _, test := range tests {
		result, err := program.Test(ctx, test, compare, run.Options{Fuel: c.Steps})
		result.Outcome = runner.Withhold(result.Outcome, help)
		if err == nil && c.JSON {
			err = writeJSON(os.Stdout, namedResult{test.Name, result})
		} else if err == nil {
			fmt.Print(view.test(test.Name, result))
		}
		if err != nil {
			return err
		}
		if result.Passed {
			passed++
		}
	}
	if !c.JSON {
		fmt.Println(bold.Sprintf("%s passes %d of %d %s.", view.name, passed, len(tests), either(len(tests) == 1, "test", "tests")))
	}
	return passing(passed == len(tests))
}

func passing(passes bool) error {
	if passes {
		return nil
	}
	return exitFails
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}
