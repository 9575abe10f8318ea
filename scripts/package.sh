#!/usr/bin/env bash
# Usage: package.sh FOLDER VERSION LDFLAGS OS-ARCH...
# Writes an archive into FOLDER for each platform, the USB kit and the npm package.
# `make package` builds what they embed first.
set -euo pipefail

out=$1 version=$2 ldflags=$3
shift 3
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$out"

for platform in "$@"; do
  name=cmend-$version-$platform
  folder=$stage/$platform/$name
  archive=$out/$name.tar.gz
  [[ $platform != windows-* ]] || archive=$out/$name.zip

  mkdir -p "$folder"
  GOOS=${platform%-*} GOARCH=${platform#*-} go build -trimpath -ldflags "$ldflags" -o "$folder/" ./cmd/cmend
  cp LICENSE NOTICE.md dist/THIRD-PARTY-LICENSES.txt "$folder"
  go run ./scripts/archive "$stage/$platform" "$archive"
  echo "$archive"
done

npx tsx web/bundle/release.ts "$version" "$stage"
go run ./scripts/archive "$stage/usb" "$out/cmend-$version-usb.zip"
echo "$out/cmend-$version-usb.zip"
echo "$out/$(npm pack --loglevel=warn --pack-destination "$out" "$stage/npm")"
