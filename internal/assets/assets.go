// Package assets embeds what make builds: clang with its sysroot, and the page. Nothing is unpacked until it
// is asked for.
package assets

import (
	"archive/zip"
	"bytes"
	"embed"
	"fmt"
	"io/fs"

	"github.com/klauspost/compress/zstd"
)

// built has clang's pieces twice, at its top and in the page's pack. The linker stores equal files once.
//
//go:embed all:built
var built embed.FS

// Module returns clang and wasm-ld as one WASI module, metered by package meter. Each call decompresses it
// afresh, some 75 MB.
func Module() ([]byte, error) {
	return module(built)
}

// Sysroot returns clang's C headers and libraries, under usr/include and usr/lib.
func Sysroot() (fs.FS, error) {
	return sysroot(built)
}

// Page returns the static files of the web page, with index.html at the top.
func Page() (fs.FS, error) {
	return page(built)
}

func module(files fs.FS) ([]byte, error) {
	names, _ := fs.Glob(files, "built/clang-*.bin") // fails only for a bad pattern
	if len(names) == 0 {
		return nil, missing("clang")
	}
	pieces := make([][]byte, len(names))
	for i, name := range names {
		pieces[i], _ = fs.ReadFile(files, name) // an embedded file cannot fail to be read
	}
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	unpacked, err := decoder.DecodeAll(bytes.Join(pieces, nil), nil)
	if err != nil {
		return nil, damaged("clang", err)
	}
	return unpacked, nil
}

func sysroot(files fs.FS) (fs.FS, error) {
	packed, err := fs.ReadFile(files, "built/sysroot.zip")
	if err != nil {
		return nil, missing("clang's headers")
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damaged("clang's headers", err)
	}
	return archive, nil
}

func page(files fs.FS) (fs.FS, error) {
	if _, err := fs.Stat(files, "built/page/index.html"); err != nil {
		return nil, missing("the web page")
	}
	return fs.Sub(files, "built/page")
}

func missing(what string) error {
	return fmt.Errorf("this cmend was built without %s; run `make` in its source folder", what)
}

func damaged(what string, err error) error {
	return fmt.Errorf("this cmend holds a damaged copy of %s (%w); run `make` in its source folder", what, err)
}
