#!/usr/bin/env bash
# Runs every fuzz target for the given time, such as 10s. `go test` takes only one at a time.
set -euo pipefail

# -list prints a package's targets, and then "ok PACKAGE".
go test -list '^Fuzz' ./... |
  awk '/^Fuzz/ { names[n++] = $1 } $1 == "ok" { for (i = 0; i < n; i++) print $2, names[i]; n = 0 }' |
  while read -r package target; do
    echo "== $package $target"
    go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 100x "$package"
  done
