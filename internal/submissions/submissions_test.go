package submissions

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cmend/internal/engine"
	"cmend/internal/source"
)

// export holds the content of files, by path.
type export map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zipped packs the export, and then the raw entries, which may lie.
func (e export) zipped(t testing.TB, raw ...rawEntry) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(e)) {
		file, err := w.Create(name)
		must(t, err)
		_, err = file.Write([]byte(e[name]))
		must(t, err)
	}
	for _, entry := range raw {
		file, err := w.CreateRaw(&entry.FileHeader)
		must(t, err)
		_, err = file.Write(entry.packed)
		must(t, err)
	}
	must(t, w.Close())
	return packed.Bytes()
}

type rawEntry struct {
	zip.FileHeader
	packed []byte
}

func (e export) folder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range e {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func readZip(packed []byte) ([]File, error) {
	return ReadZip(bytes.NewReader(packed), int64(len(packed)))
}

// read checks that the export gives the same as a zip and as a folder.
func (e export) read(t *testing.T) []File {
	t.Helper()
	fromZip, err := readZip(e.zipped(t))
	must(t, err)
	fromFolder, err := ReadFolder(e.folder(t))
	must(t, err)
	if !slices.EqualFunc(fromZip, fromFolder, func(a, b File) bool { return describe(a) == describe(b) && a.Code == b.Code }) {
		t.Fatalf("the zip gives %v, and the folder %v", fromZip, fromFolder)
	}
	return fromZip
}

func describe(f File) string {
	text := f.Assignment + "|" + f.Student + "|" + f.Name
	if f.Problem != nil {
		text += "|" + f.Problem.Error()
	}
	return text
}

func expectFiles(t *testing.T, files []File, want ...string) {
	t.Helper()
	var got []string
	for _, file := range files {
		got = append(got, describe(file))
	}
	if !slices.Equal(got, want) {
		t.Errorf("read\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func of(paths ...string) export {
	e := export{}
	for _, path := range paths {
		e[path] = "int x;"
	}
	return e
}

func TestOnePathAlone(t *testing.T) {
	for path, want := range map[string]string{
		"Ada Lovelace_12345_assignsubmission_file_/x.c":       "|Ada Lovelace (12345)|x.c",
		"lab 1/Ada Lovelace_7_assignsubmission_file/src/x.c":  "lab 1|Ada Lovelace (7)|src/x.c",
		"Ada Lovelace_7_assignsubmission_file_my_1_234_lab.c": "|Ada Lovelace (7)|my_1_234_lab.c",
		"Default group_assignsubmission_file/x.c":             "|Default group|x.c",
		"lovelaceada_LATE_123_456_name-1.c":                   "|lovelaceada (123)|name-1.c",
		"lovelaceada_123_456_ex_12_345_b.c":                   "|lovelaceada (123)|ex_12_345_b.c",
		"lovelaceada_123_456_project/x.c":                     "|lovelaceada (123)|project/x.c",
		"王芳_123_456_x.c":                                      "|王芳 (123)|x.c",
		"LATE_anon_Xy3zA_456_x.c":                             "|anon (Xy3zA)|x.c",
		"ada/ex_3_1_a.c":                                      "|ada|ex_3_1_a.c",
		`lab1\ada\x.c`:                                        "lab1|ada|x.c",
		"Zoe\u0308/x.c":                                       "|Zoë|x.c",
		"Zo\xeb/x.c":                                          "|Zoë|x.c",
		"x.c":                                                 "||x.c",
	} {
		expectFiles(t, []File{New(path, []byte("int x;"))}, want)
	}
}

func TestPlainTrees(t *testing.T) {
	expectFiles(t, of("ada/lab_1_2026_a.c", "bob/lab_1_2026_a.c").read(t), "|ada|lab_1_2026_a.c", "|bob|lab_1_2026_a.c")
	expectFiles(t, of("ada/a.c", "bob/src/B.C").read(t), "|ada|a.c", "|bob|src/B.C")
	expectFiles(t, of("all/ada/a.c", "all/bob/a.c", "all/notes.txt").read(t), "all|ada|a.c", "all|bob|a.c")
	expectFiles(t, of("all/ada.c", "all/bob.c").read(t), "all||ada.c", "all||bob.c")
	expectFiles(t, of("ada/1/a.c", "ada/2/a.c", "bob/1/a.c").read(t), "|ada|1/a.c", "|ada|2/a.c", "|bob|1/a.c")
	expectFiles(t, of("1/ada/a.c", "1/bob/a.c", "2/cy/a.c", "2/di/a.c").read(t), "1|ada|a.c", "1|bob|a.c", "2|cy|a.c", "2|di|a.c")
}

func TestAnIDOnlyTellsNamesakesApart(t *testing.T) {
	expectFiles(t, of("1/Ada_1_assignsubmission_file/a.c", "1/Li_2_assignsubmission_file/a.c", "1/Li_3_assignsubmission_file/a.c", "2/Ada_9_assignsubmission_file/a.c").read(t),
		"1|Ada|a.c", "1|Li (2)|a.c", "1|Li (3)|a.c", "2|Ada|a.c")
}

func TestWhatIsNotAProgram(t *testing.T) {
	e := of("ada_1_100_a.c", "ada_1_101_a.pdf", "ada_1_102_a.h", "__MACOSX/._ada_1_100_a.c", "._ada_1_100_a.c", "__MACOSX/._x.zip", ".git/a.c",
		"ada_1_103_p/CMakeFiles/id.c", "bob_2_200_a.cpp", "bob_2_201_a.docx", "cy_3_300_a.rar", "di_4_text.html")
	e["ed_5_500_a.c"], e["ed_5_501_b.c"] = "\x7fELF\x00", strings.Repeat(" ", engine.MaxBytes+1)
	expectFiles(t, e.read(t), "|ada|a.c", "|bob|a.cpp|"+errNoC.Error(), "|cy|a.rar|"+errArchive.Error(), "|di|di_4_text.html|"+errNoC.Error(),
		"|ed|a.c|"+engine.ErrBinary.Error(), "|ed|b.c|"+engine.ErrTooLarge.Error())
}

func TestEncodings(t *testing.T) {
	files := export{"a.c": "\xff\xfex\x00\xe9\x00", "b.c": "\ufeffxé", "c.c": "x\xe9\r\n"}.read(t)
	for i, want := range []File{{Code: "xé", UTF16: true}, {Code: "xé"}, {Code: "x\xe9\r\n"}} {
		if files[i].Code != want.Code || files[i].UTF16 != want.UTF16 {
			t.Errorf("read %+v, want %+v", files[i], want)
		}
	}
}

func headersOf(t *testing.T, file File) string {
	t.Helper()
	course := map[string]string{"course.h": "course"}
	dialect, err := file.WithHeaders(source.Dialect{Headers: course})
	must(t, err)
	if len(course) != 1 {
		t.Errorf("the course's headers are now %v", course)
	}
	return fmt.Sprintf("%q", dialect.Headers)
}

func TestAStudentGetsTheirOwnHeaders(t *testing.T) {
	const code = "#include <stdio.h>\n#include \"list.h\"\n"
	for _, names := range [][4]string{
		{"ada/a.c", "ada/list.h", "ada/stdio.h", "bob/list.h"},
		{"Ada_1_assignsubmission_file_/a.c", "Ada_1_assignsubmission_file_/list.h", "Ada_1_assignsubmission_file_/stdio.h", "Ada_2_assignsubmission_file_/list.h"},
		{"Ada_1_assignsubmission_file_a.c", "Ada_1_assignsubmission_file_list.h", "Ada_1_assignsubmission_file_stdio.h", "Bob_2_assignsubmission_file_list.h"},
		{"ada_1_100_a-2.c", "ada_1_101_list-1.h", "ada_1_102_stdio.h", "bob_2_200_list.h"},
	} {
		files := export{names[0]: code, names[1]: "own", names[2]: "not in quotes", names[3]: "another's"}.read(t)
		if got, want := headersOf(t, files[0]), `map["course.h":"course" "list.h":"own"]`; got != want {
			t.Errorf("%s has the headers %s, want %s", names[0], got, want)
		}
	}
}

func TestHeadersIncludeEachOther(t *testing.T) {
	files := export{"ada/src/a.c": `#include "../inc/a.h"`, "ada/inc/a.h": `#include "b.h"`, "ada/inc/b.h": `#include "a.h"`}.read(t)
	want := `map["../inc/a.h":"#include \"b.h\"" "../inc/b.h":"#include \"a.h\"" "course.h":"course"]`
	if got := headersOf(t, files[0]); got != want {
		t.Errorf("the headers are %s, want %s", got, want)
	}
}

func TestNothingOutsideAFolderIsRead(t *testing.T) {
	dir := export{
		"secret.h":         "secret",
		"export/ada/a.c":   `#include "../../secret.h"`,
		"export/bob/a.c":   `#include "link.h"`,
		"export/bob/b.zip": "",
	}.folder(t)
	for link, target := range map[string]string{"export/bob/link.h": "../../secret.h", "export/bob/in.c": "../ada/a.c", "export/bob/out.c": "../../secret.h", "export/cy": "..", "link": "export"} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	files, err := ReadFolder(filepath.Join(dir, "link"))
	must(t, err)
	expectFiles(t, files, "|ada|a.c", "|bob|a.c", "|bob|b.zip|"+errArchive.Error(), "|bob|in.c", "|bob|out.c|"+errLink.Error(), "||cy|"+errLink.Error())
	if got := headersOf(t, files[0]); strings.Contains(got, "secret") {
		t.Errorf("the headers are %s", got)
	}
	if _, err := files[1].WithHeaders(source.Dialect{}); !errors.Is(err, errLink) {
		t.Errorf("a header that links outside gives %v", err)
	}
}
