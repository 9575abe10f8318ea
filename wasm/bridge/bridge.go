//go:build js && wasm

// Package bridge offers the engine to JavaScript as the global `cmend`, which web/engine.ts calls.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"

	"cmend/internal/engine"
	"cmend/internal/kernel"
	"cmend/internal/source"
)

// Call answers a call from JavaScript.
type Call func(args []js.Value) (any, error)

// Serve sets the global, with load, fix and the given methods, and never returns. load gives e its proposer.
// refused tells the errors that blame the input.
func Serve(e *engine.Engine, refused func(error) bool, methods map[string]Call) {
	load := func(args []js.Value) (_ any, err error) {
		if e.Proposer, err = engine.LoadProposer(Bytes(args[0])); err != nil {
			return nil, fmt.Errorf("reading the model: %w", err)
		}
		return true, nil
	}
	fix := Method(func(ctx context.Context, request engine.Request, dialect source.Dialect) (any, error) {
		request.Dialect = dialect
		return e.Fix(ctx, request)
	})
	global := map[string]any{"kernel": kernel.Name(), "load": export(load, refused), "fix": export(fix, refused)}
	for name, method := range methods {
		global[name] = export(method, refused)
	}
	js.Global().Set("cmend", global)
	select {}
}

// Method makes a call that takes a request and a dialect, each as JSON.
func Method[Request any](answer func(context.Context, Request, source.Dialect) (any, error)) Call {
	return func(args []js.Value) (any, error) {
		var request Request
		if err := json.Unmarshal([]byte(args[0].String()), &request); err != nil {
			return nil, fmt.Errorf("reading the request: %w", err)
		}
		var dialect source.Dialect
		if err := json.Unmarshal([]byte(args[1].String()), &dialect); err != nil {
			return nil, fmt.Errorf("reading the course's dialect: %w", err)
		}
		return answer(context.Background(), request, dialect)
	}
}

// export makes a JavaScript function that returns {json} or {error, refused}.
func export(call Call, refused func(error) bool) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		var encoded []byte
		value, err := call(args)
		if err == nil {
			encoded, err = json.Marshal(value)
		}
		if err != nil {
			return map[string]any{"error": err.Error(), "refused": refused(err)}
		}
		return map[string]any{"json": string(encoded)}
	})
}

// Bytes copies a Uint8Array.
func Bytes(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// Array copies data into a Uint8Array.
func Array(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
