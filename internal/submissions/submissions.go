// Package submissions reads a class's programs from a folder or a zip, as Moodle and Canvas export them.
// It writes nothing, and reads nothing outside the export.
package submissions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"cmend/internal/engine"
	"cmend/internal/textfile"
)

// An export past one of these limits is refused whole.
const (
	MaxEntries   = 200_000   // files and folders of every kind
	MaxCodeBytes = 128 << 20 // the .c and .h files together, which are held in memory
	// These two are for a zip alone, and count files of every kind.
	MaxEntryBytes    = 512 << 20
	MaxUnpackedBytes = 8 << 30
)

// Why a File has no Code. Each reads as a sentence after a file's name and a colon.
var (
	errArchive = errors.New("this is an archive, which cmend does not look into; unpack it in the export's folder")
	errNoC     = errors.New("this student handed in no .c file")
	errLink    = errors.New("this is a link, which cmend follows only to a file in the same folder of submissions")
)

// File is one program or, with a Problem, something that was handed in and cannot be checked.
type File struct {
	// Path is within the export, in UTF-8 and with forward slashes. It is for showing, not for opening.
	Path string
	// Name is what the student called the file, with any folders of their own.
	Name string
	// Student and Assignment are empty if the path does not tell.
	Student, Assignment string
	// Code is as textfile decodes it, without a byte order mark.
	Code    string
	UTF16   bool
	Problem error

	origin  origin
	sources map[string]File // the export's .c and .h files, by origin.place
}

// New makes a File of one uploaded file. Moodle's and Canvas's names say whose it is; otherwise its folder does.
func New(path string, content []byte) File {
	file := named(path)
	file.read(bytes.NewReader(content))
	return file
}

func named(name string) File {
	name = tidy(name, charmap.Windows1252)
	file := File{Path: name}
	file.set(originOf(name))
	return file
}

func (f *File) set(o origin) {
	f.origin, f.Name, f.Student, f.Assignment = o, o.file, o.student(), o.above
}

func (f *File) read(content io.Reader) {
	text, err := textfile.ReadFrom(content)
	switch code := text.Unmarked(); {
	case err != nil:
		f.Problem = err
	case strings.ContainsRune(code, 0):
		f.Problem = engine.ErrBinary
	default:
		f.Code, f.UTF16 = code, text.UTF16
	}
}

// tidy spells a path in one way, whichever system made it. legacy is the encoding of one that is not UTF-8.
func tidy(name string, legacy *charmap.Charmap) string {
	if !utf8.ValidString(name) {
		name, _ = legacy.NewDecoder().String(name) // every byte decodes to something
	}
	return path.Clean(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")))
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isCode(name string) bool { return extension(name) == ".c" || extension(name) == ".h" }

func isArchive(name string) bool {
	return slices.Contains([]string{".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"}, extension(name))
}

// isLitter knows what tools leave beside a student's work, some of it with names that end in .c.
func isLitter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || part == "__MACOSX" || part == "CMakeFiles"
	})
}

// refusal names the entry for which a whole export is refused.
func refusal(name, format string, args ...any) error {
	return fmt.Errorf("the entry %.200q %s", name, fmt.Sprintf(format, args...))
}

func tooMany(name string) error {
	return refusal(name, "is one too many; cmend reads %d files and folders at most, so take fewer assignments at a time", MaxEntries)
}

func tooMuchCode(name string) error {
	return refusal(name, "makes the .c and .h files too large; cmend reads %d MB of them at most, so take it out, or take fewer assignments at a time", MaxCodeBytes>>20)
}

// programs takes every file of an export, and returns in order of path those that a reader should hear of:
// the .c files, what may hide some, and one file of each student who has neither.
func programs(all []File) []File {
	slices.SortStableFunc(all, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	identify(all)
	listed := func(f File) bool {
		return extension(f.Path) == ".c" || isArchive(f.Path) || f.Problem != nil && !isCode(f.Path)
	}
	sources, heard := map[string]File{}, map[[2]string]bool{}
	for _, file := range all {
		if isCode(file.Path) {
			addSource(sources, file)
		}
		if listed(file) {
			heard[[2]string{file.Assignment, file.Student}] = true
		}
	}
	var files []File
	for _, file := range all {
		switch who := [2]string{file.Assignment, file.Student}; {
		case isArchive(file.Path):
			file.Problem = errArchive
		case listed(file):
			file.sources = sources
		case file.Student != "" && !heard[who]:
			file.Code, file.Problem, heard[who] = "", errNoC, true
		default:
			continue
		}
		files = append(files, file)
	}
	return files
}
