package course

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cmend/internal/run"
	"cmend/internal/source"
)

type files = map[string]string

// enter makes a working folder that holds the given files.
func enter(t *testing.T, tree files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range tree {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func expectDialect(t *testing.T, want source.Dialect) func(source.Dialect, error) {
	return func(got source.Dialect, err error) {
		t.Helper()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
}

func dialectOf(course Course, err error) (source.Dialect, error) { return course.Dialect, err }

func TestLoad(t *testing.T) {
	enter(t, files{
		"cs1/cmend.toml":        "standard = 'gnu11'\nwarnings_as_errors = true\nheaders = ['lib/io.h', 'include']",
		"cs1/lib/io.h":          "\ufeffio",
		"cs1/lib/other.h":       "not listed",
		"cs1/include/io.h":      "hidden by the first",
		"cs1/include/ds/list.h": "list",
		"cs1/include/list.c":    "not a header",
	})
	want := source.Dialect{Standard: "gnu11", WarningsAsErrors: true, Headers: files{"io.h": "io", "ds/list.h": "list"}}
	expectDialect(t, want)(dialectOf(Load("cs1/cmend.toml")))
}

func TestLoadReadsTheFormsThatEditorsSave(t *testing.T) {
	const text = "# for term 1\r\nstandard = \"c11\"\r\n"
	for _, raw := range []string{text, "\ufeff" + text, "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
		enter(t, files{FileName: raw})
		expectDialect(t, source.Dialect{Standard: "c11"})(dialectOf(Load(FileName)))
	}
}

func TestTests(t *testing.T) {
	enter(t, files{
		"cs1/folder.toml": "tests = 'week1'\ncompare = 'trim'",
		"cs1/list.toml":   "tests = ['extra/b.in', 'week1']",
		"cs1/broken.toml": "tests = ['extra']",
		"cs1/week1/a.in":  "1\r\n", "cs1/week1/a.out": "\ufeff2\r\n",
		"cs1/extra/b.in": "", "cs1/extra/b.out": "3", "cs1/extra/c.in": "",
	})
	a, b := run.Test{Name: "a", Stdin: "1\n", Stdout: "2\n"}, run.Test{Name: "b", Stdout: "3"}
	for _, c := range []struct {
		file    string
		compare run.Compare
		tests   []run.Test
		says    string
	}{{"folder", run.Trim, []run.Test{a}, "<nil>"}, {"list", "", []run.Test{b, a}, "<nil>"}, {"broken", "", nil, "has no c.out"}} {
		course, err := Load("cs1/" + c.file + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		tests, err := course.ReadTests()
		if course.Compare != c.compare || !reflect.DeepEqual(tests, c.tests) || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%s: got %q, %+v and %v", c.file, course.Compare, tests, err)
		}
	}
}

func TestNearest(t *testing.T) {
	enter(t, files{"a/cmend.toml": "standard = 'c89'", "a/b/cmend.toml": "standard = 'c17'", "a/c/d/x.c": ""})
	expectDialect(t, source.Dialect{Standard: "c17"})(dialectOf(Nearest("a/b")))
	expectDialect(t, source.Dialect{Standard: "c89"})(dialectOf(Nearest("a/c/d")))
	expectDialect(t, source.Dialect{})(dialectOf(Nearest(".")))
}

func TestMistakesNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nstandart = 'c99'":               `cmend.toml:2: there is no setting called "standart"`,
		"\n\n[course]\nstandard = 'c99'":   `cmend.toml:3: there is no setting called "course"`,
		"\ncourse.standard = 'c99'":        `cmend.toml:2: there is no setting called "course.standard"`,
		"\nstandard = 'c98'":               `cmend.toml:2: standard is "c98", and must be one of "c89", "c99"`,
		"standard = 99":                    `cmend.toml:1: standard is 99, and must be one of`,
		"\nstandard = c99":                 `cmend.toml:2: expected value`,
		"warnings_as_errors = 'yes'":       `cmend.toml:1: warnings_as_errors is "yes", and must be true or false`,
		"headers = 'a.h'":                  `cmend.toml:1: headers must be a list`,
		"send_code = 'no'":                 `cmend.toml:1: send_code is "no", and must be true or false`,
		"tests = 3":                        `cmend.toml:1: tests must be a folder`,
		"compare = 'loose'":                `cmend.toml:1: compare is "loose", and must be one of "exact", "trim"`,
		"headers = [1]":                    `cmend.toml:1: headers must be a list`,
		"\nheaders = ['gone.h']":           `cmend.toml:2: gone.h: there is no such file`,
		"standard = 'c99'\nstandard = 'x'": `cmend.toml:2: Key 'standard' has already been defined`,
	} {
		enter(t, files{FileName: text})
		if _, err := Load(FileName); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestWithFoldersLeavesItsArgumentAlone(t *testing.T) {
	enter(t, files{"one/a.h": "first", "two/a.h": "second", "two/b.h": "b"})
	shared := source.Dialect{Headers: files{"a.h": "course", "c.h": "c"}}
	want := source.Dialect{Headers: files{"a.h": "first", "b.h": "b", "c.h": "c"}}
	expectDialect(t, want)(WithFolders(shared, []string{"one", "two"}))
	expectDialect(t, source.Dialect{Headers: files{"a.h": "course", "c.h": "c"}})(shared, nil)
}

func TestHeadersAreBounded(t *testing.T) {
	for count, size := range map[int]int{source.MaxHeaders + 1: 1, 5: source.MaxHeaderBytes / 4} {
		tree := files{}
		for i := range count {
			tree[fmt.Sprintf("%d.h", i)] = strings.Repeat(" ", size)
		}
		enter(t, tree)
		if _, err := WithFolders(source.Dialect{}, []string{"."}); err == nil || !strings.Contains(err.Error(), "too many") {
			t.Errorf("%d headers of %d bytes gave %v", count, size, err)
		}
	}
}

func TestWithIncludes(t *testing.T) {
	enter(t, files{
		"src/ds/list.h": `#include "node.h"` + "\n#include <flag.h>",
		"src/ds/node.h": `#include "list.h"`,
		"src/node.h":    "beside the program, not beside list.h",
		"src/angled.h":  "not looked for here",
		"src/both.h":    "beside",
		"inc/both.h":    "under -I",
		"inc/flag.h":    "flag",
		"inc/deep.h":    "deep",
		"inc/unused.h":  "unused",
		"up.h":          "up",
	})
	const code = `
#include <stdio.h>
#include <angled.h>
#include "ds/list.h"
#include "both.h"
#include "course.h"
#include "../up.h"
#include "ds"
#include "gone.h"
// #include "unused.h"
`
	want := source.Dialect{Headers: files{
		"ds/list.h": `#include "node.h"` + "\n#include <flag.h>",
		"ds/node.h": `#include "list.h"`,
		"flag.h":    "flag",
		"both.h":    "beside",
		"course.h":  `#include "deep.h"`,
		"deep.h":    "deep",
		"../up.h":   "up",
	}}
	course := source.Dialect{Headers: files{"course.h": `#include "deep.h"`, "both.h": "the course's"}}
	expectDialect(t, want)(WithIncludes(course, code, "src", []string{"inc"}))
}
