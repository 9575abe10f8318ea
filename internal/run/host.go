package run

import (
	"context"
	"errors"
)

// Host runs WebAssembly: wazero, or a browser. It needs no WASI, as a program's input, output and files all lie in
// its own memory. It is safe for concurrent use.
type Host interface {
	// Load compiles two modules. The runtime is the same for every program, so the host should compile it once.
	// It must store nothing of the program.
	Load(ctx context.Context, runtime, program []byte) (Module, error)
}

// Module is a loaded program.
type Module interface {
	// Run takes these steps, on fresh instances. Every parameter and result is an i32.
	//
	//	r = instantiate(runtime, {host: {clock_time_get: (_, _: i64, _) => 0}})  // see below
	//	p = instantiate(program, {runtime: r.exports})
	//	at = p.input(len(input)); copy input to r.memory[at:]
	//	p.start()                    // always ends in a trap
	//	at = p.report(overflowed)    // 1 if start overflowed the host's stack, else 0
	//	return r.memory[at+4:][:n]   // n is the little-endian uint32 at r.memory[at:]
	//
	// clock_time_get is called all the time, so a host can stop the run there. If it returns 1, the time is nearly up:
	// the run then ends by itself, with its line and its output.
	// If report traps, or its result is not inside the memory, Run returns no bytes and no error.
	Run(ctx context.Context, input []byte) (report []byte, err error)
	// Close frees the program's code. No run may be going on.
	Close() error
}

// ErrTime is what a Module returns, if it has a clock, for a run that fuel did not stop in time.
var ErrTime = errors.New("the program ran out of time")
