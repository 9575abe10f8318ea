package coverage

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cmend/internal/spectrum"
)

// files is the content of a folder, by name.
type files map[string]string

// with returns a copy in which one file is added or replaced.
func (f files) with(name, content string) files {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

// save writes the files to a new folder. It returns what to read: the JSON file if there is one, or the folder.
func (f files) save(tb testing.TB) string {
	tb.Helper()
	folder := tb.TempDir()
	target := folder
	for name, content := range f {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
		if strings.Contains(name, ".json") {
			target = path
		}
	}
	return target
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	fmt.Fprint(w, text)
	w.Close()
	return out.String()
}

// describe writes a matrix as its lines' names, and then each test's verdict and lines.
func describe(m *spectrum.Matrix) string {
	var parts []string
	for _, line := range m.Lines {
		parts = append(parts, line.Name)
	}
	for _, test := range m.Tests {
		parts = append(parts, fmt.Sprint(map[bool]string{true: "+", false: "-"}[test.Pass], test.Covered))
	}
	return strings.Join(parts, " ")
}

func expectMatrix(t *testing.T, f files, want string) {
	t.Helper()
	if m, err := Read(f.save(t)); err != nil {
		t.Errorf("%q: %v", f, err)
	} else if got := describe(m); got != want {
		t.Errorf("%q:\ngot  %s\nwant %s", f, got, want)
	}
}

// expectRefusal takes the start of the message, from after the folder's path.
func expectRefusal(t *testing.T, f files, want string) {
	t.Helper()
	path := f.save(t)
	folder := path
	if strings.Contains(filepath.Base(path), ".json") {
		folder = filepath.Dir(path)
	}
	if _, err := Read(path); err == nil || !strings.HasPrefix(filepath.ToSlash(err.Error()), filepath.ToSlash(folder)+want) {
		t.Errorf("%.100q:\ngot  %v\nwant %s", f, err, want)
	}
}

// One matrix in each of the formats.
const (
	sample     = "a.c:2 a.c:10 b.c:1 +[0 2] -[0 1]"
	sampleJSON = `{"id": "x", "lines": ["a.c:10", "a.c:2", "b.c:1"], "faulty": [0], "tests": [
		{"name": "one", "pass": true, "covered": [2, 1, 1]},
		{"name": "two", "pass": false, "covered": [0, 1]}]}` + "\n"
)

var (
	sampleGZoltar = files{"spectra.csv": "name\na.c:10\na.c:2\nb.c:1\n", "matrix.txt": "0 1 1 +\n1 1 0 -\n"}
	sampleLcov    = files{
		"one.info":     "TN:\nSF:a.c\nFN:1,main\nFNDA:1,main\nDA:2,1\nDA:10,0\nBRDA:2,0,0,-\nLF:2\nend_of_record\nSF:b.c\nDA:1,7\nend_of_record\n",
		"two.info":     "SF:a.c\nDA:10,3\nDA:2,1\nend_of_record\n",
		"verdicts.txt": "one pass\ntwo fail\n",
	}
)

func TestFormats(t *testing.T) {
	for _, f := range []files{
		{"m.json": sampleJSON},
		{"m.json.gz": gzipped(sampleJSON)},
		sampleGZoltar,
		sampleGZoltar.with("tests.csv", "name,outcome\n"),
		{"spectra": "a.c:10\na.c:2\nb.c:1\n", "matrix": sampleGZoltar["matrix.txt"]},
		sampleLcov,
		sampleLcov.with("._one.info", "\x00\x05"),
	} {
		expectMatrix(t, f, sample)
	}
}

func TestAFileStandsForItsFolder(t *testing.T) {
	for name, f := range map[string]files{"matrix.txt": sampleGZoltar, "spectra.csv": sampleGZoltar, "verdicts.txt": sampleLcov} {
		if m, err := Read(filepath.Join(f.save(t), name)); err != nil || describe(m) != sample {
			t.Errorf("%s: got %v, %v", name, m, err)
		}
	}
}

func TestFaultyLinesFollowTheSorting(t *testing.T) {
	m, faulty, err := ReadBug(files{"m.json": sampleJSON}.save(t))
	if err != nil || !slices.Equal(faulty, []int{1}) || m.Lines[1].Name != "a.c:10" {
		t.Errorf("got %v, %v, %v", m, faulty, err)
	}
	_, _, err = ReadBug(files{"m.json": strings.Replace(sampleJSON, `[0], "tests"`, `[3], "tests"`, 1)}.save(t))
	if err == nil || !strings.Contains(err.Error(), `m.json: "faulty" has the index 3`) {
		t.Errorf("got %v", err)
	}
}

func TestGZoltarNames(t *testing.T) {
	expectMatrix(t, files{
		"spectra.csv": "name\np$B#f(int,int):30\n\"p$B#g(int,int):4\",,\np$A#A():9\np$B#<clinit>():12\n",
		"matrix.txt":  "1 0 1 0 -\n",
	}, "p$B#g(int,int):4 p$B#<clinit>():12 p$B#f(int,int):30 p$A#A():9 -[2 3]")
	expectMatrix(t, files{"spectra": "p.B#10\np.B#9\n", "matrix": "1 0 -\n"}, "p.B#9 p.B#10 -[1]")
}

func TestLcovCounts(t *testing.T) {
	expectMatrix(t, files{
		"t.lcov": "# note\nSF:C:\\a.c\nDA:1,0\nDA:2,-1\nDA:3,99999999999999999999999\nDA:4,0,c2hh\nDA:5,0\nend_of_record\n" +
			"SF:C:\\a.c\nDA:1,1e+06\nDA:2,0\nend_of_record\n",
		"verdicts.csv": "t,fail\n",
	}, `C:\a.c:1 C:\a.c:2 C:\a.c:3 C:\a.c:4 C:\a.c:5 -[0 1 2]`)
}

func TestVerdictsAsPeopleWriteThem(t *testing.T) {
	for _, list := range []string{
		"test,verdict\none,PASS\ntwo,FAIL\n",
		"\"two\";\"failed\";\n;;\n\"one\";\"passed\";\n",
		"# my tests\none.info: ok\n./two.info\terror\n",
		"one = +\ntwo = -\none pass\n",
		"PASS: one\nFAIL: two\n",
	} {
		expectMatrix(t, sampleLcov.with("verdicts.txt", list), sample)
	}
	expectMatrix(t, files{"must fail, 2.info": sampleLcov["two.info"], "verdicts.txt": "must fail, 2 pass"}, "a.c:2 a.c:10 +[0 1]")
}

func TestBadFolders(t *testing.T) {
	expectRefusal(t, files{}, ": this folder is empty")
	expectRefusal(t, files{"a.c": ""}, ": this folder holds no coverage")
	expectRefusal(t, files{"matrix.txt": "1 -"}, ": this folder has no spectra.csv")
	expectRefusal(t, files{"spectra.csv": "a"}, ": this folder has no matrix.txt")
	expectRefusal(t, sampleGZoltar.with("matrix", ""), ": this folder has both matrix and matrix.txt")
	expectRefusal(t, files{"one.info": ""}, ": this folder has no verdicts.txt")
	expectRefusal(t, files{"verdicts.txt": ""}, ": this folder has verdicts but no lcov files")

	folder := sampleLcov.with("a.c", "").save(t)
	for name, want := range map[string]string{
		"one.info": "one.info: an lcov file does not say which tests failed",
		"a.c":      "a.c: this is not a kind of coverage",
		"gone":     "gone: there is no such file",
	} {
		if _, err := Read(filepath.Join(folder, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBadJSON(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                         ": this file is empty",
		sampleJSON[:100]:              ":2: this JSON is cut short",
		"[]":                          ":1: the file cannot be a JSON array",
		"{\n\"lines\": 3}":            `:2: "lines" cannot be a JSON number`,
		`{"tests": [{}]}`:             `: there are no "lines"`,
		`{"lines": ["a"]}`:            `: there are no "tests"`,
		`{"lines":[""],"tests":[{}]}`: `: entry 0 of "lines" has no name`,
		`{"lines": ["a"], "tests": [{"name": "t", "covered": []}]}`:    `: test 1 ("t") has no verdict`,
		`{"lines": ["a"], "tests": [{"pass": true}]}`:                  `: test 1 ("") has no "covered"`,
		`{"lines": ["a"], "tests": [{"pass": true, "covered": [1]}]}`:  `: test 1 ("") has the index 1, but "lines" runs from 0 to 0`,
		`{"lines": ["a"], "tests": [{"pass": true, "covered": [-1]}]}`: `: test 1 ("") has the index -1`,
	} {
		expectRefusal(t, files{"m.json": text}, "/m.json"+want)
	}
	expectRefusal(t, files{"m.json.gz": sampleJSON}, "/m.json.gz: this is not a gzip file")
	expectRefusal(t, files{"m.json.gz": gzipped(sampleJSON)[:60]}, "/m.json.gz: this gzip file is cut short")
}

func TestBadGZoltar(t *testing.T) {
	for text, want := range map[string]string{
		"":                   ": this has no rows",
		"0 1 1 +\n\n1 1 -\n": ":3: this row has 2 columns before its verdict, but spectra.csv names 3 lines",
		"0 1 1 0 +\n":        ":1: this row has 4 columns",
		"0 1 1 +\n1 1":       ":2: this row does not end with a verdict",
		"0 2 1 +\n":          `:1: column 2 is "2"`,
		"0 1 1 + 1 1 0 -\n":  `:1: "1" follows the verdict`,
		"0 1 1 +\r1 1 0 -\r": ":1: the lines end with a carriage return alone",
		"0\x00 \x001\x00":    ":1: this is not text",
	} {
		expectRefusal(t, sampleGZoltar.with("matrix.txt", text), "/matrix.txt"+want)
	}
	expectRefusal(t, sampleGZoltar.with("spectra.csv", "name\n"), "/spectra.csv: this names no lines")
}

func TestBadLcov(t *testing.T) {
	for text, want := range map[string]string{
		"":                         ": this has no record of a source file",
		"SF:a.c\nDA:2,1\n":         `:2: the record of "a.c" has no end_of_record, so the file is cut short`,
		"SF:a.c\nDA:2":             `:2: "DA:2" is not DA:LINE,COUNT`,
		"SF:a.c\nDA:2,1\nend_of_r": `:3: "end_of_r" is not a row of an lcov file`,
		"SF:a.c\nSF:b.c\n":         `:2: a record starts before that of "a.c"`,
		"SF:":                      ":1: SF: names no source file",
		"DA:2,1\n":                 `:1: "DA:2,1" has no SF: before it`,
	} {
		expectRefusal(t, sampleLcov.with("two.info", text), "/two.info"+want)
	}
	expectRefusal(t, files{"t.info": "SF:a.c\nend_of_record\n", "verdicts.txt": "t fail"}, ": no lcov file here lists a line")
}

func TestBadVerdicts(t *testing.T) {
	for text, want := range map[string]string{
		"one pass\n":                     ": there is no verdict for two.info",
		"one 1\ntwo 0\n":                 `:1: "one 1" is not a name and then pass or fail`,
		"one pass\ntwo\n":                `:2: "two" is not a name and then pass or fail`,
		"one pass\nthree fail\n":         `:2: the test "three" has no lcov file`,
		"one pass\ntwo fail\none fail\n": `:3: the test "one" is listed as both passing and failing`,
	} {
		expectRefusal(t, sampleLcov.with("verdicts.txt", text), "/verdicts.txt"+want)
	}
}

// lower sets a limit until the test ends.
func lower[T any](t *testing.T, limit *T, to T) {
	before := *limit
	*limit = to
	t.Cleanup(func() { *limit = before })
}

func TestLimitsOfTheMatrix(t *testing.T) {
	for what, c := range map[string]struct {
		limit  *int
		needed int
	}{"lines": {&maxLines, 3}, "tests": {&maxTests, 2}, "covered lines": {&maxCovered, 4}} {
		t.Run(what, func(t *testing.T) {
			for _, f := range []files{{"m.json": strings.Replace(sampleJSON, "2, 1, 1", "2, 1", 1)}, sampleGZoltar, sampleLcov} {
				lower(t, c.limit, c.needed)
				expectMatrix(t, f, sample)
				lower(t, c.limit, c.needed-1)
				if _, err := Read(f.save(t)); err == nil || !strings.Contains(err.Error(), fmt.Sprint("more than ", c.needed-1, " ", what)) {
					t.Errorf("%q: got %v", f, err)
				}
			}
		})
	}
}

func TestLimitsOfTheFiles(t *testing.T) {
	lower(t, &maxJSONBytes, 1<<20)
	lower(t, &maxTextBytes, 1<<20)
	lower(t, &maxRowBytes, 8<<10)
	padded := sampleJSON + strings.Repeat(" ", 1<<20)
	expectRefusal(t, files{"m.json": padded}, "/m.json: this holds more than 1 MiB")
	expectRefusal(t, files{"m.json.gz": gzipped(padded)}, "/m.json.gz: this holds more than 1 MiB")
	expectRefusal(t, sampleLcov.with("two.info", padded), "/two.info: this holds more than 1 MiB")
	expectRefusal(t, sampleGZoltar.with("matrix.txt", strings.Repeat("0 ", 5000)), "/matrix.txt:1: this line is longer than 8 KiB")
}
