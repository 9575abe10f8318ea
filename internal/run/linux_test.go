package run_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/source"
)

var (
	box     *sandbox.Checker
	builder *run.Builder
)

func TestMain(m *testing.M) {
	var err error
	if box, err = sandbox.Clang(context.Background(), sandbox.Options{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer box.Close()
	builder = box.Builder
	m.Run()
}

// includes are the first four lines of most programs here, which so share a precompiled header.
const includes = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <assert.h>\n"

func build(t testing.TB, code string, options run.BuildOptions) *run.Program {
	t.Helper()
	program, err := builder.Build(t.Context(), code, options)
	if err != nil {
		t.Fatalf("%s\n%v", code, err)
	}
	t.Cleanup(func() { _ = program.Close() })
	return program
}

func runOnce(t testing.TB, program *run.Program, stdin string, options run.Options) run.Outcome {
	t.Helper()
	outcome, err := program.Run(t.Context(), stdin, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// TestAsOnLinux runs the programs in testdata. Each NAME.out is what gcc's build prints, which is checked too.
func TestAsOnLinux(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.c")
	if len(paths) == 0 {
		t.Fatal("there are no programs")
	}
	for _, path := range paths {
		read := func(extension string) string {
			text, _ := os.ReadFile(strings.TrimSuffix(path, ".c") + extension)
			return string(text)
		}
		t.Run(path, func(t *testing.T) {
			for _, coverage := range []bool{false, true} {
				program := build(t, read(".c"), run.BuildOptions{Dialect: source.Dialect{Standard: "gnu99"}, Coverage: coverage})
				got := runOnce(t, program, read(".in"), run.Options{Garbage: coverage})
				if d := run.Exact.FirstDifference(got.Stdout, read(".out")); d != nil || got.Exit != 0 {
					t.Errorf("%+v\nexit code %d, %+v", d, got.Exit, got.Crash)
				}
			}
		})
		t.Run(path+" with gcc", func(t *testing.T) {
			if d := run.Exact.FirstDifference(withGCC(t, path, read(".in")), read(".out")); d != nil {
				t.Errorf("%+v", d)
			}
		})
	}
}

func withGCC(t *testing.T, path, stdin string) string {
	// Other versions of gcc and glibc may do otherwise with what C leaves undefined.
	version, _ := exec.Command("gcc", "-dumpversion").Output()
	if string(version) != "12\n" || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this needs gcc 12 on x86-64 Linux")
	}
	program := exec.Command(filepath.Join(t.TempDir(), "program"))
	if output, err := exec.Command("gcc", "-std=gnu99", "-w", path, "-lm", "-o", program.Path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	program.Dir, program.Stdin = t.TempDir(), strings.NewReader(stdin)
	output, _ := program.Output() // void main has any exit code
	return string(output)
}
