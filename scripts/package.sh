#!/usr/bin/env bash
# Usage: package.sh VERSION LDFLAGS OS-ARCH...
# Writes an archive into release/ for each platform. `make package` builds what they embed first.
set -euo pipefail

version=$1 ldflags=$2
shift 2
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p release

for platform in "$@"; do
  name=cmend-$version-$platform
  folder=$stage/$platform/$name
  archive=release/$name.tar.gz
  [[ $platform != windows-* ]] || archive=release/$name.zip

  mkdir -p "$folder"
  GOOS=${platform%-*} GOARCH=${platform#*-} go build -trimpath -ldflags "$ldflags" -o "$folder/" ./cmd/cmend
  cp LICENSE NOTICE.md dist/THIRD-PARTY-LICENSES.txt "$folder"
  go run ./scripts/archive "$stage/$platform" "$archive"
  echo "$archive"
done
