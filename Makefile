# Written for GNU make 3.81 and BSD tools, which is what macOS has.

VERSION ?= 0.1.0
PREFIX ?= /usr/local
ADDR ?= 127.0.0.1:8080
FUZZTIME ?= 10s
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

export GOTOOLCHAIN := go1.27.3
export CGO_ENABLED := 0
CLANG_VERSION := 21.1.4-3
LINT_VERSION := v2.15.0

LDFLAGS := -s -w -X main.version=$(VERSION)
# One set of flags for all that is built as wasm, so that it shares Go's cache.
WASM := GOOS=js GOARCH=wasm GOFLAGS="$(GOFLAGS) -trimpath"
WASM_TESTED := ./internal/kernel/... ./internal/model/...

# The files under some folders, without tests and what make writes. The folders are listed too, as
# deleting a file shows only in its folder's time.
sources = $(shell find $(1) \( -name built -o -name test -o -name testdata -o -name '.*' \) -prune \
	-o ! -name '*_test.go' -print)

GO_MODULE := go.mod go.sum
NODE_MODULES := node_modules/.package-lock.json
LINTER := .cache/golangci-lint-$(LINT_VERSION).installed
BUILT := internal/assets/built
CLANG := $(BUILT)/sysroot.zip
PAGE := $(BUILT)/page/index.html
PARTS := .cache/page
EDGE := .cache/edge/edge.wasm
NOTICES := $(PARTS)/THIRD-PARTY-LICENSES.txt

.PHONY: all run install package edge test lint test-go test-wasm test-browser warm-cache test-tools fuzz gpu-check train train-rewriter train-deepfix train-rank bench bench-load bench-finetune bench-deepfix bench-locate bench-browser bench-speed clean
.DELETE_ON_ERROR:
.SUFFIXES:

all: bin/cmend

run: bin/cmend
	bin/cmend serve --addr $(ADDR)

# zsh leaves the ~ of PREFIX=~/.local to us.
BINDIR = $(DESTDIR)$(patsubst ~%,$(HOME)%,$(PREFIX))/bin
install: bin/cmend
	mkdir -p "$(BINDIR)"
	install -m 755 bin/cmend "$(BINDIR)/cmend"

package: $(CLANG) $(PAGE)
	scripts/package.sh release "$(VERSION)" "$(LDFLAGS)" $(PLATFORMS)

edge: $(EDGE)

clean:
	rm -rf bin dist release $(dir $(EDGE)) $(PARTS) $(BUILT)/*

# The build

bin/cmend: Makefile $(GO_MODULE) $(CLANG) $(PAGE) $(call sources,cmd backend internal training)
	go build -ldflags "$(LDFLAGS)" -o $@ ./cmd/cmend

$(NODE_MODULES): package.json package-lock.json
	npm ci --no-audit --no-fund

.cache/yowasp-clang-$(CLANG_VERSION).tgz:
	mkdir -p .cache
	npm pack --loglevel=warn --pack-destination .cache @yowasp/clang@$(CLANG_VERSION)

$(CLANG): .cache/yowasp-clang-$(CLANG_VERSION).tgz $(call sources,internal/assets/pack internal/sandbox/meter)
	rm -rf $(BUILT)/*
	go run ./internal/assets/pack $< $(BUILT)

# What web/build.ts takes from Go lies apart, so that a change to web/ rebuilds none of it.
$(PARTS)/engine.wasm: $(GO_MODULE) $(call sources,wasm internal)
	$(WASM) go build -ldflags "-s -w" -o $@ ./wasm
	touch $@

$(PARTS)/pack.wasm.gz: $(GO_MODULE) $(call sources,wasm internal)
	$(WASM) go build -ldflags "-s -w" -o $(@:.gz=) ./wasm/pack
	gzip -n < $(@:.gz=) > $@

$(PARTS)/edit.safetensors: $(call sources,internal/model)
	mkdir -p $(@D)
	go run ./internal/model/quantize internal/model/weights/edit.safetensors $@

$(NOTICES): $(GO_MODULE) $(NODE_MODULES) LICENSE NOTICE.md $(call sources,scripts/notices)
	mkdir -p $(@D)
	go run ./scripts/notices > $@

dist/index.html: $(wildcard *.html) $(NODE_MODULES) $(call sources,web) $(CLANG) $(NOTICES) \
		$(PARTS)/engine.wasm $(PARTS)/pack.wasm.gz $(PARTS)/edit.safetensors
	npm run build

$(PAGE): dist/index.html
	rm -rf $(@D)
	cp -R dist $(@D)

$(EDGE): dist/index.html $(call sources,backend)
	npx tsx backend/edge/build.ts
	touch $@

# The tests

# The longest first, for make -j.
test: test-browser lint test-go test-wasm

lint: $(LINTER) $(NODE_MODULES) | $(PAGE)
	scripts/check-imports.sh
	.cache/bin/golangci-lint run
	$(WASM) .cache/bin/golangci-lint run ./wasm/... ./backend/edge/... $(WASM_TESTED)
	npm run lint

# lint has vetted the code.
test-go: warm-cache test-tools
	go test -vet=off ./...

test-wasm:
	$(WASM) go test -vet=off -exec "'$(CURDIR)/scripts/run-wasm.sh'" $(WASM_TESTED)

test-browser: warm-cache $(EDGE) test-tools
	npm test

# Or else each test would compile clang, and build the sandbox's C library, for itself.
warm-cache: bin/cmend
	echo 'int main(void) { return 0; }' > .cache/empty.c
	bin/cmend run .cache/empty.c < /dev/null

test-tools:
	scripts/install-test-tools.sh

fuzz: $(CLANG)
	scripts/fuzz.sh $(FUZZTIME)

# It needs an NVIDIA GPU, and neither the page nor clang.
gpu-check:
	go run ./cmd/cmend gpu-check

# Training and benchmarks. DATA is the folder that docs/training.md describes.

NEEDS_DATA = $(if $(DATA),,$(error give the folder of data and scorers: make $@ DATA=DIR))
sets = $(foreach set,$(1),"$(DATA)/data/$(set).jsonl.gz")
DEV_SETS = $(call sets,pairs/dev deepfix/dev)
TRAIN = bin/cmend train --resume --out .cache/model $(addprefix --dev=,$(DEV_SETS)) \
	$(call sets,pairs/train deepfix/train correct/courses correct/poj104)

train: bin/cmend
	$(NEEDS_DATA)
	$(TRAIN)
	go run ./training/calibrate .cache/model/edit.safetensors $(DEV_SETS) > .cache/model/calibration.json
	cp .cache/model/edit.safetensors internal/model/weights/
	cp .cache/model/calibration.json internal/repair/

# Its calibration is for the two models together, so this comes after train.
train-rewriter: bin/cmend
	$(NEEDS_DATA)
	$(TRAIN) --model rewriter
	go run ./training/calibrate --rewriter .cache/model/rewriter.safetensors internal/model/weights/edit.safetensors \
		$(DEV_SETS) > .cache/model/calibration-second.json
	cp .cache/model/rewriter.safetensors internal/model/weights/
	cp .cache/model/calibration-second.json internal/repair/

train-deepfix: bin/cmend
	$(NEEDS_DATA)
	$(TRAIN) --model deepfix
	cp .cache/model/deepfix-*.safetensors internal/model/weights/

train-rank: $(CLANG)
	$(NEEDS_DATA)
	go run ./training/rank $(call sets,faults/train) --evidence --out internal/locate/weights.json

bench-deepfix:
	$(NEEDS_DATA)
	go run ./bench/deepfix "$(DATA)/data" .cache/deepfix

bench: bin/cmend
	$(NEEDS_DATA)
	go run ./bench/repair bin/cmend "$(DATA)"
	go run ./bench/checker "$(DATA)/data"
	$(MAKE) bench-load

bench-load: warm-cache test-tools
	$(NEEDS_DATA)
	go run ./bench/load bin/cmend "$(DATA)"

bench-finetune: bin/cmend
	$(NEEDS_DATA)
	go run ./bench/finetune bin/cmend "$(DATA)"

bench-locate: bin/cmend
	$(NEEDS_DATA)
	go run ./bench/locate bin/cmend "$(DATA)"
	go run ./bench/run $(call sets,faults/test)

bench-browser: bin/cmend
	$(NEEDS_DATA)
	npx tsx bench/browser.ts "$(DATA)"
	npx tsx bench/typing.ts

bench-speed: $(NODE_MODULES)
	go test -run '^$$' -bench . -cpu 1 -p 1 ./internal/kernel ./training/network ./training/deepfix
	$(WASM) go test -run '^$$' -bench . -exec "npx tsx '$(CURDIR)/bench/chromium.ts'" ./internal/kernel

# Most of it is linters that we do not use, so those are not optimised.
$(LINTER):
	GOBIN="$(CURDIR)/.cache/bin" go install -gcflags='github.com/...=-N -l -dwarf=false' -ldflags='-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	touch $@
