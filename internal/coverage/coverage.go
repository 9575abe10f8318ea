// Package coverage reads the coverage that other tools have recorded. docs/ablation.md describes the formats.
//
// Each error starts with the file at fault, and its line where that is known.
package coverage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cmend/internal/spectrum"
	"cmend/internal/textfile"
)

const formats = "name a .json or .json.gz matrix, a folder with GZoltar's matrix.txt and spectra.csv, " +
	"or a folder of lcov files (NAME.info) with verdicts.txt"

// Read reads a file or a folder in any of the formats.
func Read(path string) (*spectrum.Matrix, error) {
	m, err := read(path)
	if err != nil {
		return nil, err
	}
	sortLines(m)
	return m, nil
}

func read(path string) (*spectrum.Matrix, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, inFile(path, textfile.Plain(err))
	}
	if info.IsDir() {
		return readFolder(path)
	}
	switch name := strings.ToLower(info.Name()); {
	case strings.HasSuffix(name, ".json"), strings.HasSuffix(name, ".gz"):
		m, _, err := readJSON(path)
		return m, err
	case isMatrix(name), isSpectra(name), isVerdicts(name):
		return readFolder(filepath.Dir(path))
	case isLcov(name):
		return nil, inFile(path, errors.New("an lcov file does not say which tests failed; "+
			"name a folder that has one lcov file for each test, and verdicts.txt"))
	}
	return nil, inFile(path, errors.New("this is not a kind of coverage that cmend reads; "+formats))
}

// folder lists the files of a folder, sorted by name.
type folder struct {
	path  string
	names []string
}

// find returns the paths of the files whose name, in lower case, is accepted.
func (f folder) find(accept func(name string) bool) (paths []string) {
	for _, name := range f.names {
		if accept(strings.ToLower(name)) {
			paths = append(paths, filepath.Join(f.path, name))
		}
	}
	return paths
}

// one is find, for a file that must be there once. missing says what to do if it is not.
func (f folder) one(accept func(name string) bool, missing string) (string, error) {
	switch paths := f.find(accept); len(paths) {
	case 0:
		return "", inFile(f.path, errors.New(missing))
	case 1:
		return paths[0], nil
	default:
		return "", inFile(f.path, fmt.Errorf("this folder has both %s and %s; keep only one",
			filepath.Base(paths[0]), filepath.Base(paths[1])))
	}
}

func readFolder(path string) (*spectrum.Matrix, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, inFile(path, textfile.Plain(err))
	}
	f := folder{path: path}
	for _, entry := range entries {
		// macOS leaves a hidden ._NAME beside each file that it copies.
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			f.names = append(f.names, entry.Name())
		}
	}
	switch {
	case f.find(isMatrix) != nil, f.find(isSpectra) != nil:
		return readGZoltar(f)
	case f.find(isLcov) != nil, f.find(isVerdicts) != nil:
		return readLcovFolder(f)
	case len(entries) == 0:
		return nil, inFile(path, errors.New("this folder is empty; "+formats))
	}
	return nil, inFile(path, errors.New("this folder holds no coverage; "+formats))
}

func inFile(path string, err error) error { return fmt.Errorf("%s: %w", path, err) }

func atLine(path string, line int, err error) error { return fmt.Errorf("%s:%d: %w", path, line, err) }
