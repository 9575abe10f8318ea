package clang

import (
	"context"
	"regexp"
	"slices"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
)

// ProgramPath is where FrontEnd and IR put the program.
const ProgramPath = workDir + "/program.c"

var poison = regexp.MustCompile(` poison[,)]`)

// Runner returns where the checker's jobs run.
func (c *Checker) Runner() Runner {
	return c.runner
}

// FrontEnd runs a LinuxJob on one program, with a precompiled header.
func (c *Checker) FrontEnd(ctx context.Context, program string, dialect source.Dialect, args ...string) (Result, error) {
	return c.single(ctx, linux, program, dialect, nil, args)
}

// IR prints a program as unoptimised LLVM IR with its lines, for a target with the sizes of x86-64.
func (c *Checker) IR(ctx context.Context, program string, dialect source.Dialect) (Result, error) {
	asLinux := []string{"-D__CMEND_RUN", "-D__linux__", "-D__unix__", "-U__wasm__", "-ffp-contract=off", "-fmath-errno"}
	// As builtins, these would return a pair.
	asLinux = append(asLinux, "-fno-builtin-modf", "-fno-builtin-modff", "-fno-builtin-modfl")
	action := []string{
		"-emit-llvm", "-o", "-", "-O0", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free",
		"-debug-info-kind=line-tables-only", "-fmacro-prefix-map=" + workDir + "/=",
	}
	result, err := c.single(ctx, wasm64, program, dialect, asLinux, action)
	if err != nil || !poison.Match(result.Stdout) {
		return result, err
	}
	// clang folds 1 / 0 away, unless it is to check divisions. Then it calls llvm.ubsantrap.
	action = append(action, "-fsanitize=integer-divide-by-zero", "-fsanitize-trap=integer-divide-by-zero")
	return c.single(ctx, wasm64, program, dialect, asLinux, action)
}

// single runs the front end on one program. The precompiled header is made with flags, and without action.
func (c *Checker) single(ctx context.Context, triple, program string, dialect source.Dialect, flags, action []string) (Result, error) {
	flags = slices.Concat(flags, builtinFlags(program, dialect))
	job := frontEnd(triple, dialect, slices.Concat(flags, action)...)
	texts, err := c.precompile(ctx, &job, triple, []string{program}, dialect, flags)
	if err != nil {
		return Result{}, err
	}
	job.Files[ProgramPath] = []byte(messages.WithoutMark(texts[0]))
	job.Args = append(job.Args, ProgramPath)
	return c.runner.Run(ctx, job)
}
