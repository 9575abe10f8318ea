#!/usr/bin/env bash
# Runs a Go wasm program under Node, for `go test -exec`. The environment is emptied because Go's wasm
# runtime has only a few kilobytes for it.
set -euo pipefail
exec env -i PATH="$PATH" bash "$(go env GOROOT)/lib/wasm/go_js_wasm_exec" "$@"
