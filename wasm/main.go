//go:build js && wasm

// Command wasm is the quick tier in the browser, which web/worker.ts starts.
package main

import (
	"cmend/internal/engine"
	"cmend/wasm/bridge"
)

func main() {
	bridge.Serve(&engine.Engine{}, engine.Refused, nil)
}
