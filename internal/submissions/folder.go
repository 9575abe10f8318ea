package submissions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"cmend/internal/textfile"
)

var errSpecial = errors.New("this is not an ordinary file")

// ReadFolder reads an export that has been unpacked. A zip in it is a File with a Problem.
func ReadFolder(dir string) ([]File, error) {
	dir, err := filepath.EvalSymlinks(dir) // the walk follows no link, not even its first
	if err != nil {
		return nil, textfile.Plain(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, textfile.Plain(err)
	}
	defer root.Close()
	var all []File
	entries, code := 0, 0
	// fs.WalkDir would refuse a name that is not UTF-8.
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, trouble error) error {
		if path == dir {
			return textfile.Plain(trouble)
		}
		name, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		file := named(name)
		if entries++; entries > MaxEntries {
			return tooMany(file.Path)
		}
		switch litter := isLitter(file.Path); {
		case litter && entry.IsDir():
			return fs.SkipDir
		case trouble != nil:
			file.Problem = textfile.Plain(trouble)
		case litter || entry.IsDir():
			return nil
		case entry.Type() == fs.ModeSymlink && !isFile(root, name):
			file.Problem = errLink
		case isCode(file.Path):
			file.readFrom(root, name)
		}
		if code += len(file.Code); code > MaxCodeBytes {
			return tooMuchCode(file.Path)
		}
		all = append(all, file)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return programs(all), nil
}

// isFile is false for what lies outside root, and for pipes and devices, which may never end.
func isFile(root *os.Root, name string) bool {
	info, err := root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (f *File) readFrom(root *os.Root, name string) {
	if !isFile(root, name) {
		f.Problem = errSpecial
		return
	}
	content, err := root.Open(name)
	if err != nil {
		f.Problem = textfile.Plain(err)
		return
	}
	defer content.Close()
	f.read(content)
}
