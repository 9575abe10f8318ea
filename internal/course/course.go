// Package course reads what a course means by "compiles": its cmend.toml and its headers.
package course

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"cmend/internal/source"
	"cmend/internal/textfile"
)

// FileName is the name of the course file.
const FileName = "cmend.toml"

// Nearest loads the course file in folder, or else the nearest one above it. Without any, it returns
// the default dialect.
func Nearest(folder string) (source.Dialect, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return source.Dialect{}, err
	}
	for {
		path := filepath.Join(folder, FileName)
		if _, err := os.Lstat(path); err == nil {
			return Load(path)
		}
		if filepath.Dir(folder) == folder {
			return source.Dialect{}, nil
		}
		folder = filepath.Dir(folder)
	}
}

// Load reads the course file at path, and the headers that it names.
func Load(path string) (source.Dialect, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return source.Dialect{}, fmt.Errorf("%s: %w", path, err)
	}
	dialect, err := parse(file.Unmarked(), filepath.Dir(path))
	if mistake, ok := errors.AsType[toml.ParseError](err); ok {
		return source.Dialect{}, fmt.Errorf("%s:%d: %s", path, mistake.Position.Line, mistake.Message)
	}
	return dialect, err
}

// setter takes a key's value from the TOML decoder, which adds the key's line to any error.
type setter func(value any) error

func (s setter) UnmarshalTOML(value any) error { return s(value) }

func parse(text, folder string) (source.Dialect, error) {
	var top toml.Primitive
	document, err := toml.Decode(text, &top)
	if err != nil {
		return source.Dialect{}, err
	}
	var dialect source.Dialect
	for _, key := range document.Keys() {
		value := top
		for _, part := range key { // a dotted key has several parts, and only the last has a line
			var table map[string]toml.Primitive
			if err := document.PrimitiveDecode(value, &table); err != nil {
				return source.Dialect{}, err
			}
			value = table[part]
		}
		decode := setter(func(value any) error { return set(&dialect, key.String(), value, folder) })
		if err := document.PrimitiveDecode(value, &decode); err != nil {
			return source.Dialect{}, err
		}
	}
	return dialect, nil
}

func set(dialect *source.Dialect, key string, value any, folder string) (err error) {
	var ok bool
	switch key {
	case "standard":
		if dialect.Standard, _ = value.(string); !slices.Contains(source.Standards, dialect.Standard) {
			return fmt.Errorf(`standard is %#v, and must be one of "%s"`, value, strings.Join(source.Standards, `", "`))
		}
	case "warnings_as_errors":
		if dialect.WarningsAsErrors, ok = value.(bool); !ok {
			return fmt.Errorf("warnings_as_errors is %#v, and must be true or false, without quotes", value)
		}
	case "help":
		step, _ := value.(string)
		if dialect.Help = source.Help(step); !slices.Contains(source.HelpSteps, dialect.Help) {
			return fmt.Errorf("help is %#v, and must be one of %q", value, source.HelpSteps)
		}
	case "headers":
		dialect.Headers, err = listedHeaders(value, folder)
	default:
		return fmt.Errorf("there is no setting called %q; the settings are standard, warnings_as_errors, headers and help", key)
	}
	return err
}

func listedHeaders(value any, folder string) (map[string]string, error) {
	errNotList := errors.New(`headers must be a list of files or folders, such as ["course.h", "include"]`)
	list, ok := value.([]any)
	if !ok {
		return nil, errNotList
	}
	headers := headerSet{}
	for _, item := range list {
		path, _ := item.(string)
		if path == "" {
			return nil, errNotList
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if err := headers.addPath(path); err != nil {
			return nil, err
		}
	}
	return headers, nil
}
