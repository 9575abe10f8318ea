package meter

import (
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// module exports f(n int32) int32, function 1, with the given instructions.
func module(code ...byte) []byte {
	const i64Type, memorySection, exportSection = 0x7e, 5, 7
	out := []byte(magic)
	for _, s := range []section{
		{typeSection, []byte{2, functionType, 3, i32Type, i64Type, i32Type, 1, i32Type, functionType, 1, i32Type, 1, i32Type}},
		{importSection, []byte("\x01\x16wasi_snapshot_preview1\x0eclock_time_get\x00\x00")},
		{functionSection, []byte{1, 1}},
		{memorySection, []byte{1, 0, 1}},
		{globalSection, []byte{0}},
		{exportSection, []byte("\x01\x01f\x00\x01")},
		{codeSection, appendSized([]byte{1}, slices.Concat([]byte{0}, code, []byte{opEnd}))},
	} {
		out = appendSized(append(out, s.id), s.body)
	}
	return out
}

// run returns f(n) and how often the clock was read.
func run(t *testing.T, plain []byte, n uint64) (result uint64, readings int) {
	t.Helper()
	metered, err := Add(plain)
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntime(t.Context())
	defer func() { _ = runtime.Close(t.Context()) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	instance, err := runtime.InstantiateWithConfig(t.Context(), metered,
		wazero.NewModuleConfig().WithNanotime(func() int64 { readings++; return 0 }, 1))
	if err != nil {
		t.Fatal(err)
	}
	results, err := instance.ExportedFunction("f").Call(t.Context(), n)
	if err != nil {
		t.Fatal(err)
	}
	return results[0], readings
}

const localGet, localTee, brIf, opElse, i32Add, f32Const = 0x20, 0x22, 0x0d, 0x05, 0x6a, 0x43

func TestLoopWithoutCalls(t *testing.T) {
	// do {} while (--n); return 3; The constants hold bytes that look like a loop.
	loop := module(f32Const, opLoop, opLoop, opLoop, opLoop, opDrop,
		opLoop, emptyBlock, localGet, 0, opI32Const, 1, opI32Sub, localTee, 0, brIf, 0, opEnd, opI32Const, opLoop)
	if result, readings := run(t, loop, 10*Interval); result != 3 || readings != 10 {
		t.Errorf("got %d after %d readings", result, readings)
	}
}

func TestRecursionWithoutLoops(t *testing.T) {
	// return n ? f(n - 1) + f(n - 1) : 1;
	recurse := []byte{localGet, 0, opI32Const, 1, opI32Sub, opCall, 1}
	tree := module(slices.Concat([]byte{localGet, 0, opIf, i32Type}, recurse, recurse, []byte{i32Add, opElse, opI32Const, 1, opEnd})...)
	if result, readings := run(t, tree, 20); result != 1<<20 || readings != (1<<21-1)/Interval {
		t.Errorf("got %d after %d readings", result, readings)
	}
}

func TestBadModules(t *testing.T) {
	whole := module(opI32Const, 0)
	for length := range len(whole) {
		if _, err := Add(whole[:length]); err == nil {
			t.Errorf("the first %d bytes were taken for a module", length)
		}
	}
	if _, err := Add(module(0xfd, 0x0c)); err == nil {
		t.Error("an unknown instruction was skipped")
	}
}
