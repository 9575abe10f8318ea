// Package suite reads tests from files: NAME.in is a program's input, and NAME.out what it should print.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cmend/internal/run"
	"cmend/internal/textfile"
)

// Limits on a folder, which is read whole.
const (
	MaxTests = 1000
	MaxBytes = 64 << 20
	// MaxFile is half of what a run may print, so that a wrong output can be too long.
	MaxFile = run.MaxOutput / 2
)

// testFile matches NAME.in and NAME.out, also as Notepad names them when it hides extensions.
var testFile = regexp.MustCompile(`(?i)^([^.].*)\.(in|out)(\.txt)?$`)

// Read returns the tests in a folder, with 2 before 10, or the one test that a NAME.in belongs to.
func Read(path string) ([]run.Test, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, textfile.Plain(err))
	}
	folder, only := path, ""
	if !info.IsDir() {
		m := testFile.FindStringSubmatch(filepath.Base(path))
		if m == nil {
			return nil, fmt.Errorf("%s: this is neither a folder of tests nor a test's NAME.in", path)
		}
		folder, only = filepath.Dir(path), m[1]
	}
	pairs, err := list(folder, only)
	if err != nil {
		return nil, err
	}
	tests, total := []run.Test{}, 0
	for _, p := range pairs {
		test, err := p.read()
		if err != nil {
			return nil, err
		}
		if total += len(test.Stdin) + len(test.Stdout); total > MaxBytes {
			return nil, fmt.Errorf("%s: the tests hold more than %d MiB; use fewer or smaller ones", folder, MaxBytes>>20)
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// pair holds the paths of a test's files.
type pair struct {
	name, in, out string
}

func list(folder, only string) ([]*pair, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, textfile.Plain(err))
	}
	var pairs []*pair
	byName := map[string]*pair{}
	for _, entry := range entries {
		m := testFile.FindStringSubmatch(entry.Name())
		if m == nil || only != "" && m[1] != only {
			continue
		}
		if byName[m[1]] == nil {
			byName[m[1]] = &pair{name: m[1]}
			pairs = append(pairs, byName[m[1]])
		}
		slot, path := &byName[m[1]].out, filepath.Join(folder, entry.Name())
		if strings.EqualFold(m[2], "in") {
			slot = &byName[m[1]].in
		}
		if *slot != "" {
			return nil, fmt.Errorf("%s: %s is for the same test; remove one of the two", path, filepath.Base(*slot))
		}
		*slot = path
	}
	// A lone a.out is what gcc left there.
	pairs = slices.DeleteFunc(pairs, func(p *pair) bool { return p.name == "a" && p.in == "" })
	switch {
	case len(pairs) == 0:
		return nil, fmt.Errorf("%s: this folder holds no tests; a test is two files, such as 1.in and 1.out", folder)
	case len(pairs) > MaxTests:
		return nil, fmt.Errorf("%s: this folder holds %d tests, and %d is the most", folder, len(pairs), MaxTests)
	}
	slices.SortStableFunc(pairs, func(a, b *pair) int { return cmp.Compare(sortKey(a.name), sortKey(b.name)) })
	return pairs, nil
}

var number = regexp.MustCompile(`\d+`)

func sortKey(name string) string {
	return number.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

func (p *pair) read() (test run.Test, err error) {
	switch test.Name = p.name; {
	case p.out == "":
		return test, fmt.Errorf("%s: this test has no %s.out; add that file, with what the program should print", p.in, p.name)
	case p.in == "":
		return test, fmt.Errorf("%s: this test has no %s.in; add that file, empty if the program reads nothing", p.out, p.name)
	}
	if test.Stdin, err = ReadFile(p.in); err == nil {
		test.Stdout, err = ReadFile(p.out)
	}
	return test, err
}

// ReadFile reads an input or an output, as ReadFrom does.
func ReadFile(path string) (string, error) {
	text, err := readFile(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func readFile(path string) (string, error) {
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeDir|fs.ModeNamedPipe) != 0 {
		return "", errors.New("this is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", textfile.Plain(err)
	}
	defer file.Close()
	return ReadFrom(file)
}

// ReadFrom returns a text as Linux would hold it: without a byte order mark, and with \n for each line's end.
func ReadFrom(stream io.Reader) (string, error) {
	bytes, err := io.ReadAll(io.LimitReader(textfile.NewReader(stream), MaxFile+1))
	switch text := string(bytes); {
	case err != nil:
		return "", textfile.Plain(err)
	case len(text) > MaxFile:
		return "", fmt.Errorf("this is larger than %d MiB, the most for a program's input or output", MaxFile>>20)
	case strings.Contains(text, "\x00"):
		return "", errors.New("this is not text, or is UTF-16 without a byte order mark; save it as UTF-8")
	case strings.Contains(text, "\n"): // then a lone \r is meant, as in a progress line
		return strings.ReplaceAll(text, "\r\n", "\n"), nil
	default:
		return strings.ReplaceAll(text, "\r", "\n"), nil
	}
}
