// Package sandbox runs clang, and students' programs, inside wazero. A guest sees files in memory and nothing of
// the host: no disk, network, environment or clock.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/sys"

	"cmend/internal/assets"
	"cmend/internal/clang"
	"cmend/internal/run"
)

// The ways in which a run ends without a verdict.
var (
	ErrTime   = errors.New("clang ran out of time")
	ErrMemory = errors.New("clang ran out of memory")
	ErrOutput = errors.New("clang wrote too much")
	ErrCrash  = errors.New("clang crashed")
)

// Limits cap each run. A field left at zero takes its default.
type Limits struct {
	// Time is 20 s by default. Waiting for a turn does not count.
	Time time.Duration
	// Memory is the guest's, in bytes: 512 MiB by default.
	Memory int
	// Output is the bytes printed and written to files: 64 MiB by default.
	Output int
	// Parallel is how many runs of clang go on at once, and how many of programs; the rest wait. By default, one for each CPU.
	Parallel int
}

// Options configure a sandbox. The zero value is a good one.
type Options struct {
	// CacheDir keeps clang's machine code between starts. By default it is cmend in the user's cache folder.
	CacheDir string
	// Progress is called only by a start that has to compile clang, which takes about half a minute: first with
	// 0, then ten times a second with an estimate, and with 1 when it has succeeded.
	Progress func(done float64)
	// Links is as for clang.New.
	Links  clang.LinkTest
	Limits Limits
}

// Checker is clang in a sandbox of its own.
type Checker struct {
	*clang.Checker
	io.Closer
	// Builder builds and runs programs in the same sandbox.
	Builder *run.Builder
}

// Clang starts a sandbox and returns the checker that runs in it.
func Clang(ctx context.Context, options Options) (*Checker, error) {
	box, err := New(ctx, options)
	if err != nil {
		return nil, err
	}
	checker := clang.New(box, options.Links)
	return &Checker{checker, box, run.NewBuilder(checker, box)}, nil
}

// Sandbox is a clang.Runner and a run.Host.
type Sandbox struct {
	compiled
	programs *programs
	sysroot  *tree
	limits   Limits
	// Programs have turns of their own, so that slow ones cannot hold up clang.
	clangTurns, programTurns turns
}

// New loads clang, from the cache if it can.
func New(ctx context.Context, options Options) (*Sandbox, error) {
	files, err := assets.Sysroot()
	if err != nil {
		return nil, err
	}
	sysroot, err := readTree(files)
	if err != nil {
		return nil, err
	}
	module, err := assets.Module()
	if err != nil {
		return nil, err
	}
	code, err := compile(ctx, module, options)
	if err != nil {
		return nil, fmt.Errorf("cannot start clang: %w", err)
	}
	return Sandbox{compiled: code, programs: &programs{}, sysroot: sysroot}.withLimits(options.Limits), nil
}

func (s Sandbox) withLimits(limits Limits) *Sandbox {
	s.limits = Limits{
		Time:     cmp.Or(limits.Time, 20*time.Second),
		Memory:   cmp.Or(limits.Memory, 512<<20),
		Output:   cmp.Or(limits.Output, 64<<20),
		Parallel: cmp.Or(limits.Parallel, runtime.GOMAXPROCS(0)),
	}
	s.clangTurns, s.programTurns = newTurns(s.limits), newTurns(s.limits)
	return &s
}

// Close frees clang's code. No run may be going on.
func (s *Sandbox) Close() error {
	return errors.Join(s.close(), s.programs.close())
}

// Run runs a job in a fresh instance of the module.
func (s *Sandbox) Run(ctx context.Context, job clang.Job) (clang.Result, error) {
	if job.Reusable && s.dir != "" {
		return s.reuse(job, func() (clang.Result, error) { return s.runJob(ctx, job) })
	}
	return s.runJob(ctx, job)
}

func (s *Sandbox) runJob(ctx context.Context, job clang.Job) (clang.Result, error) {
	mem, err := s.clangTurns.take(ctx)
	if err != nil {
		return clang.Result{}, err
	}
	defer func() { s.clangTurns <- mem }()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	limit := s.limits.Time
	if job.Reusable {
		limit *= 30 // it holds nobody's code, and must finish on a slow or busy machine too
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrTime)
	defer cancel()

	space := &quota{left: s.limits.Output, exceeded: func() { stop(ErrOutput) }}
	mem.exceeded = func() { stop(ErrMemory) }
	files := newFileSystem(s.sysroot, job.Files, space)
	stdout, stderr := &stream{quota: space}, &stream{quota: space}
	config := wazero.NewModuleConfig().WithName("").WithArgs(job.Args...).WithStdout(stdout).WithStderr(stderr).
		WithFSConfig(wazero.NewFSConfig().(sysfs.FSConfig).WithSysFSMount(files, "/")).
		WithNanotime(func() int64 {
			// The metered module calls this all the time. wazero turns a panic into the call's error.
			if ctx.Err() != nil {
				panic(sys.NewExitError(sys.ExitCodeContextCanceled))
			}
			return 0
		}, 1)

	instance, err := s.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, mem), s.module, config)
	if err == nil {
		err = instance.Close(ctx)
	}
	if ctx.Err() != nil {
		return clang.Result{}, context.Cause(ctx)
	}
	result := clang.Result{Stdout: stdout.data, Stderr: stderr.data, Files: files.written()}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		result.ExitCode = int(exit.ExitCode())
	} else if err != nil {
		// The cause is a stack trace of nameless functions, of no use to a reader.
		return clang.Result{}, ErrCrash
	}
	return result, nil
}
