package submissions

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"cmend/internal/engine"
	"cmend/internal/source"
)

func expectRefusal(t *testing.T, packed []byte, name, why string) {
	t.Helper()
	files, err := readZip(packed)
	if files != nil || err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), why) {
		t.Errorf("read %d files and %v, want a refusal of %s: %s", len(files), err, name, why)
	}
}

// claiming is an entry that holds size blanks, whatever it claims.
func claiming(t testing.TB, name string, claim uint64, size int) rawEntry {
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.BestSpeed)
	must(t, err)
	_, err = w.Write(bytes.Repeat([]byte(" "), size))
	must(t, err)
	must(t, w.Close())
	return rawEntry{zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: claim, CompressedSize64: uint64(packed.Len())}, packed.Bytes()}
}

func TestAPathOutsideIsRefused(t *testing.T) {
	for _, name := range []string{"../evil.c", "a/../../evil.c", "/tmp/evil.c", `..\evil.c`, `C:\evil.c`, `\\host\evil.c`, "__MACOSX/../../evil.c"} {
		expectRefusal(t, of("a.c", name).zipped(t), "evil.c", "outside the zip")
	}
}

func TestANestedZipIsRefused(t *testing.T) {
	expectRefusal(t, of("a.c", "bob/Work.ZIP").zipped(t), "bob/Work.ZIP", "nested")
}

func TestTooLargeIsRefused(t *testing.T) {
	good := of("a.c")
	expectRefusal(t, good.zipped(t, claiming(t, "big.pdf", MaxEntryBytes+1, 1)), "big.pdf", "too large")
	expectRefusal(t, good.zipped(t, claiming(t, "huge.c", 1<<64-1, 1)), "huge.c", "too large")
	expectRefusal(t, good.zipped(t, claiming(t, "big.c", MaxCodeBytes, 1)), "big.c", "too large")
	films := slices.Repeat([]rawEntry{claiming(t, "film.mp4", MaxEntryBytes, 1)}, MaxUnpackedBytes/MaxEntryBytes)
	expectRefusal(t, good.zipped(t, films...), "film.mp4", "too large")
	for _, liar := range []rawEntry{claiming(t, "liar.c", 10, 4<<20), claiming(t, "liar.c", 2<<20, 4<<20), claiming(t, "liar.c", 10, 11), claiming(t, "liar.pdf", 10, 4<<20)} {
		expectRefusal(t, good.zipped(t, liar), liar.Name, "than the zip claims")
	}
	overlapping := claiming(t, "again.c", 1, 1)
	overlapping.CompressedSize64 = 1 << 20
	expectRefusal(t, good.zipped(t, overlapping), "again.c", "overlaps")
}

func TestTooManyEntriesAreRefused(t *testing.T) {
	entries := slices.Repeat([]rawEntry{{FileHeader: zip.FileHeader{Name: "a"}}}, MaxEntries+1)
	entries[MaxEntries].Name = "last"
	expectRefusal(t, export{}.zipped(t, entries...), "last", "one too many")
}

func TestHalfAZipIsRefused(t *testing.T) {
	packed := of("a.c").zipped(t)
	expectRefusal(t, packed[:len(packed)/2], "", "not a zip")
}

func TestABadEntrySpoilsOnlyItself(t *testing.T) {
	damaged, locked, odd, link := claiming(t, "b.c", 5, 5), claiming(t, "c.c", 5, 5), claiming(t, "d.c", 5, 5), claiming(t, "e.c", 5, 5)
	damaged.CRC32, locked.Flags, odd.Method = 1, 1, 9
	link.SetMode(fs.ModeSymlink)
	files, err := readZip(of("a.c").zipped(t, damaged, locked, odd, link))
	must(t, err)
	expectFiles(t, files, "||a.c", "||b.c|"+errDamaged.Error(), "||c.c|"+errEncrypted.Error(), "||d.c|"+errMethod.Error(), "||e.c|"+errLink.Error())
}

func TestNamesFromWindows(t *testing.T) {
	files, err := readZip(export{"M\x81ller\\": "", "M\x81ller\\a.c": "int x;", "./bob/a.c": "int x;"}.zipped(t))
	must(t, err)
	expectFiles(t, files, "|Müller|a.c", "|bob|a.c")
}

// Whatever a class is called and however it is exported, each program comes back as its own student's.
func TestRandomClassesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	word := func(alphabet string) string {
		letters := []rune(alphabet)
		text := "x"
		for range random.IntN(8) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	layouts := []string{"%s_%d_assignsubmission_file_/%s", "%s_%d_assignsubmission_file/%s", "%s_%d_assignsubmission_file_%s", "%s_%d_4567_%s", "%s_LATE_%d_4567_%s", "%s%.0s/%s"}
	for range 200 {
		layout, top := layouts[random.IntN(len(layouts))], []string{"", "lab 1/"}[random.IntN(2)]
		e, want := export{}, map[string]string{}
		for id := range 2 + random.IntN(6) {
			student, name := word("abéß王")+string(rune('a'+id)), word("ab -=<'é")+".c"
			path := top + fmt.Sprintf(strings.Replace(layout, "%d", "%s", 1), student, fmt.Sprint(id+1), name)
			e[path], want[path] = word("ab;\n"), strings.TrimSuffix(top, "/")+"|"+student+"|"+name
			e[path+".pdf"] = "%PDF\x00"
		}
		files, err := readZip(e.zipped(t))
		must(t, err)
		if len(files) != len(want) {
			t.Fatalf("read %v, want %v", files, want)
		}
		for _, file := range files {
			if describe(file) != want[file.Path] || file.Code != e[file.Path] {
				t.Fatalf("%s is %s with %q, want %s", file.Path, describe(file), file.Code, want[file.Path])
			}
		}
	}
}

func FuzzReadZip(f *testing.F) {
	f.Add(export{"Ada_1_assignsubmission_file_/a.c": `#include "a.h"`, "Ada_1_assignsubmission_file_/a.h": "\xff\xfex\x00"}.zipped(f), "ada_LATE_1_234_a-1.c")
	f.Add(of("a/b.c").zipped(f, claiming(f, "liar.c", 10, 100)), `a\..\b.c`)
	f.Fuzz(func(t *testing.T, packed []byte, name string) {
		// A mutated zip seldom keeps its names, so one is fuzzed in a sound zip too.
		for _, packed := range [][]byte{packed, export{name[:min(len(name), 999)] + ".c": name, "a/b.c": ""}.zipped(t)} {
			files, _ := readZip(packed)
			for _, file := range files {
				if !fs.ValidPath(file.Path) || !utf8.ValidString(describe(file)) || len(file.Code) > 2*engine.MaxBytes || file.Problem != nil && file.Code != "" {
					t.Errorf("read %+v", file)
				}
				_, _ = file.WithHeaders(source.Dialect{}) // it must end, and not panic
			}
		}
	})
}
