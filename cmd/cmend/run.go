package main

import (
	"context"
	"fmt"

	"cmend/internal/sandbox"
	"cmend/internal/syntax"
)

// startSandbox starts one sandbox. The result is an engine.Compiler, and its Builder builds and runs programs.
// Close it when done.
func startSandbox(ctx context.Context) (*sandbox.Checker, error) {
	box, err := sandbox.Clang(ctx, sandbox.Options{Progress: clangProgress(), Links: syntax.Links})
	if err != nil {
		return nil, fmt.Errorf("cmend cannot start its sandbox: %w", err)
	}
	return box, nil
}
