package cuda

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
)

// versions lists the major versions of CUDA that this package is written for, the newest first.
var versions = []int{13, 12}

// libraryPaths lists where a library may be: under CUDA_PATH, where the system looks, and where CUDA is installed by default.
func libraryPaths(file string) (paths []string) {
	under := func(root string) {
		for _, folder := range libraryFolders {
			if root != "" {
				paths = append(paths, filepath.Join(root, folder, file))
			}
		}
	}
	under(os.Getenv("CUDA_PATH"))
	paths = append(paths, file)
	under(defaultRoot)
	return paths
}

// load fills a struct of api.go from the first place that has the file.
func load(functions any, file string) error {
	var reason error
	for _, path := range libraryPaths(file) {
		library, err := openLibrary(path)
		if err == nil {
			return bindAll(functions, library, path)
		}
		// Why a file that is there cannot be loaded says more than that another is missing.
		if _, missing := os.Stat(path); missing == nil || path == file && reason == nil {
			reason = err
		}
	}
	return reason
}

func bindAll(functions any, library uintptr, path string) error {
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		if name := field.Tag.Get("c"); bind(value.Addr().Interface(), library, name) != nil {
			return fmt.Errorf("%s is too old: it lacks %s", path, name)
		}
	}
	return nil
}

// loadToolkit loads the newest version of a library that a driver for that major version of CUDA can run.
func loadToolkit(functions any, name, filePattern string, driverVersion int) error {
	var reasons []error
	for _, version := range versions {
		if version > driverVersion {
			continue
		}
		err := load(functions, fmt.Sprintf(filePattern, version))
		if err == nil {
			return nil
		}
		reasons = append(reasons, err)
	}
	if len(reasons) == 0 {
		return fmt.Errorf("NVIDIA's driver is for CUDA %d; install one for CUDA %d or later", driverVersion, versions[len(versions)-1])
	}
	return fmt.Errorf("cannot load %s (%w); install the CUDA toolkit, or set CUDA_PATH to its folder", name, reasons[0])
}
