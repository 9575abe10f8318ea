//go:build js && wasm

package main

import (
	"context"
	"fmt"
	"syscall/js"

	"cmend/internal/run"
	"cmend/internal/sandbox/meter"
	"cmend/wasm/bridge"
)

// programs is a run.Host on web/program-host.ts. Go has one thread here, and no call yields it, so it needs no lock.
type programs struct {
	library js.Value
}

// Load meters the library, as a program can damage its data.
func (p *programs) Load(_ context.Context, library, program []byte) (run.Module, error) {
	if p.library.IsUndefined() {
		metered, err := meter.Add(library)
		if err == nil {
			p.library, err = compile(metered)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot load the C library: %w", err)
		}
	}
	code, err := compile(program)
	if err != nil {
		return nil, fmt.Errorf("cannot load the program: %w", err)
	}
	return loaded{p.library, code}, nil
}

func compile(module []byte) (js.Value, error) {
	result, err := call("compile", bridge.Array(module))
	return result.Get("module"), err
}

// loaded is a run.Module.
type loaded struct {
	library, code js.Value
}

func (l loaded) Run(ctx context.Context, input []byte) ([]byte, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	ending, err := call("run", l.library, l.code, bridge.Array(input))
	if err != nil {
		return nil, err
	}
	if ending.Get("late").Truthy() {
		return nil, run.ErrTime
	}
	return bridge.Bytes(ending.Get("report")), nil
}

// Close leaves the code to the browser's collector.
func (loaded) Close() error { return nil }
