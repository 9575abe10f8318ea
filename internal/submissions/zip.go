package submissions

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

var (
	errEncrypted = errors.New("this is locked with a password; unpack the zip, and give cmend the folder")
	errMethod    = errors.New("this is packed in a way that cmend does not read; unpack the zip, and give cmend the folder")
	errDamaged   = errors.New("this is damaged in the zip; download the zip again")
)

// outside matches a tidy path that leads out of its folder on any system.
var outside = regexp.MustCompile(`^(/|[A-Za-z]:|\.\.(/|$))`)

// ReadZip reads an export in memory. It refuses the whole zip if that is too large when unpacked, has too many
// entries, holds another zip, or names a path outside itself.
func ReadZip(r io.ReaderAt, size int64) ([]File, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // inspect names the entry
		return nil, fmt.Errorf("this is not a zip, or not all of one; download it again (%w)", err)
	}
	if err := inspect(archive.File, uint64(size)); err != nil {
		return nil, err
	}
	var all []File
	for _, entry := range archive.File {
		file := named(entryName(entry))
		if err := unpack(entry, &file); err != nil {
			return nil, err
		}
		if !isFolder(entry) && !isLitter(file.Path) {
			all = append(all, file)
		}
	}
	return programs(all), nil
}

// entryName follows the zip format, in which a name that is not UTF-8 is in code page 437.
func entryName(entry *zip.File) string { return tidy(entry.Name, charmap.CodePage437) }

func isFolder(entry *zip.File) bool {
	return entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`)
}

// inspect judges a zip of size bytes by its directory, before anything is unpacked.
func inspect(entries []*zip.File, size uint64) error {
	if len(entries) > MaxEntries {
		return tooMany(entryName(entries[MaxEntries]))
	}
	var unpacked, code uint64
	for _, entry := range entries {
		name := entryName(entry)
		if unpacked += entry.UncompressedSize64; isCode(name) {
			code += entry.UncompressedSize64
		}
		switch {
		case outside.MatchString(name):
			return refusal(name, "names a path outside the zip, which no export does")
		case extension(name) == ".zip" && !isFolder(entry) && !isLitter(name):
			return refusal(name, "is a zip nested in the zip; unpack both into a folder, and give cmend the folder")
		case entry.UncompressedSize64 > MaxEntryBytes:
			return refusal(name, "is too large when unpacked; a file in a zip may be %d MB at most, so take it out", MaxEntryBytes>>20)
		case unpacked > MaxUnpackedBytes:
			return refusal(name, "makes the zip too large when unpacked; it may hold %d GB at most, so unpack it, and give cmend the folder", MaxUnpackedBytes>>30)
		case code > MaxCodeBytes:
			return tooMuchCode(name)
		case entry.CompressedSize64 > size:
			return refusal(name, "overlaps another, so the zip is damaged or made to be too large when unpacked")
		}
		size -= entry.CompressedSize64
	}
	return nil
}

// unpack keeps the text of code, and reads past anything else, to hold each entry to the size that inspect saw.
func unpack(entry *zip.File, file *File) error {
	content, problem := open(entry)
	if problem == nil {
		defer content.Close()
		if isCode(file.Path) {
			file.read(content)
		}
		// The reader gives ErrFormat as soon as it is past the size in the directory.
		if _, err := io.Copy(io.Discard, content); errors.Is(err, zip.ErrFormat) || errors.Is(file.Problem, zip.ErrFormat) {
			return refusal(file.Path, "is larger when unpacked than the zip claims, so the zip is damaged or made to be too large")
		} else if err != nil {
			problem = errDamaged
		}
	}
	if problem != nil && isCode(file.Path) {
		file.Code, file.Problem = "", problem
	}
	return nil
}

func open(entry *zip.File) (io.ReadCloser, error) {
	const encrypted = 1 // a bit of Flags
	if entry.Flags&encrypted != 0 {
		return nil, errEncrypted
	}
	if entry.Mode()&fs.ModeSymlink != 0 {
		return nil, errLink
	}
	content, err := entry.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, errMethod
	case err != nil:
		return nil, errDamaged
	}
	return content, nil
}
