// Command pack turns the npm package @yowasp/clang into the files that package assets embeds.
//
//	go run ./internal/assets/pack TARBALL OUTDIR
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/klauspost/compress/zstd"

	"cmend/internal/sandbox/meter"
)

const (
	release = "@yowasp/clang@21.1.4-3"
	// integrity is what `npm view RELEASE dist.integrity` prints.
	integrity = "sha512-xeAA7iFvDZ/C32d/h/BDSpmxEZePnorpi+EfaORDWwJN3c9rFXHvUVoHb+alo8U8jNaxJMWBLLGecT55D/YQKA=="
)

// pieceSize is what a broken download of the offline pack loses at most. The pack serves these very files.
const pieceSize = 1 << 20

// The sysroot is the C library and, of clang's own headers, those that the C standard names.
var (
	forC      = regexp.MustCompile(`^(lib/|include/wasm32-wasip1/|include/(_*std\w+|float|limits|inttypes|iso646|tgmath)\.h$)`)
	cPlusPlus = regexp.MustCompile(`c\+\+`)
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: pack TARBALL OUTDIR")
		os.Exit(2)
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(tarball, dir string) error {
	files, err := readPackage(tarball)
	if err != nil {
		return err
	}
	module, err := packModule(files["package/gen/llvm.core.wasm"])
	if err != nil {
		return err
	}
	sysroot, err := packSysroot(files["package/gen/llvm-resources.tar"])
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for i, piece := range slices.Collect(slices.Chunk(module, pieceSize)) {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("clang-%02d.bin", i)), piece, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "sysroot.zip"), sysroot, 0o644)
}

func readPackage(tarball string) (map[string][]byte, error) {
	data, err := os.ReadFile(tarball)
	if err != nil {
		return nil, err
	}
	if sum := sha512.Sum512(data); "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != integrity {
		return nil, fmt.Errorf("%s does not have the pinned hash of %s; delete it and run `make` again", tarball, release)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readTar(unzipped)
}

func readTar(r io.Reader) (map[string][]byte, error) {
	files := map[string][]byte{}
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg {
			if files[path.Clean(header.Name)], err = io.ReadAll(archive); err != nil {
				return nil, err
			}
		}
	}
}

// packModule meters the module here, once, so that no start of cmend pays for it.
func packModule(module []byte) ([]byte, error) {
	module, err := meter.Add(module)
	if err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(module, nil), encoder.Close()
}

// packSysroot makes a zip, whose files can be unpacked one at a time.
func packSysroot(resources []byte) ([]byte, error) {
	files, err := readTar(bytes.NewReader(resources))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !forC.MatchString(name) || cPlusPlus.MatchString(name) {
			continue
		}
		file, err := archive.Create("usr/" + name)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}
