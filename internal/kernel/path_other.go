//go:build !amd64 && !(wasm && go1.27)

package kernel

func vectorPaths() []path { return nil }
