// Package clang asks clang and wasm-ld whether programs compile and link. It writes their command lines and
// reads their diagnostics; where they run is up to a Runner.
package clang

import "context"

// Runner runs the LLVM module once for each call, on a file system that holds the sysroot, under /usr, and the
// job's files. It is safe for concurrent use.
type Runner interface {
	// Run fails if the module crashes or passes a limit. An exit code other than zero is no failure.
	Run(ctx context.Context, job Job) (Result, error)
}

// Job is one run of a tool.
type Job struct {
	// Args start with "llvm" and the tool's name.
	Args []string
	// Files are by absolute path. The run does not change them.
	Files map[string][]byte
	// Reusable marks a slow job that holds nobody's code. A Runner may store its files, to skip it the next time.
	Reusable bool
}

// Result is what a run left behind.
type Result struct {
	ExitCode       int
	Stdout, Stderr []byte
	// Files are those that the run wrote, by absolute path.
	Files map[string][]byte
}
