#!/usr/bin/env bash
# Installs the programs that only the tests need, if they are missing: Chromium, gcc with a C library,
# nats-server, and what the tests of the GPU code take of CUDA.
set -euo pipefail

has() { command -v "$1" >/dev/null; }

has_chromium() {
  [[ -n ${CHROMIUM:-} ]] || has chromium || has chromium-browser || has google-chrome || has google-chrome-stable ||
    [[ -d /Applications/Chromium.app || -d '/Applications/Google Chrome.app' ]]
}

has_gcc() { echo '#include <stdio.h>' | gcc -fsyntax-only -xc - 2>/dev/null; }

# Debian puts it in a folder that is only on root's PATH.
has_nats() { has nats-server || [[ -x /usr/sbin/nats-server ]]; }

# NVRTC, and the headers of the driver and cuBLAS. Without --no-deps, cuBLAS itself would add 400 MB.
cuda=$(cd "$(dirname "$0")/.." && pwd)/.cache/cuda
if [[ -e $cuda/installed ]]; then
  :
elif [[ $(uname -sm) == 'Linux x86_64' ]] && has micromamba; then
  rm -rf "$cuda"
  micromamba create --yes --prefix "$cuda" --channel conda-forge --no-deps cuda-version=13.0 \
    cuda-nvrtc=13.0 cuda-nvrtc-dev=13.0 libcublas-dev=13.1.0 cuda-{cccl,crt-dev,cudart-dev,driver-dev}_linux-64=13.0
  touch "$cuda/installed"
else
  echo "The tests of the GPU code will be skipped: they need micromamba and g++, on x86-64 Linux." >&2
fi

if has_chromium && has_gcc && has_nats; then
  exit 0
elif has apt-get; then
  sudo=sudo
  [[ $(id -u) != 0 ]] || sudo=
  packages=()
  has_chromium || packages+=(chromium)
  has_gcc || packages+=(gcc libc6-dev)
  has_nats || packages+=(nats-server)
  $sudo apt-get update
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${packages[@]}"
elif has brew && has_gcc; then
  # On macOS, gcc comes in the same Command Line Tools as make.
  has_chromium || brew install --cask google-chrome
  has_nats || brew install nats-server
else
  echo "The tests need Chromium (on PATH, or named by CHROMIUM), gcc and nats-server. Install them, and run this again." >&2
  exit 1
fi
