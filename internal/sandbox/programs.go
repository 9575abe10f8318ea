package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"cmend/internal/run"
	"cmend/internal/sandbox/meter"
)

// programs is the wazero runtime for students' programs. Unlike clang's, it has no cache on disk.
type programs struct {
	mutex   sync.Mutex
	runtime wazero.Runtime
	library wazero.CompiledModule
}

// timeLeft is the key of a context's value: a function that returns the share of a run's time that is left.
type timeLeft struct{}

// start compiles the library that all programs share, once. It is metered, as a program can damage its data.
func (p *programs) start(library []byte) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.library != nil {
		return nil
	}
	metered, err := meter.Add(library)
	if err != nil {
		return err
	}
	ctx := context.Background()
	p.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))
	tick := api.GoFunc(func(ctx context.Context, stack []uint64) {
		left := ctx.Value(timeLeft{}).(func() float64)()
		if ctx.Err() != nil || left < 0 {
			panic(sys.NewExitError(sys.ExitCodeDeadlineExceeded))
		}
		if stack[0] = 0; left < 0.25 {
			stack[0] = 1
		}
	})
	i32, i64 := api.ValueTypeI32, api.ValueTypeI64
	_, err = p.runtime.NewHostModuleBuilder("host").NewFunctionBuilder().
		WithGoFunction(tick, []api.ValueType{i32, i64, i32}, []api.ValueType{i32}).Export("clock_time_get").Instantiate(ctx)
	if err == nil {
		p.library, err = p.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, 2), metered)
	}
	return err
}

func (p *programs) close() error {
	if p.runtime == nil {
		return nil
	}
	return p.runtime.Close(context.Background())
}

// Load makes Sandbox a run.Host.
func (s *Sandbox) Load(ctx context.Context, library, program []byte) (run.Module, error) {
	if err := s.programs.start(library); err != nil {
		return nil, fmt.Errorf("cannot load the C library: %w", err)
	}
	// Compiling takes a turn too, as it needs much memory. With one worker wazero does not notice a cancellation.
	mem, err := s.programTurns.take(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { s.programTurns <- mem }()
	code, err := s.programs.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, 2), program)
	if err != nil {
		return nil, fmt.Errorf("cannot load the program: %w", err)
	}
	return &loaded{s, code}, nil
}

// loaded is a run.Module.
type loaded struct {
	box  *Sandbox
	code wazero.CompiledModule
}

func (l *loaded) Close() error {
	return l.code.Close(context.Background())
}

var anonymous = wazero.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(strings.NewReader(""))

func (l *loaded) Run(ctx context.Context, input []byte) ([]byte, error) {
	mem, err := l.box.programTurns.take(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { l.box.programTurns <- mem }()
	mem.exceeded = func() {} // the guest sees that its memory did not grow
	start := time.Now()
	ctx = context.WithValue(ctx, timeLeft{}, func() float64 { return 1 - time.Since(start).Seconds()/l.box.limits.Time.Seconds() })

	host := l.box.programs
	library, err := host.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, mem), host.library, anonymous)
	if err != nil {
		return nil, err
	}
	defer library.Close(ctx)
	program, err := host.runtime.InstantiateModule(
		experimental.WithImportResolver(ctx, func(string) api.Module { return library }), l.code, anonymous)
	if err != nil {
		return nil, err
	}
	defer program.Close(ctx)

	report, err := drive(ctx, program, library.Memory(), input)
	if _, stopped := errors.AsType[*sys.ExitError](err); stopped {
		if err = context.Cause(ctx); err == nil {
			err = run.ErrTime
		}
	}
	return report, err
}

// drive takes the steps that run.Module describes.
func drive(ctx context.Context, program api.Module, memory api.Memory, input []byte) ([]byte, error) {
	at, err := program.ExportedFunction("input").Call(ctx, uint64(len(input)))
	if err != nil || !memory.Write(uint32(at[0]), input) {
		return nil, errors.Join(errors.New("the program's input does not fit in the sandbox"), err)
	}
	var overflowed uint64
	_, err = program.ExportedFunction("start").Call(ctx)
	if _, stopped := errors.AsType[*sys.ExitError](err); stopped {
		return nil, err
	} else if err != nil && strings.Contains(err.Error(), "stack overflow") { // wazero does not export this error
		overflowed = 1
	}
	if at, _ = program.ExportedFunction("report").Call(ctx, overflowed); at == nil {
		return nil, nil
	}
	size, ok := memory.Read(uint32(at[0]), 4)
	if !ok {
		return nil, nil
	}
	report, _ := memory.Read(uint32(at[0])+4, binary.LittleEndian.Uint32(size))
	return slices.Clone(report), nil
}
