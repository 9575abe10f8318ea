// Command archive packs what is in a folder as a .zip or a .tar.gz. It is here because a fresh Debian
// has no zip program, and macOS's tar adds files of its own.
//
//	go run ./scripts/archive FOLDER ARCHIVE
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"log"
	"os"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: archive FOLDER ARCHIVE")
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("archive: ", err)
	}
}

func pack(folder, path string) (err error) {
	var packed bytes.Buffer
	if strings.HasSuffix(path, ".zip") {
		archive := zip.NewWriter(&packed)
		err = errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close())
	} else {
		compressor := gzip.NewWriter(&packed)
		archive := tar.NewWriter(compressor)
		err = errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close(), compressor.Close())
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
