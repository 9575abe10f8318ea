//go:build nocuda || !(linux || windows)

package cuda

import "errors"

const driverFile, nvrtcFile, cublasFile, defaultRoot = "", "", "", ""

var (
	libraryFolders []string
	errNoCUDA      = errors.New("this build of cmend has no CUDA")
)

func openLibrary(string) (uintptr, error) { return 0, errNoCUDA }
func bind(any, uintptr, string) error     { return errNoCUDA }
