package classreport

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/model/weights"
	"cmend/internal/source"
	"cmend/internal/submissions"
)

const (
	correct   = "int main(void) {\n    return 0;\n}\n"
	semicolon = "int main(void) {\n    int total;\n    total = 6 * 7\n    return total;\n}\n"
	twice     = "int main(void) {\n    int total;\n    total = 6 * 7\n    total = total + 1\n    return total;\n}\n"
	misspelt  = "#include <stdio.h>\nint main(void) {\n    pritnf(\"hi\");\n}\n"
	warned    = "#include <stdio.h>\nint main(void) {\n    int n = 0;\n    scanf(\"%d\", n);\n}\n"
	python    = "def main():\n    n = int(input())\n    print(n * 2)\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quick(t *testing.T) engine.Engine {
	t.Helper()
	proposer, err := engine.LoadProposer(weights.Edit)
	must(t, err)
	return engine.Engine{Proposer: proposer}
}

func build(t *testing.T, programs map[string]string) Report {
	t.Helper()
	var files []submissions.File
	for _, path := range slices.Sorted(maps.Keys(programs)) {
		files = append(files, submissions.New(path, []byte(programs[path])))
	}
	var done atomic.Int32
	report, err := Build(t.Context(), "<b>lab", files, quick(t), source.Dialect{Help: source.HelpLine}, func() { done.Add(1) })
	must(t, err)
	if int(done.Load()) != len(files) {
		t.Errorf("progress got to %d of %d", done.Load(), len(files))
	}
	return report
}

func page(t *testing.T, report Report) string {
	t.Helper()
	html, err := report.HTML()
	must(t, err)
	return string(html)
}

func table(t *testing.T, report Report, comma rune) [][]string {
	t.Helper()
	text, err := report.CSV()
	must(t, err)
	reader := csv.NewReader(bytes.NewReader(text))
	if reader.Comma = comma; comma != ',' {
		reader.LazyQuotes, reader.FieldsPerRecord = true, -1
	}
	records, err := reader.ReadAll()
	must(t, err)
	return records
}

func describe(kinds []*Kind) string {
	text := ""
	for _, k := range kinds {
		text += fmt.Sprintf("%s: %d students, %d files, %d times, as in %s. ", k.Code, k.Students, len(k.Rows), k.Times, k.Example.Row.Path)
	}
	return text
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestKindsAreRankedByStudents(t *testing.T) {
	report := build(t, map[string]string{
		"1/ada/a.c": twice, "1/ada/b.c": semicolon, "2/ada/a.c": twice, "1/bob/a.c": misspelt, "1/cy/a.c": misspelt, "2/cy/a.c": warned,
	})
	expect(t, describe(report.Mistakes), "misspelt-name: 2 students, 2 files, 2 times, as in 1/bob/a.c. missing-semicolon: 1 students, 3 files, 5 times, as in 1/ada/b.c. ")
	expect(t, describe(report.Warnings), "scanf-without-address: 1 students, 1 files, 1 times, as in 2/cy/a.c. ")
	expect(t, describe(report.Assignments[1].Mistakes), "missing-semicolon: 1 students, 1 files, 2 times, as in 2/ada/a.c. ")
	expect(t, fmt.Sprint(report.Students, report.Shares()), "3 [{{ok No mistakes} 1 0} {{fixed Repaired} 5 1}]")

	html := page(t, report)
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(html, -1) {
		if n := strings.Count(html, ` id="`+link[1]+`"`); n != 1 {
			t.Errorf("%s leads to %d places", link[0], n)
		}
	}
	for _, want := range []string{"total = 6 * 7<mark>;</mark>", `<rect width="50.00%"`, "6 files from 3 students"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Contains(html, "compiles with") || strings.Contains(html, "ZgotmplZ") {
		t.Error("the page speaks for a compiler, or the template refused a value")
	}
}

func TestEachFileIsARow(t *testing.T) {
	guess := "int main(void) {\n    int a = 1, b = 2;\n    return a b;\n}\n"
	report := build(t, map[string]string{"Zoë/a.c": semicolon, "b.c": correct, "c.c": "", "d.c": "\x00", "e.c": python, "f.c": guess})
	records := table(t, report, ',')
	expect(t, records[0][0], "\ufefffile")
	expect(t, strings.Join(records[1], "|"), "Zoë/a.c||Zoë|fixed|quick|1|missing-semicolon|0||"+
		"Line 3, fixed: A `;` is missing after `total = 6 * 7`. Add `;` after `total = 6 * 7`.|"+
		"line 2:     int total;\nold 3:     total = 6 * 7\nnew:     total = 6 * 7;\nline 4:     return total;")
	expect(t, strings.Join(records[3], "|"), "c.c|||unchecked||||||"+engine.ErrEmpty.Error()+"|")
	var got []string
	for _, record := range records[2:] {
		got = append(got, record[3])
	}
	expect(t, strings.Join(got, " "), "ok unchecked unchecked stuck unsure")
	html := page(t, report)
	for _, want := range []string{engine.ErrBinary.Error(), ">unsure fix<", ">not fixed<"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	programs := map[string]string{}
	for _, name := range []string{"=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", " =1", "＝1", "a;=1", "a;\"=1", "a\n=1", `"><img src=x>`, "\x1b[2J\u202e"} {
		programs[name+"/"+name+"/"+name+".c"] = "int main(void) {\n    int i = 0;--i;\t++i;\n    char *s = \"</style><script>\x1b\xe9\"\n    return 0;\n}\n"
	}
	report := build(t, programs)
	html := page(t, report)
	if found := regexp.MustCompile("<img|<script|<b>lab|\x1b|\u202e").FindString(html); found != "" {
		t.Errorf("the page holds %q", found)
	}
	if !strings.Contains(html, "&lt;/style&gt;&lt;script&gt;&lt;U&#43;001B&gt;\ufffd") {
		t.Error("the page does not show the code")
	}
	for _, comma := range ",;\t" {
		for _, record := range table(t, report, comma) {
			for _, text := range record {
				if strings.IndexAny(text, "=+-@＝\t\r") == 0 {
					t.Errorf("divided at %q, a cell is %q", comma, text)
				}
			}
		}
	}
	expect(t, cell("=1+1"), "'=1+1")
	expect(t, cell(strings.Repeat("é", maxCellBytes)), strings.Repeat("é", maxCellBytes/2)+"…")
}

func TestACancelledBuildGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(ctx, "", []submissions.File{{Code: correct}}, quick(t), source.Dialect{}, func() {}); !errors.Is(err, context.Canceled) {
		t.Errorf("Build = %v", err)
	}
}
