package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmend/internal/engine"
)

func save(t *testing.T, raw string, mode fs.FileMode) (string, File) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.c")
	must(t, os.WriteFile(path, []byte(raw), mode))
	must(t, os.Chmod(path, mode))
	file, err := Read(path)
	must(t, err)
	return path, file
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the file", entries)
	}
}

func TestReplaceKeepsEveryOtherByte(t *testing.T) {
	for name, test := range map[string]struct{ raw, text, written string }{
		"CRLF":            {"x\r\n", "x\r\n", "x;\r\n"},
		"UTF-8 mark":      {"\ufeffx", "\ufeffx", "\ufeffx;"},
		"Latin-1":         {"x \xe9", "x \xe9", "x; \xe9"},
		"mark on Latin-1": {"\ufeffx \xe9", "\ufeffx \xe9", "\ufeffx; \xe9"},
		"UTF-16LE":        {"\xff\xfex\x00\xe9\x00", "xé", "\xff\xfex\x00;\x00\xe9\x00"},
		"UTF-16BE":        {"\xfe\xff\x00x\xd8\x3d\xde\x00", "x😀", "\xfe\xff\x00x\x00;\xd8\x3d\xde\x00"},
	} {
		t.Run(name, func(t *testing.T) {
			path, file := save(t, test.raw, 0o644)
			if file.Text != test.text || file.UTF16 != strings.HasPrefix(name, "UTF-16") {
				t.Fatalf("read %+v, want the text %q", file, test.text)
			}
			must(t, file.Replace(path, strings.Replace(file.Text, "x", "x;", 1)))
			expectFile(t, path, test.written)
		})
	}
}

func TestReplaceKeepsModeAndLink(t *testing.T) {
	path, file := save(t, "x", 0o751)
	link := filepath.Join(t.TempDir(), "link.c")
	must(t, os.Symlink(path, link))
	must(t, file.Replace(link, "x;"))
	expectFile(t, path, "x;")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o751 {
		t.Errorf("the file is now %v (%v), want the mode 0751", info, err)
	}
	if target, err := os.Readlink(link); target != path {
		t.Errorf("the link now leads to %q (%v)", target, err)
	}
}

func expectRefusal(t *testing.T, file File, path string, want error, raw string) {
	t.Helper()
	if err := file.Replace(path, "x;"); !errors.Is(err, want) {
		t.Errorf("Replace = %v, want %v", err, want)
	}
	expectFile(t, path, raw)
}

func TestReplaceLeavesAReadOnlyFile(t *testing.T) {
	path, file := save(t, "x", 0o444)
	expectRefusal(t, file, path, errReadOnly, "x")
}

func TestReplaceLeavesAFileInAReadOnlyFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write in any folder")
	}
	path, file := save(t, "x", 0o644)
	must(t, os.Chmod(filepath.Dir(path), 0o555))
	expectRefusal(t, file, path, errReadOnlyFolder, "x")
	must(t, os.Chmod(filepath.Dir(path), 0o755))
}

func TestReplaceLeavesAFileThatChanged(t *testing.T) {
	path, file := save(t, "x", 0o644)
	must(t, os.WriteFile(path, []byte("y"), 0o644))
	expectRefusal(t, file, path, errChanged, "y")
}

func TestReplaceLeavesUTF16ThatItCannotWriteBack(t *testing.T) {
	const loneSurrogate = "\xff\xfex\x00\x00\xd8y\x00"
	path, file := save(t, loneSurrogate, 0o644)
	expectRefusal(t, file, path, errBrokenUTF16, loneSurrogate)
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadStopsAtTheLimit(t *testing.T) {
	if _, err := ReadFrom(endless{}); !errors.Is(err, engine.ErrTooLarge) {
		t.Errorf("an endless stream gave %v", err)
	}
	if file, err := ReadFrom(io.LimitReader(endless{}, engine.MaxBytes)); len(file.Text) != engine.MaxBytes {
		t.Errorf("the largest stream gave %d bytes and %v", len(file.Text), err)
	}
}
