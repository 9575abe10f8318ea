package assets

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMissingOrDamagedFilesSayToRunMake(t *testing.T) {
	junk := &fstest.MapFile{Data: []byte("junk")}
	for _, files := range []fstest.MapFS{{}, {"built/clang-00.bin": junk, "built/sysroot.zip": junk}} {
		_, noModule := module(files)
		_, noSysroot := sysroot(files)
		_, noPage := page(files)
		for _, err := range []error{noModule, noSysroot, noPage} {
			if err == nil || !strings.Contains(err.Error(), "run `make`") {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestPageIsAtTheTop(t *testing.T) {
	files, err := page(fstest.MapFS{"built/page/index.html": {}, "built/sysroot.zip": {}})
	if err != nil {
		t.Fatal(err)
	}
	if names, _ := fs.Glob(files, "*"); len(names) != 1 || names[0] != "index.html" {
		t.Errorf("got %v", names)
	}
}

func TestSysrootIsForC(t *testing.T) {
	files, err := Sysroot()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"usr/include/stdarg.h": true, "usr/include/wasm32-wasip1/stdio.h": true, "usr/lib/wasm32-wasip1/libc.a": true,
		"usr/include/immintrin.h": false, "usr/lib/wasm32-wasip1/libc++.a": false,
	} {
		if _, err := fs.Stat(files, name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestThePackAddsNoSecondClang(t *testing.T) {
	piece, err := built.ReadFile("built/page/pack/clang-01.bin")
	if err != nil {
		t.Fatal(err)
	}
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if copies := bytes.Count(binary, piece); copies != 1 {
		t.Errorf("the binary holds %d copies", copies)
	}
}
