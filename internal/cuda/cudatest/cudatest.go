// Package cudatest lets tests open a cuda.Device without a GPU. NVRTC is the real one. The driver and cuBLAS are
// a stand-in, testdata/standin.cpp, which runs the kernels' source on the CPU.
package cudatest

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"cmend/internal/cuda"
)

//go:embed testdata
var files embed.FS

// Toolkit returns the folder with NVIDIA's include and lib, or skips the test.
func Toolkit(tb testing.TB) string {
	tb.Helper()
	_, file, _, _ := runtime.Caller(0)
	folder := filepath.Join(file, "../../../../.cache/cuda/targets/x86_64-linux")
	if _, err := os.Stat(folder); err != nil {
		tb.Skip("NVRTC and NVIDIA's headers are missing; `make test-tools` installs them")
	}
	if _, err := exec.LookPath("g++"); err != nil {
		tb.Skip("g++ is missing")
	}
	return folder
}

// Kernels returns the names of all the kernels.
func Kernels() (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^KERNEL (\w+)`).FindAllStringSubmatch(cuda.Source(), -1) {
		names = append(names, match[1])
	}
	return names
}

// StandIn makes cuda.Open find the stand-in until the test ends. It is built once for each version of its sources.
func StandIn(tb testing.TB) {
	tb.Helper()
	toolkit, sources := Toolkit(tb), cuda.Source()
	for _, name := range []string{"standin.cpp", "warp.h"} {
		text, _ := files.ReadFile("testdata/" + name)
		sources += string(text)
	}
	root := filepath.Join(toolkit, fmt.Sprintf("standin-%.8x", sha256.Sum256([]byte(sources))))
	if _, err := os.Stat(root); err != nil {
		if err := build(root, toolkit); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Setenv("CUDA_PATH", root)
}

// Open returns a device on the stand-in.
func Open(tb testing.TB) *cuda.Device {
	tb.Helper()
	StandIn(tb)
	d, err := cuda.Open()
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

// build makes root appear whole, as the tests of another package may be building it too.
func build(root, toolkit string) error {
	stage, err := os.MkdirTemp(toolkit, "stage")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	lib := filepath.Join(stage, "lib")
	if err := errors.Join(
		os.CopyFS(stage, files), os.WriteFile(filepath.Join(stage, "kernels.cu"), []byte(cuda.Source()), 0o644), os.Mkdir(lib, 0o755),
		os.Symlink("libcuda.so.1", filepath.Join(lib, "libcublas.so.13")),
		// NVRTC lies apart, as it would ask a driver in its own folder for functions that are not public.
		os.Symlink("../lib", filepath.Join(stage, "lib64")),
	); err != nil {
		return err
	}
	// A fortified longjmp refuses to change stacks.
	command := exec.Command("g++", "-std=c++17", "-O1", "-U_FORTIFY_SOURCE", "-shared", "-fPIC", "-I.", "-I../include",
		"-DENTRIES=ENTRY("+strings.Join(Kernels(), ")ENTRY(")+")", "testdata/standin.cpp", "-o", "lib/libcuda.so.1")
	command.Dir = stage
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building the stand-in: %w\n%s", err, out)
	}
	if err := os.Rename(stage, root); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
