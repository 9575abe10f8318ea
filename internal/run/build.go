// Package run builds a student's program and runs it as on x86-64 Linux, within limits. It knows no host: clang
// runs in a clang.Runner, and the program in a Host.
package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cmend/internal/clang"
	"cmend/internal/clang/messages"
	"cmend/internal/run/ir"
	"cmend/internal/run/lower"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// Variant names an int that a program may declare extern. It holds Options.Variant.
const Variant = "__cmend_variant"

// gccBuiltins are the functions that gcc computes in place even without optimising, whatever the program defines.
var gccBuiltins = []string{"abs", "labs", "llabs", "fabs", "isdigit"}

// Builder builds programs. It is safe for concurrent use.
type Builder struct {
	clang *clang.Checker
	host  Host
	mutex sync.Mutex
	built *runtimeModule
}

// NewBuilder returns a builder that shares the checker's runner and precompiled headers.
func NewBuilder(checker *clang.Checker, host Host) *Builder {
	return &Builder{clang: checker, host: host}
}

// BuildOptions say how to build.
type BuildOptions struct {
	Dialect source.Dialect
	// Coverage counts the lines that run, and notes variables that are read before they have a value.
	Coverage bool
}

// DoesNotCompile starts the Message of a BuildError for a program that gcc would reject too.
const DoesNotCompile = "the program does not compile"

// BuildError says that the program, and not the sandbox, is why there is nothing to run.
type BuildError struct {
	// Line is 0 if it is not known.
	Line    int
	Message string
	// Offsets are where clang's errors start, in bytes, not counting a byte order mark.
	Offsets []int
}

func (e *BuildError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Build compiles and loads a program. Close it when done.
func (b *Builder) Build(ctx context.Context, code string, options BuildOptions) (*Program, error) {
	runtime, err := b.runtime(ctx)
	if err != nil {
		return nil, err
	}
	p := &Program{Lines: []int{}, text: newText(code), coverage: options.Coverage}
	result, err := b.clang.IR(ctx, code, options.Dialect)
	if err != nil {
		return nil, err
	}
	if result.ExitCode != 0 {
		return nil, p.compileError(string(result.Stderr))
	}
	if p.lowered, err = p.translate(string(result.Stdout), runtime); err != nil {
		return nil, err
	}
	p.Lines = append(p.Lines, slices.Compact(slices.Sorted(slices.Values(p.lowered.Counters)))...)
	if p.module, err = b.host.Load(ctx, runtime.wasm, p.lowered.Wasm); err != nil {
		return nil, err
	}
	return p, nil
}

func (t text) compileError(output string) *BuildError {
	problem := &BuildError{Message: DoesNotCompile}
	found := messages.Read(output, []messages.File{{Path: clang.ProgramPath, Text: t.code}})
	for _, m := range found {
		if m.Warning {
			continue
		}
		if problem.Offsets = append(problem.Offsets, m.Start); problem.Line == 0 {
			problem.Line = t.lines.LineOf(m.Start)
			problem.Message += ": " + strings.ReplaceAll(m.Text, clang.MainAlias, "main")
		}
	}
	if judged := clang.AsGCC(found, t.code); len(judged) > 0 && judged[0].Kind == source.ClangOnly {
		problem.Message = "the sandbox cannot build " + judged[0].Detail + "; gcc accepts that, so run the program on Linux"
	}
	return problem
}

// translate turns clang's IR into a module, and does the linker's checks.
func (p *Program) translate(printed string, runtime *runtimeModule) (*lower.Program, error) {
	module, err := ir.Parse(printed, clang.ProgramPath)
	if err != nil {
		return nil, &BuildError{Message: fmt.Sprintf("the sandbox cannot run this program (%v)", err)}
	}
	if !slices.ContainsFunc(module.Functions, func(f *ir.Function) bool { return f.Name == clang.MainAlias && f.Blocks != nil }) {
		return nil, &BuildError{Message: "the program has no `main` function, so there is nothing to run"}
	}
	for _, f := range module.Functions {
		if f.Blocks != nil && slices.Contains(gccBuiltins, f.Name) {
			p.replaced = f
		}
	}
	how := lower.Options{Runtime: runtime.exports, Main: clang.MainAlias, Variant: Variant}
	if p.coverage {
		how.Statement = p.isStatement
	}
	program, err := lower.Lower(module, how)
	if err != nil {
		return nil, &BuildError{Message: fmt.Sprintf("the sandbox cannot run this program: %v", err)}
	}
	for _, name := range slices.Sorted(maps.Keys(program.Missing)) {
		if !library.Links(name) && !strings.HasPrefix(name, "__") {
			return nil, &BuildError{
				Line:    cmp.Or(program.Missing[name].Line(), p.firstUse(name, 0)),
				Message: fmt.Sprintf("`%s` is not defined in this file, and the sandbox runs one file at a time", name),
			}
		}
	}
	return program, nil
}

// FrontEnd runs clang's front end on a program, for x86-64 Linux, with arguments such as -ast-dump=json.
// The includes that the program starts with are precompiled and blanked, so every byte keeps its offset, not
// counting a byte order mark. The program's path is clang.ProgramPath, and its main is called clang.MainAlias.
func (b *Builder) FrontEnd(ctx context.Context, code string, dialect source.Dialect, args ...string) (clang.Result, error) {
	return b.clang.FrontEnd(ctx, code, dialect, args...)
}
