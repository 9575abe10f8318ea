package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cmend/internal/run"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"10.in": "1 2\n", "10.out": "é\n",
		"2.IN": "\ufeff1 2\r\n", "2.out.txt": "\ufeffé\r\n",
		"3.in": "\xff\xfe1\x00 \x002\x00\r\x00\n\x00", "3.out": "\xfe\xff\x00\xe9\x00\r\x00\n",
		"a.out": "\x7fELF\x00", "._2.in": "\x00", "notes.txt": "",
	})
	want := []run.Test{{Name: "2"}, {Name: "3"}, {Name: "10"}}
	for i := range want {
		want[i].Stdin, want[i].Stdout = "1 2\n", "é\n"
	}
	if got, err := Read(folder); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := Read(filepath.Join(folder, "3.in")); err != nil || !slices.Equal(got, want[1:2]) {
		t.Errorf("one test: got %q, %v", got, err)
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"holds no tests":                {},
		"1.in: this test has no 1.out":  {"1.in": ""},
		"1.out: this test has no 1.in":  {"1.out": ""},
		"1.in is for the same test":     {"1.in": "", "1.in.txt": "", "1.out": ""},
		"1.out: this is larger than 8 ": {"1.in": "", "1.out": strings.Repeat("x", MaxFile+1)},
	} {
		folder := folderOf(t, files)
		if _, err := Read(folder); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), folder) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
