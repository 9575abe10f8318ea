//go:build js && wasm

// Command pack is the offline pack's engine: the full tier and the sandbox, on what web/pack-worker.ts hosts.
package main

import (
	"context"

	"cmend/internal/clang"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/syntax"
	"cmend/wasm/bridge"
)

func main() {
	checker := clang.New(compiler{}, syntax.Links)
	r := &runner.Runner{Engine: engine.Engine{Compiler: checker}, Builder: run.NewBuilder(checker, &programs{})}
	bridge.Serve(&r.Engine, runner.Refused, map[string]bridge.Call{
		"run": bridge.Method(func(ctx context.Context, request runner.RunRequest, dialect source.Dialect) (any, error) {
			request.Dialect = dialect
			return r.Run(ctx, request)
		}),
		"locate": bridge.Method(func(ctx context.Context, request runner.LocateRequest, dialect source.Dialect) (any, error) {
			request.Dialect = dialect
			return r.Locate(ctx, request)
		}),
	})
}
