#!/usr/bin/env bash
# Checks which packages may depend on which.
set -euo pipefail

broken=0

# forbid RULE FIELD PATTERN PACKAGE... reports each entry of a package's FIELD that matches PATTERN.
# The field is Imports for direct imports, or Deps for all that the package reaches.
forbid() {
  local rule=$1 field=$2 pattern=$3 edges
  shift 3
  edges=$(go list -f "{{range .$field}}{{\$.ImportPath}} -> {{.}}{{\"\\n\"}}{{end}}" "$@")
  if grep -E -e "$pattern" <<<"$edges" | grep -vE -e "${except:-^$}" >&2; then
    echo "The imports above break a rule: $rule." >&2
    broken=1
  fi
}

forbid 'nothing in internal/ reaches training/' Deps '-> cmend/training(/|$)' ./internal/...
for field in Imports TestImports XTestImports; do
  except='^cmend/training[/ ]' forbid 'only training/ imports gorgonia' $field '-> gorgonia\.org/' ./...
done
GOOS=js GOARCH=wasm forbid 'wasm/ reaches neither gorgonia, wazero, cuda nor assets' \
  Deps '-> (gorgonia\.org/|github\.com/tetratelabs/wazero|cmend/internal/(assets|cuda))' ./wasm/...
except='-> cmend/internal/engine(/runner)?$' forbid 'of our packages, backend/api imports only engine' Imports '-> cmend/' ./backend/api
forbid 'internal/clang reaches no wazero' Deps '-> github\.com/tetratelabs/wazero' ./internal/clang/...

exit $broken
