package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"cmend/internal/course"
	"cmend/internal/engine"
	"cmend/internal/source"
	"cmend/internal/textfile"
)

const (
	stdinPath = "-"
	stdinName = "<stdin>"
)

type fixCommand struct {
	Files  []string `arg:"" optional:"" name:"file" predictor:"c" help:"The C programs; - is standard input."`
	Write  bool     `help:"Make the sure fixes in the files themselves."`
	Unsure bool     `help:"With --write, make the unsure fixes too."`
	JSON   bool     `name:"json" help:"Print each answer as one line of JSON; short for --format json."`
	Format string   `enum:"text,json,gcc,sarif" default:"text" help:"How to print: text, json, gcc (for an editor's list of problems) or sarif (for CI)."`
	Batch  bool     `help:"Read JSON Lines of {\"id\", \"code\"} from standard input, and answer each."`

	Attention bool `help:"Shade the code by where the network looked for each fix."`

	Flags engineFlags `embed:""`
}

// Validate is called by kong.
func (c *fixCommand) Validate() error {
	stdin := slices.Index(c.Files, stdinPath)
	forTools := c.Format == "gcc" || c.Format == "sarif"
	switch {
	case forTools && (c.JSON || c.Batch):
		return fmt.Errorf("--json and --batch print JSON, not --format %s; choose one", c.Format)
	case forTools && c.Write:
		return fmt.Errorf("--format %s points into the file as it is, and --write changes it; choose one of the two", c.Format)
	case c.Batch && len(c.Files) > 0:
		return errors.New("--batch reads standard input and takes no files")
	case c.Batch && c.Write:
		return errors.New("--batch has no file for --write to change; choose one of the two")
	case !c.Batch && len(c.Files) == 0:
		return errors.New("name the C file to fix, as in `cmend fix hello.c`")
	case c.Unsure && !c.Write:
		return errors.New("--unsure only means something together with --write")
	case c.Write && stdin >= 0:
		return errors.New("--write cannot change standard input; name a file")
	case stdin >= 0 && slices.Contains(c.Files[stdin+1:], stdinPath):
		return errors.New("standard input can be read only once; give one -")
	}
	return nil
}

func (c *fixCommand) Run(ctx context.Context) error {
	if c.Flags.Quick { // its heap is a few megabytes, and most runs can end before the first collection
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(1 << 30)
	}
	tier, err := newTier(c.Flags)
	if err != nil {
		return err
	}
	defer func() { tier.stop() }()
	if c.Batch {
		return fixBatch(ctx, tier, c.Attention, os.Stdin, os.Stdout)
	}
	worst, out := exitPasses, newPrinter(either(c.JSON, "json", c.Format))
	for _, path := range c.Files {
		result, err := c.fixFile(ctx, tier, path)
		if isFatal(err) {
			return err
		}
		if err != nil {
			result = outcome{trouble: err}
		}
		if err := out.print(result); err != nil {
			return err
		}
		if result.trouble != nil {
			complain(result.trouble)
		}
		worst = max(worst, result.exitCode())
	}
	if err := out.finish(); err != nil {
		return err
	}
	return worst
}

// outcome is what became of one file.
type outcome struct {
	name   string
	file   textfile.File
	answer engine.Answer // without a Status if there is no answer
	// made and leftOut are the fixes that --write put in the file, and those that were too unsure for it.
	made, leftOut []engine.Finding
	noWrite       bool  // the command has no --write to suggest
	passes        bool  // as the file stands now
	trouble       error // why there is no answer, or why it was not written
}

func (o outcome) answered() bool { return o.answer.Status != "" }

// withheld says that the course stops short of the fix.
func (o outcome) withheld() bool { return o.answer.Help != "" && o.answer.Help != source.HelpFix }

func (o outcome) exitCode() exitCode {
	switch {
	case o.trouble != nil:
		return exitTrouble
	case o.passes:
		return exitPasses
	}
	return exitFails
}

func (c *fixCommand) fixFile(ctx context.Context, tier *tier, path string) (outcome, error) {
	name, file, err := readProgram(path)
	if err != nil {
		return outcome{}, fmt.Errorf("%s: %w", name, err)
	}
	request, err := c.request(file, filepath.Dir(path))
	if err != nil {
		return outcome{}, err
	}
	if err := tier.prepare(ctx, request); err != nil {
		return outcome{}, fmt.Errorf("%s: %w", name, err)
	}
	answer, err := tier.Fix(ctx, request)
	if err != nil {
		return outcome{}, fmt.Errorf("%s: %w", name, err)
	}
	result := outcome{name: name, file: file, answer: answer, passes: answer.Status == engine.OK}
	if c.Write {
		if err := c.write(ctx, tier.Engine, request, &result); err != nil {
			result.trouble = fmt.Errorf("%s: the file is left as it was: %w", name, err)
		}
	}
	return result, nil
}

func readProgram(path string) (name string, file textfile.File, err error) {
	if path == stdinPath {
		file, err = textfile.ReadFrom(os.Stdin)
		return stdinName, file, err
	}
	file, err = textfile.Read(path)
	return path, file, err
}

func (c *fixCommand) request(file textfile.File, folder string) (engine.Request, error) {
	dialect, err := c.Flags.dialect(folder)
	if err == nil {
		dialect, err = course.WithIncludes(dialect, file.Text, folder, c.Flags.Include)
	}
	return engine.Request{Code: file.Text, Attention: c.Attention, Dialect: dialect, UTF16: file.UTF16}, err
}

// write makes the chosen fixes in the file, and records them in result.
func (c *fixCommand) write(ctx context.Context, checker engine.Engine, request engine.Request, result *outcome) (err error) {
	if result.withheld() {
		return fmt.Errorf("the course file sets help = %q, so --write makes no fixes", result.answer.Help)
	}
	var chosen []engine.Finding
	for _, fix := range result.answer.Fixes {
		if fix.Sure || c.Unsure {
			chosen = append(chosen, fix)
		} else {
			result.leftOut = append(result.leftOut, fix)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	request.Code = engine.Apply(request.Code, chosen)
	passes := result.answer.Status == engine.Fixed
	if len(result.leftOut) > 0 {
		if passes, err = checker.Passes(ctx, request); err != nil {
			return err
		}
	}
	if err := result.file.Replace(result.name, request.Code); err != nil {
		return err
	}
	result.made, result.passes = chosen, passes
	return nil
}
