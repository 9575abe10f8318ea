//go:build js && wasm

// Command pack is the offline pack's engine: the full tier, on the clang that web/pack-worker.ts hosts.
package main

import (
	"cmend/internal/clang"
	"cmend/internal/engine"
	"cmend/internal/syntax"
	"cmend/wasm/bridge"
)

func main() {
	bridge.Serve(&engine.Engine{Compiler: clang.New(runner{}, syntax.Links)}, nil)
}
