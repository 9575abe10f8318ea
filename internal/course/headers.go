package course

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"cmend/internal/source"
	"cmend/internal/textfile"
)

// WithFolders returns dialect with every header in folders added. It is for code from the network,
// which must not choose what is read.
func WithFolders(dialect source.Dialect, folders []string) (source.Dialect, error) {
	headers, err := readHeaders(folders)
	return headers.over(dialect), err
}

func readHeaders(paths []string) (headerSet, error) {
	headers := headerSet{}
	for _, path := range paths {
		if err := headers.addPath(path); err != nil {
			return nil, err
		}
	}
	return headers, nil
}

// headerSet holds the text of headers, by the name that #include gives them.
type headerSet map[string]string

// addPath adds a file under its own name, or the .h files in a folder under their paths within it.
func (h headerSet) addPath(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, textfile.Plain(err))
	}
	if !info.IsDir() {
		return h.add(filepath.Base(path), path)
	}
	return fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		if err != nil {
			return fmt.Errorf("%s: %w", file, textfile.Plain(err))
		}
		if filepath.Ext(name) != ".h" || !isFile(file) {
			return nil
		}
		return h.add(name, file)
	})
}

// add keeps the first header of each name, as a compiler's search does.
func (h headerSet) add(name, path string) error {
	if _, known := h[name]; known {
		return nil
	}
	file, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	h[name] = file.Unmarked()
	size := 0
	for _, text := range h {
		size += len(text)
	}
	if len(h) > source.MaxHeaders || size > source.MaxHeaderBytes {
		return fmt.Errorf("%s: this is one header too many; cmend reads %d at most, %d MB in all", path, source.MaxHeaders, source.MaxHeaderBytes>>20)
	}
	return nil
}

// over returns dialect with these headers in place of any of the same name. Its own map may be shared,
// and is not touched.
func (h headerSet) over(dialect source.Dialect) source.Dialect {
	if len(h) > 0 {
		all := map[string]string{}
		maps.Copy(all, dialect.Headers)
		maps.Copy(all, h)
		dialect.Headers = all
	}
	return dialect
}

// isFile leaves out pipes and devices, which may never end.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
