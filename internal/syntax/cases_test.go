package syntax_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cmend/internal/source"
	"cmend/internal/syntax"
)

// testCase is one line of testdata/*.cases: `ok | code`, or the kind of the first error in place of ok.
//
// A line `== title: template` starts a section, whose cases go in place of the template's @. A title that starts
// with a standard's name picks it. ¶ is a line feed, ␍ a carriage return, and ␂ a byte order mark.
type testCase struct {
	place, want, code string
	dialect           source.Dialect
	links             bool
}

var courseHeaders = map[string]string{
	"course.h":   "#ifndef COURSE_H\n#define COURSE_H\n#define LIMIT 10\ntypedef struct { int x, y; } point;\nint area(point p);\n#endif\n",
	"lib/list.h": "#pragma once\n#include \"item.h\"\ntypedef struct node { item value; } node;\n",
	"lib/item.h": "typedef int item;\n",
}

func readCases(t testing.TB, pattern string) (cases []testCase) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", pattern, err)
	}
	visible := strings.NewReplacer("¶", "\n", "␍", "\r", "␂", "\ufeff")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var title, template string
		for i, line := range strings.Split(string(text), "\n") {
			if section, ok := strings.CutPrefix(line, "== "); ok {
				title, template, _ = strings.Cut(section, ": ")
			} else if want, code, ok := strings.Cut(line, " |"); ok {
				code = visible.Replace(strings.Replace(template, "@", strings.TrimPrefix(code, " "), 1))
				c := testCase{fmt.Sprintf("%s:%d", file, i+1), want, code, source.Dialect{Headers: courseHeaders}, title == "linking"}
				if word := strings.Fields(title)[0]; slices.Contains(source.Standards, word) {
					c.dialect.Standard = word
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func isLinkError(problem syntax.Problem) bool {
	return problem.Kind == source.Undefined || problem.Kind == syntax.MisspeltMain
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t, "*.cases") {
		got, near := "ok", ""
		if errors := syntax.Check(c.code, c.dialect).Errors; len(errors) > 0 && (c.links || !isLinkError(errors[0])) {
			got, near = string(errors[0].Kind), c.code[errors[0].Start:errors[0].End]
		}
		if got != c.want {
			t.Errorf("%s: got %s %q, want %s", c.place, got, near, c.want)
		}
	}
}

func TestGCCAgreesWithTheCases(t *testing.T) {
	version, err := exec.Command("gcc", "-dumpfullversion").Output()
	machine, _ := exec.Command("gcc", "-dumpmachine").Output() // it fails only where the first did
	major, _ := strconv.Atoi(strings.Split(string(version), ".")[0])
	if err != nil || major < 11 || !strings.HasPrefix(string(machine), "x86_64-") || !strings.Contains(string(machine), "linux") {
		t.Skip("the checker follows gcc 11 or later on x86-64 Linux, and this machine has none")
	}
	if major > 13 {
		t.Skip("gcc 14 rejects by default some of what the checker only warns of")
	}
	folder, cases := t.TempDir(), readCases(t, "*.cases")
	write := func(name, text string) {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	gcc := func(standard string, arguments ...string) (output string, failed bool) {
		command := exec.Command("gcc", append([]string{"-std=" + standard, "-pedantic", "-w", "-ftrack-macro-expansion=0"}, arguments...)...)
		command.Dir, command.Env = folder, append(os.Environ(), "LC_ALL=C")
		text, err := command.CombinedOutput()
		return string(text), err != nil
	}
	for name, text := range courseHeaders {
		write(name, text)
	}
	rejected, batches := map[string]string{}, map[string][]string{}
	for i, c := range cases {
		name := strconv.Itoa(i) + ".c"
		if write(name, c.code+"\n"); !c.links {
			batches[c.dialect.Std()] = append(batches[c.dialect.Std()], name)
		} else if output, failed := gcc(c.dialect.Std(), name, "-lm"); failed {
			rejected[name] = output
		}
	}
	errorLine := regexp.MustCompile(`(?m)^(\d+\.c):[\d:]+ (fatal )?error: .*`)
	for standard, names := range batches {
		output, _ := gcc(standard, append(names, "-fsyntax-only")...)
		for _, match := range errorLine.FindAllStringSubmatch(output, -1) {
			rejected[match[1]] = match[0]
		}
	}
	for i, c := range cases {
		if message := rejected[strconv.Itoa(i)+".c"]; (message == "") != (c.want == "ok") {
			t.Errorf("%s: the table says %s, and gcc says %q", c.place, c.want, message)
		}
	}
}
