//go:build js && wasm

// Command wasm is the quick tier in the browser. It sets the global `cmend`, which web/worker.ts calls.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"

	"cmend/internal/engine"
	"cmend/internal/kernel"
	"cmend/internal/source"
)

type quickTier struct {
	engine  engine.Engine
	dialect source.Dialect
}

func main() {
	var tier quickTier
	js.Global().Set("cmend", map[string]any{
		"kernel": kernel.Name(),
		"load":   export(tier.load),
		"fix":    export(tier.fix),
	})
	select {}
}

// export makes a JavaScript function that returns {json} or {error, refused}.
func export(call func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		var encoded []byte
		value, err := call(args)
		if err == nil {
			encoded, err = json.Marshal(value)
		}
		if err != nil {
			return map[string]any{"error": err.Error(), "refused": engine.Refused(err)}
		}
		return map[string]any{"json": string(encoded)}
	})
}

// load takes the weights as a Uint8Array and the dialect as JSON.
func (t *quickTier) load(args []js.Value) (any, error) {
	weights := make([]byte, args[0].Length())
	js.CopyBytesToGo(weights, args[0])
	proposer, err := engine.LoadProposer(weights)
	if err != nil {
		return nil, fmt.Errorf("reading the model: %w", err)
	}
	if err := json.Unmarshal([]byte(args[1].String()), &t.dialect); err != nil {
		return nil, fmt.Errorf("reading the dialect in settings.json: %w", err)
	}
	t.engine = engine.Engine{Proposer: proposer}
	return true, nil
}

// fix takes a program and returns its answer.
func (t *quickTier) fix(args []js.Value) (any, error) {
	return t.engine.Fix(context.Background(), engine.Request{Code: args[0].String(), Dialect: t.dialect})
}
