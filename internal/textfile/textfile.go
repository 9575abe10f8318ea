// Package textfile reads the files that people save, and replaces them without damage.
//
// Its errors leave out the path: each reads as a sentence after a file's name and a colon.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cmend/internal/engine"
)

// ErrFolder is what Read says of a folder.
var ErrFolder = errors.New("this is a folder; name a file inside it")

// Either decoder takes its byte order from the mark, and refuses input that has none.
var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
)

// File is the content of a file.
type File struct {
	// Text is the file's own bytes, unless they are UTF-16.
	Text string
	// UTF16 says that Text was decoded from UTF-16.
	UTF16 bool

	raw string
}

// Read reads the file at path, which holds engine.MaxBytes at most.
func Read(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, Plain(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return File{}, ErrFolder
	}
	return ReadFrom(file)
}

// ReadFrom is Read for a stream. It stops as soon as it knows that the stream is too long.
func ReadFrom(stream io.Reader) (File, error) {
	bytes, err := io.ReadAll(io.LimitReader(stream, engine.MaxBytes+1))
	if err != nil {
		return File{}, Plain(err)
	}
	if len(bytes) > engine.MaxBytes {
		return File{}, engine.ErrTooLarge
	}
	raw := string(bytes)
	if text, err := utf16LE.NewDecoder().String(raw); err == nil && raw != "" {
		return File{Text: text, UTF16: true, raw: raw}, nil
	}
	return File{Text: raw, raw: raw}, nil
}

// Unmarked is Text without UTF-8's byte order mark.
func (f File) Unmarked() string {
	return strings.TrimPrefix(f.Text, "\ufeff")
}

// NewReader decodes a stream of any length as its byte order mark says, and drops the mark.
func NewReader(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// Plain puts an error of the file system in everyday words.
func Plain(err error) error {
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is no such file or folder; check the name and the folder that you are in")
	case errors.Is(err, fs.ErrPermission):
		return errors.New("you do not have permission to read this")
	case errors.As(err, &pathErr):
		return fmt.Errorf("this cannot be read: %w", pathErr.Err)
	}
	return err
}
