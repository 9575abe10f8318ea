// Package run builds a student's program and runs it as on x86-64 Linux, within limits. It knows no host: clang
// runs in a clang.Runner, and the program in a Host.
package run

import (
	"context"
	"errors"

	"cmend/internal/clang"
	"cmend/internal/source"
)

// Variant names an int that a program may declare extern. It holds Options.Variant.
const Variant = "__cmend_variant"

// Builder builds programs. It is safe for concurrent use.
type Builder struct {
	clang *clang.Checker
	host  Host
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

// BuildError says that the program, and not the sandbox, is why there is nothing to run.
type BuildError struct {
	// Line is 0 if it is not known.
	Line    int
	Message string
}

func (e *BuildError) Error() string { return e.Message }

// Build compiles and loads a program. Close it when done.
func (b *Builder) Build(ctx context.Context, code string, options BuildOptions) (*Program, error) {
	return nil, errors.New("building is not written yet")
}

// FrontEnd runs clang's front end on a program, for x86-64 Linux, with arguments such as -ast-dump=json.
// The includes that the program starts with are precompiled and blanked, so every byte keeps its offset, not
// counting a byte order mark. The program's path is clang.ProgramPath, and its main is called clang.MainAlias.
func (b *Builder) FrontEnd(ctx context.Context, code string, dialect source.Dialect, args ...string) (clang.Result, error) {
	return b.clang.FrontEnd(ctx, code, dialect, args...)
}
