//go:build !nocuda

package cuda

import (
	"fmt"
	"path/filepath"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/windows"
)

const (
	driverFile  = "nvcuda.dll"
	nvrtcFile   = "nvrtc64_%d0_0.dll"
	cublasFile  = "cublas64_%d.dll"
	defaultRoot = "" // the toolkit's installer sets CUDA_PATH
)

var libraryFolders = []string{`bin\x64`, "bin"}

// openLibrary never looks in the current folder, which may hold a student's files.
func openLibrary(path string) (uintptr, error) {
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(path) {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	library, err := windows.LoadLibraryEx(path, 0, flags)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return uintptr(library), nil
}

func bind(function any, library uintptr, name string) error {
	symbol, err := windows.GetProcAddress(windows.Handle(library), name)
	if err == nil {
		purego.RegisterFunc(function, symbol)
	}
	return err
}
