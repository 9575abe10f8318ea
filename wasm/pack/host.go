//go:build js && wasm

package main

import (
	"context"
	"errors"
	"syscall/js"

	"cmend/internal/clang"
	"cmend/wasm/bridge"
)

// call calls a method of the global `cmendHost`, which returns {error} where it would throw.
func call(method string, args ...any) (js.Value, error) {
	result := js.Global().Get("cmendHost").Call(method, args...)
	if message := result.Get("error"); !message.IsUndefined() {
		return result, errors.New(message.String())
	}
	return result, nil
}

// compiler is a clang.Runner on web/clang-host.ts. It heeds no context: the page ends the whole worker.
type compiler struct{}

func (compiler) Run(_ context.Context, job clang.Job) (clang.Result, error) {
	args := make([]any, len(job.Args))
	for i, arg := range job.Args {
		args[i] = arg
	}
	files := make(map[string]any, len(job.Files))
	for name, data := range job.Files {
		files[name] = bridge.Array(data)
	}
	result, err := call("clang", map[string]any{"args": args, "files": files, "reusable": job.Reusable})
	if err != nil {
		return clang.Result{}, err
	}
	written := map[string][]byte{}
	for list, i := result.Get("files"), 0; i < list.Length(); i++ {
		written[list.Index(i).Index(0).String()] = bridge.Bytes(list.Index(i).Index(1))
	}
	return clang.Result{
		ExitCode: result.Get("exitCode").Int(),
		Stdout:   bridge.Bytes(result.Get("stdout")),
		Stderr:   bridge.Bytes(result.Get("stderr")),
		Files:    written,
	}, nil
}
