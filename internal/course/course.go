// Package course reads what a course asks of a program: its cmend.toml, its headers and its tests.
package course

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"cmend/internal/run"
	"cmend/internal/source"
	"cmend/internal/suite"
	"cmend/internal/textfile"
)

// FileName is the name of the course file.
const FileName = "cmend.toml"

// Course is what a course file sets.
type Course struct {
	Dialect source.Dialect
	// ForbidsSending says that a student's code may not leave the browser.
	ForbidsSending bool
	// Compare is empty if the file does not set it.
	Compare run.Compare
	// tests are folders of NAME.in and NAME.out, or single .in files.
	tests []string
}

// ReadTests returns the course's tests, or nil if it has none. They are read only now, so that a broken test
// stops nothing but what runs it.
func (c Course) ReadTests() ([]run.Test, error) {
	var all []run.Test
	size := 0
	for _, path := range c.tests {
		tests, err := suite.Read(path)
		if err != nil {
			return nil, err
		}
		for _, test := range tests {
			size += len(test.Stdin) + len(test.Stdout)
		}
		if all = append(all, tests...); len(all) > suite.MaxTests || size > suite.MaxBytes {
			return nil, fmt.Errorf("%s: with this, the course has more than %d tests or %d MiB of them, the most that cmend reads", path, suite.MaxTests, suite.MaxBytes>>20)
		}
	}
	return all, nil
}

// Nearest loads the course file in folder, or else the nearest one above it. Without any, it returns
// the default course.
func Nearest(folder string) (Course, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Course{}, err
	}
	for {
		path := filepath.Join(folder, FileName)
		if _, err := os.Lstat(path); err == nil {
			return Load(path)
		}
		if filepath.Dir(folder) == folder {
			return Course{}, nil
		}
		folder = filepath.Dir(folder)
	}
}

// Load reads the course file at path, and the headers that it names.
func Load(path string) (Course, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return Course{}, fmt.Errorf("%s: %w", path, err)
	}
	course, err := parse(file.Unmarked(), filepath.Dir(path))
	if mistake, ok := errors.AsType[toml.ParseError](err); ok {
		return Course{}, fmt.Errorf("%s:%d: %s", path, mistake.Position.Line, mistake.Message)
	}
	return course, err
}

// setter takes a key's value from the TOML decoder, which adds the key's line to any error.
type setter func(value any) error

func (s setter) UnmarshalTOML(value any) error { return s(value) }

func parse(text, folder string) (Course, error) {
	var top toml.Primitive
	document, err := toml.Decode(text, &top)
	if err != nil {
		return Course{}, err
	}
	var course Course
	for _, key := range document.Keys() {
		value := top
		for _, part := range key { // a dotted key has several parts, and only the last has a line
			var table map[string]toml.Primitive
			if err := document.PrimitiveDecode(value, &table); err != nil {
				return Course{}, err
			}
			value = table[part]
		}
		decode := setter(func(value any) error { return course.set(key.String(), value, folder) })
		if err := document.PrimitiveDecode(value, &decode); err != nil {
			return Course{}, err
		}
	}
	return course, nil
}

// set has a twin in web/course.ts, for a course file that the page fetches.
func (c *Course) set(key string, value any, folder string) (err error) {
	var paths []string
	switch key {
	case "standard":
		c.Dialect.Standard, err = oneOf(source.Standards, key, value)
	case "warnings_as_errors":
		c.Dialect.WarningsAsErrors, err = truth(key, value)
	case "help":
		c.Dialect.Help, err = oneOf(source.HelpSteps, key, value)
	case "headers":
		if paths = listed(value, folder); paths == nil {
			return errors.New(`headers must be a list of files or folders, such as ["course.h", "include"]`)
		}
		c.Dialect.Headers, err = readHeaders(paths)
	case "send_code":
		allowed, err := truth(key, value)
		c.ForbidsSending = !allowed
		return err
	case "tests":
		if one, ok := value.(string); ok {
			value = []any{one}
		}
		if c.tests = listed(value, folder); c.tests == nil {
			return errors.New(`tests must be a folder, such as "tests", or a list of files, such as ["small.in", "large.in"]`)
		}
	case "compare":
		c.Compare, err = oneOf([]run.Compare{run.Exact, run.Trim}, key, value)
	default:
		return fmt.Errorf("there is no setting called %q; the settings are standard, warnings_as_errors, headers, help, send_code, tests and compare", key)
	}
	return err
}

func oneOf[T ~string](allowed []T, key string, value any) (T, error) {
	var quoted []string
	for _, choice := range allowed {
		if value == string(choice) {
			return choice, nil
		}
		quoted = append(quoted, strconv.Quote(string(choice)))
	}
	return "", fmt.Errorf("%s is %#v, and must be one of %s", key, value, strings.Join(quoted, ", "))
}

func truth(key string, value any) (bool, error) {
	if yes, ok := value.(bool); ok {
		return yes, nil
	}
	return false, fmt.Errorf("%s is %#v, and must be true or false, without quotes", key, value)
}

// listed returns a list's paths, which are relative to folder, or nil if value is no such list.
func listed(value any, folder string) []string {
	list, ok := value.([]any)
	if !ok {
		return nil
	}
	paths := []string{}
	for _, item := range list {
		path, _ := item.(string)
		if path == "" {
			return nil
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		paths = append(paths, path)
	}
	return paths
}
