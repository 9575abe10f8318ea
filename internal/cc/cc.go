// Package cc judges programs with a compiler that is installed on this machine: gcc, clang, or one that takes
// their flags. Nothing confines it, so a program can #include any file that the user can read.
package cc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
)

// Compiler is an engine.Compiler, safe for concurrent use.
type Compiler struct {
	// Timeout caps the compiling of one program. New sets it to 30 s.
	Timeout time.Duration

	name, path string
	flags      []string
}

// New finds a compiler by its name or path, and asks what kind it is.
func New(name string) (*Compiler, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path) // it runs in another folder
	}
	if err != nil {
		return nil, fmt.Errorf("there is no compiler %q here; install it or give its path", name)
	}
	c := &Compiler{Timeout: 30 * time.Second, name: name, path: path}
	macros, succeeded, err := c.run(context.Background(), "", "-dM", "-E", "-xc", "-")
	version := gnuVersion.FindStringSubmatch(macros)
	if err != nil || !succeeded || version == nil {
		return nil, fmt.Errorf("%q does not answer like gcc or clang; give one of those", name)
	}
	major, _ := strconv.Atoi(version[1]) // the pattern took only digits
	c.flags = flagsFor(strings.Contains(macros, "#define __clang__ "), major)
	return c, nil
}

var gnuVersion = regexp.MustCompile(`#define __GNUC__ (\d+)`)

// flagsFor asks for plain errors, with columns in bytes, and for the leniency of gcc 12 towards implicit
// declarations and the like.
func flagsFor(isClang bool, major int) []string {
	limit := strconv.Itoa(messages.MaxErrors)
	if isClang {
		return []string{"-Wno-everything", "-fno-caret-diagnostics", "-fno-color-diagnostics", "-ferror-limit=" + limit,
			"-fno-diagnostics-show-option", "-fdiagnostics-show-note-include-stack", "-fno-crash-diagnostics"}
	}
	flags := []string{"-pedantic", "-w", "-fno-diagnostics-show-caret", "-fdiagnostics-color=never",
		"-fmax-errors=" + limit, "-ftrack-macro-expansion=0"}
	if major >= 11 {
		flags = append(flags, "-fdiagnostics-column-unit=byte")
	}
	if major >= 14 {
		flags = append(flags, "-fpermissive")
	}
	return flags
}

// Name is the name that New was given.
func (c *Compiler) Name() string {
	return c.name
}

// Check returns the errors of each program, in the order of its text; none if it compiles and links.
func (c *Compiler) Check(ctx context.Context, programs []string, dialect source.Dialect) ([][]source.Diagnostic, error) {
	if !slices.Contains(source.Standards, dialect.Std()) {
		return nil, fmt.Errorf("%q is not a standard of C; use one of %s", dialect.Standard, strings.Join(source.Standards, ", "))
	}
	root, err := os.MkdirTemp("", "cmend-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(root) }() // the verdict stands if a temporary folder stays
	for name, text := range dialect.Headers {
		if err := write(root, name, text); err != nil {
			return nil, err
		}
	}
	verdicts := make([][]source.Diagnostic, len(programs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, program := range programs {
		group.Go(func() (err error) {
			verdicts[i], err = c.check(ctx, root, fmt.Sprintf("program-%d.c", i), program, dialect)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return verdicts, nil
}

// workDir holds the programs and the course's headers. It is deep so that a header may be named ../NAME.
const workDir = "a/b/work"

func write(root, name, text string) error {
	local := filepath.Join(workDir, name)
	if !filepath.IsLocal(local) {
		return fmt.Errorf("the header %q is too many folders up; include it by a shorter name", name)
	}
	path := filepath.Join(root, local)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// unplaced matches the errors that are the program's and have no line: from the assembler, from the linker for
// globals over 2 GB, and from a file that #line has renamed.
var unplaced = regexp.MustCompile(`(?m)(?:relocation truncated|Error: |:\d+: (?:fatal )?error: ).*`)

func (c *Compiler) check(ctx context.Context, root, name, program string, dialect source.Dialect) ([]source.Diagnostic, error) {
	if err := write(root, name, messages.WithoutMark(program)); err != nil {
		return nil, err
	}
	args := slices.Concat(c.flags, []string{"-std=" + dialect.Std(), "-I.", name, "-lm", "-o", name + ".out"})
	output, succeeded, err := c.run(ctx, filepath.Join(root, workDir), args...)
	if err != nil || succeeded {
		return nil, err
	}
	var diagnostics []source.Diagnostic
	for _, m := range messages.Read(output, []messages.File{{Path: name, Text: program}}) {
		if !m.Warning {
			diagnostics = append(diagnostics, m.Diagnostic(program))
		}
	}
	if len(diagnostics) > 0 {
		messages.Sort(diagnostics)
		return diagnostics, nil
	}
	if symbols := messages.MissingSymbols(output); len(symbols) > 0 {
		return messages.Undefined(symbols, program, dialect), nil
	}
	if text := unplaced.FindString(output); text != "" {
		return []source.Diagnostic{{Kind: source.CompilerError, Detail: strings.TrimLeft(text, ":0123456789 ")}}, nil
	}
	first, _, _ := strings.Cut(output, "\n")
	return nil, fmt.Errorf("%s gave no verdict: %.200s", c.name, first)
}

// run returns what the compiler printed. Exit code 1 is its answer to a bad program; any other is an error.
func (c *Compiler) run(ctx context.Context, dir string, args ...string) (output string, succeeded bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("%s ran out of time", c.name))
	defer cancel()
	command := exec.CommandContext(ctx, c.path, args...)
	command.Dir = dir
	// Messages are read in English, and a compiler that is killed leaves its files where they are removed.
	command.Env = append(os.Environ(), "LC_ALL=C", "TMPDIR="+dir)
	command.WaitDelay = time.Second
	killChildrenToo(command)
	printed, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return "", false, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", false, fmt.Errorf("%s failed: %w", c.name, err)
	}
	return string(printed), err == nil, nil
}
