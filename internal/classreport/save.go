package classreport

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

// private is the outputs' mode, as they hold students' names and code.
const private = 0o600

// Outputs are the paths of a report's two files.
type Outputs struct{ HTML, CSV string }

// OutputsAt takes the name of either file, that name without its extension, or a folder.
func OutputsAt(out string) Outputs {
	if info, err := os.Stat(out); out == "" || os.IsPathSeparator(out[len(out)-1]) || err == nil && info.IsDir() {
		out = filepath.Join(out, "report")
	}
	extension := filepath.Ext(out)
	stem := strings.TrimSuffix(out, extension)
	switch {
	case slices.Contains([]string{".html", ".htm"}, strings.ToLower(extension)):
		return Outputs{out, stem + ".csv"}
	case strings.EqualFold(extension, ".csv"):
		return Outputs{stem + ".html", out}
	}
	return Outputs{out + ".html", out + ".csv"}
}

// Prepare makes the outputs' folder, and says now what Save would say after a long wait.
func (o Outputs) Prepare() error {
	if err := o.replaceable(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(o.HTML), 0o777); err != nil {
		return cannotWrite(o.HTML, err)
	}
	trial, err := atomicwriter.New(o.HTML, private)
	if err == nil {
		err = trial.Close() // with nothing written, it replaces nothing
	}
	return cannotWrite(o.HTML, err)
}

// Save writes each file atomically.
func (o Outputs) Save(report Report) error {
	page, err := report.HTML()
	if err != nil {
		return err
	}
	table, err := report.CSV()
	if err != nil {
		return err
	}
	if err := o.replaceable(); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(o.HTML, page, private); err != nil {
		return cannotWrite(o.HTML, err)
	}
	return cannotWrite(o.CSV, atomicwriter.WriteFile(o.CSV, table, private))
}

// replaceable lets a report replace only an earlier one, and so never an input, by whatever path it is named.
func (o Outputs) replaceable() error {
	for _, output := range [][2]string{{o.HTML, htmlStart}, {o.CSV, csvStart}} {
		if info, err := os.Lstat(output[0]); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !startsWith(output[0], output[1])) {
			return fmt.Errorf("%s is there already, and is not a report as cmend wrote it; move it, or choose another name with --out", output[0])
		}
	}
	return nil
}

func startsWith(path, start string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	found, err := io.ReadAll(io.LimitReader(file, int64(len(start))))
	return err == nil && string(found) == start
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is a temporary file's
	}
	return fmt.Errorf("%s cannot be written: %w; choose another place with --out", path, err)
}
