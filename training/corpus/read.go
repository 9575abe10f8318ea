// Package corpus reads programs, and draws training examples from them.
package corpus

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Program is one program, with the student's own fix if it has a mistake and that is known.
type Program struct {
	ID    any    `json:"id"`
	Code  string `json:"code"`
	Fixed string `json:"fixed"`
	// Nearest is a compiling program of the same student's. It stands in for Fixed, with more noise.
	Nearest string `json:"nearest_compiling"`
	// Task names the exercise, if that is known.
	Task string `json:"task"`
	// Folder holds the program's file, if that is below the folder that was read.
	Folder string `json:"-"`
}

func (p Program) target() string { return cmp.Or(p.Fixed, p.Nearest) }

// Read reads a folder of .c files, where NAME.fixed.c is the fix of NAME.c, or JSON Lines, gzipped if named .gz.
func Read(path string) ([]Program, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return readFolder(path)
	case strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".jsonl.gz"):
		return readLines(path)
	}
	return nil, fmt.Errorf("%s is neither a folder of .c files nor a .jsonl or .jsonl.gz file", path)
}

func decoder() transform.Transformer { return unicode.BOMOverride(encoding.Nop.NewDecoder()) }

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(decoder(), string(data))
	return text, err
}

func readFolder(folder string) (programs []Program, err error) {
	// The separator makes it follow a folder that is a symbolic link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		stem := strings.TrimSuffix(path, extension)
		if err != nil || entry.IsDir() || !strings.EqualFold(extension, ".c") || strings.HasSuffix(stem, ".fixed") {
			return err
		}
		var program Program
		if within := filepath.Dir(path); within != filepath.Clean(folder) {
			program.Folder = within
		}
		if program.Code, err = readText(path); err != nil {
			return err
		}
		if program.Fixed, err = readText(stem + ".fixed" + extension); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		programs = append(programs, program)
		return nil
	})
	return programs, err
}

func readLines(path string) (programs []Program, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if reader, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for rows := json.NewDecoder(transform.NewReader(reader, decoder())); ; {
		var program Program
		if err := rows.Decode(&program); errors.Is(err, io.EOF) {
			return programs, nil
		} else if err != nil {
			return nil, fmt.Errorf(`%s: row %d is not like {"code": "..."}: %w`, path, len(programs)+1, err)
		}
		programs = append(programs, program)
	}
}
