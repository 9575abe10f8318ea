package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/text/encoding"
)

// Why Replace may leave a file alone.
var (
	errNotRegular     = errors.New("it is not an ordinary file")
	errReadOnly       = errors.New("it is read-only")
	errReadOnlyFolder = errors.New("its folder is read-only")
	errChanged        = errors.New("it changed while cmend was working; run cmend again")
	errBrokenUTF16    = errors.New("it is not valid UTF-16; save it as UTF-8")
)

// Replace atomically gives a new text to the file at path, from which f was read. It keeps the file's
// encoding and mode, and follows symbolic links. After an error the file is as it was.
func (f File) Replace(path, text string) error {
	raw, err := f.encode(text)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return errChanged
	}
	if !info.Mode().IsRegular() {
		return errNotRegular
	}
	if !writable(path, info) {
		return errReadOnly
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if now, err := Read(path); err != nil || now.raw != f.raw {
		return errChanged
	}
	err = atomicwriter.WriteFile(path, []byte(raw), info.Mode())
	if errors.Is(err, fs.ErrPermission) {
		return errReadOnlyFolder
	}
	return err
}

// encode uses only an encoding that gives back the bytes that were read, so that nothing but the
// change in the text changes in the file.
func (f File) encode(text string) (string, error) {
	for _, candidate := range []encoding.Encoding{encoding.Nop, utf16LE, utf16BE} {
		if raw, err := candidate.NewEncoder().String(f.Text); err == nil && raw == f.raw {
			return candidate.NewEncoder().String(text)
		}
	}
	return "", errBrokenUTF16
}

// writable asks what a rename would not. The mode is checked as well, as root may open any file.
func writable(path string, info fs.FileInfo) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && file.Close() == nil && info.Mode()&0o222 != 0
}
