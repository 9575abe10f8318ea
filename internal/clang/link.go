package clang

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
	"cmend/internal/syntax/library"
)

// codeFlags are for a run that generates code. At -O0 gcc also keeps a static function that nothing calls.
func codeFlags(program string, dialect source.Dialect, action ...string) []string {
	return slices.Concat(action, []string{"-O0", "-femit-all-decls"}, builtinFlags(program, dialect))
}

// link reports the symbols that a program needs and that Linux's library lacks.
func (c *Checker) link(ctx context.Context, program string, dialect source.Dialect) ([]source.Diagnostic, error) {
	symbols, err := c.linkAsWasm(ctx, program, dialect)
	if err != nil {
		// WebAssembly has no x86 assembly, and its objects spell out every zero of a huge array.
		symbols, err = c.listImports(ctx, program, dialect)
	}
	if err != nil {
		return nil, err
	}
	symbols = slices.DeleteFunc(symbols, func(name string) bool {
		isCompilers := strings.HasPrefix(name, "__") && !strings.Contains(program, name)
		return isCompilers || library.Links(name)
	})
	return messages.Undefined(symbols, program, dialect), nil
}

// linkAsWasm returns the symbols that wasm-ld misses. It is given no library, since the sysroot's is not Linux's.
func (c *Checker) linkAsWasm(ctx context.Context, program string, dialect source.Dialect) ([]string, error) {
	job := frontEnd(wasm64, dialect, codeFlags(program, dialect, "-emit-obj", "-o", "/program.o")...)
	job.addProgram(program)
	object, err := c.runner.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	if object.ExitCode != 0 {
		return nil, failure("clang", object)
	}
	result, err := c.runner.Run(ctx, Job{Files: object.Files, Args: []string{
		"llvm", "wasm-ld", "-m", "wasm64", "--no-entry", "--no-gc-sections", "--no-demangle", "--error-limit=0",
		"/program.o", "-o", "/program.wasm",
	}})
	if err != nil {
		return nil, err
	}
	symbols := messages.MissingSymbols(string(result.Stderr))
	if result.ExitCode != 0 && len(symbols) == 0 {
		return nil, failure("wasm-ld", result)
	}
	return symbols, nil
}

// imported matches LLVM's declaration of a function or a variable. Its own functions have a dot in their names.
var imported = regexp.MustCompile(`(?m)^declare [^@\n]*@([\w$]+)\(|^@([\w$]+) = external `)

// listImports returns the symbols that the program, compiled for Linux, uses and does not define.
func (c *Checker) listImports(ctx context.Context, program string, dialect source.Dialect) ([]string, error) {
	job := LinuxJob(dialect, codeFlags(program, dialect, "-emit-llvm", "-o", "-")...)
	job.addProgram(program)
	result, err := c.runner.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	if result.ExitCode != 0 {
		return nil, failure("clang", result)
	}
	var symbols []string
	for _, m := range imported.FindAllStringSubmatch(string(result.Stdout), -1) {
		symbols = append(symbols, m[1]+m[2])
	}
	return symbols, nil
}
