//go:build !nocuda

package cuda

import "github.com/ebitengine/purego"

const (
	driverFile  = "libcuda.so.1"
	nvrtcFile   = "libnvrtc.so.%d"
	cublasFile  = "libcublas.so.%d"
	defaultRoot = "/usr/local/cuda"
)

var libraryFolders = []string{"lib64", "lib"}

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func bind(function any, library uintptr, name string) error {
	symbol, err := purego.Dlsym(library, name)
	if err == nil {
		purego.RegisterFunc(function, symbol)
	}
	return err
}
