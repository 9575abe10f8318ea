package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherTarballIsRefused(t *testing.T) {
	tarball, out := filepath.Join(t.TempDir(), "clang.tgz"), t.TempDir()
	if err := os.WriteFile(tarball, []byte("something else"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := pack(tarball, out); err == nil || !strings.Contains(err.Error(), "pinned hash") {
		t.Errorf("got %v", err)
	}
	if written, _ := os.ReadDir(out); len(written) > 0 {
		t.Errorf("%v was written", written)
	}
}
