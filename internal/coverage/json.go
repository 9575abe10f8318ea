package coverage

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"cmend/internal/spectrum"
	"cmend/internal/textfile"
)

const jsonShape = `a matrix is {"lines": [name, ...], "tests": [{"name", "pass", "covered": [index, ...]}, ...]}`

// ReadBug reads a JSON matrix, with the indexes of the lines that it lists as faulty.
func ReadBug(path string) (m *spectrum.Matrix, faulty []int, err error) {
	if m, faulty, err = readJSON(path); err != nil {
		return nil, nil, err
	}
	if err := checkIndexes(faulty, len(m.Lines)); err != nil {
		return nil, nil, inFile(path, fmt.Errorf(`"faulty" %w`, err))
	}
	return m, renumber(faulty, sortLines(m)), nil
}

// jsonMatrix has pointers where a missing value would otherwise pass for false, or for an empty list.
type jsonMatrix struct {
	Lines  []string
	Faulty []int
	Tests  []struct {
		Name    string
		Pass    *bool
		Covered *[]int
	}
}

func readJSON(path string) (*spectrum.Matrix, []int, error) {
	file, err := open(path, maxJSONBytes)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	text, err := unpack(file, strings.HasSuffix(strings.ToLower(path), ".gz"))
	if err != nil {
		return nil, nil, inFile(path, err)
	}
	var stored jsonMatrix
	if err := json.Unmarshal(text, &stored); err != nil {
		offset, cause := explainJSON(err)
		return nil, nil, atLine(path, 1+bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")), cause)
	}
	m, err := stored.matrix()
	if err != nil {
		return nil, nil, inFile(path, err)
	}
	return m, stored.Faulty, nil
}

func unpack(stream io.Reader, gzipped bool) (text []byte, err error) {
	if gzipped {
		stream, err = gzip.NewReader(stream)
	}
	if err == nil {
		text, err = io.ReadAll(textfile.NewReader(&capped{stream: stream, limit: maxJSONBytes}))
	}
	switch {
	case errors.Is(err, io.EOF), err == nil && len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("this file is empty; " + jsonShape)
	case errors.Is(err, gzip.ErrHeader):
		return nil, errors.New("this is not a gzip file; if it is plain JSON, end its name with .json")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum):
		return nil, errors.New("this gzip file is cut short or damaged; copy it again")
	}
	return text, textfile.Plain(err)
}

func explainJSON(err error) (offset int64, cause error) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		where := "the file"
		if wrong.Field != "" {
			where = fmt.Sprintf("%q", strings.ToLower(wrong.Field))
		}
		return wrong.Offset, fmt.Errorf("%s cannot be a JSON %s; %s", where, wrong.Value, jsonShape)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	return offset, fmt.Errorf("this JSON is cut short or not valid, at byte %d: %w", offset, err)
}

func (stored jsonMatrix) matrix() (*spectrum.Matrix, error) {
	if len(stored.Lines) == 0 {
		return nil, errors.New(`there are no "lines"; ` + jsonShape)
	}
	if len(stored.Tests) == 0 {
		return nil, errors.New(`there are no "tests"; ` + jsonShape)
	}
	var b builder
	for i, name := range stored.Lines {
		if name == "" {
			return nil, fmt.Errorf(`entry %d of "lines" has no name`, i)
		}
		if err := b.addLine(name); err != nil {
			return nil, err
		}
	}
	for i, test := range stored.Tests {
		var err error
		switch {
		case test.Pass == nil:
			err = errors.New(`has no verdict; give it "pass": true or false`)
		case test.Covered == nil:
			err = errors.New(`has no "covered"; list the indexes of the lines that it ran`)
		default:
			err = checkIndexes(*test.Covered, len(b.Lines))
		}
		if err != nil {
			return nil, fmt.Errorf("test %d (%.80q) %w", i+1, test.Name, err)
		}
		if err := b.addTest(spectrum.Test{Name: test.Name, Pass: *test.Pass, Covered: *test.Covered}); err != nil {
			return nil, err
		}
	}
	return &b.Matrix, nil
}

func checkIndexes(indexes []int, lines int) error {
	for _, index := range indexes {
		if index < 0 || index >= lines {
			return fmt.Errorf(`has the index %d, but "lines" runs from 0 to %d`, index, lines-1)
		}
	}
	return nil
}
