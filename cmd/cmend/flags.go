package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"cmend/internal/cc"
	"cmend/internal/course"
	"cmend/internal/device"
	"cmend/internal/engine"
	"cmend/internal/model/sequence"
	"cmend/internal/sandbox"
	"cmend/internal/source"
	"cmend/internal/syntax"
)

// engineFlags choose the proposer, the checker and the dialect. A command embeds them.
type engineFlags struct {
	Quick   bool     `help:"Use only cmend's own checker: faster, but no real compiler confirms the answer."`
	CC      string   `name:"cc" placeholder:"COMPILER" help:"Judge with this installed compiler, such as gcc, in place of the built-in clang."`
	Model   string   `default:"edit" placeholder:"NAME" help:"What proposes the fixes: edit (the default), edit-alone (without the line rewriter), deepfix, frequency, or the file or folder that cmend train wrote."`
	Config  string   `placeholder:"FILE" predictor:"toml" help:"The course file. By default, the nearest cmend.toml."`
	Include []string `short:"I" sep:"none" placeholder:"DIR" predictor:"folder" help:"Look for headers in this folder too. May be repeated."`
}

// Validate is called by kong.
func (f engineFlags) Validate() error {
	if f.Quick && f.CC != "" {
		return errors.New("--quick uses no compiler and --cc names one; choose one of the two")
	}
	for _, folder := range f.Include {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("-I needs a folder of headers, and there is no folder called %s", folder)
		}
	}
	return nil
}

// quickEngine returns the quick tier, on the CPU. Setting its Compiler makes it the full tier.
func (f engineFlags) quickEngine() (engine.Engine, error) {
	return f.engineOn(func(m *sequence.Model) sequence.Decoder { return m.On(device.CPU{}) })
}

func (f engineFlags) engineOn(start func(*sequence.Model) sequence.Decoder) (engine.Engine, error) {
	e, err := models{start: start, quick: f.Quick}.load(f.Model)
	if err != nil {
		return engine.Engine{}, fmt.Errorf("--model %s: %w", f.Model, err)
	}
	return e, nil
}

// startCompiler returns the full tier's compiler once it is ready, which for clang's first start takes
// a while; call stop when done with it. It is not for --quick.
func (f engineFlags) startCompiler(ctx context.Context) (compiler engine.Compiler, stop func(), err error) {
	if f.CC != "" {
		compiler, err = cc.New(f.CC)
		return compiler, func() {}, err
	}
	clang, err := sandbox.Clang(ctx, sandbox.Options{Progress: clangProgress(), Links: syntax.Links})
	if err != nil {
		return nil, nil, err
	}
	return clang, func() { _ = clang.Close() }, nil
}

// course reads the course file: that of --config, or else the nearest in folder or above.
func (f engineFlags) course(folder string) (course.Course, error) {
	if f.Config != "" {
		return course.Load(f.Config)
	}
	return course.Nearest(folder)
}

func (f engineFlags) dialect(folder string) (source.Dialect, error) {
	found, err := f.course(folder)
	return found.Dialect, err
}

// servedCourse is the one course for all code from the network. It holds every header under -I, so
// that no request causes a file to be read.
func (f engineFlags) servedCourse() (course.Course, error) {
	found, err := f.course(".")
	if err == nil {
		found.Dialect, err = course.WithFolders(found.Dialect, f.Include)
	}
	return found, err
}

func (f engineFlags) servedDialect() (source.Dialect, error) {
	found, err := f.servedCourse()
	return found.Dialect, err
}
