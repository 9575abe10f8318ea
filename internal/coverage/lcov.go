package coverage

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"cmend/internal/spectrum"
)

func isLcov(name string) bool {
	return strings.HasSuffix(name, ".info") || strings.HasSuffix(name, ".lcov")
}

// readLcovFolder reads one lcov file for each test. The matrix has every line that any of them lists.
func readLcovFolder(f folder) (*spectrum.Matrix, error) {
	files := f.find(isLcov)
	if len(files) == 0 {
		return nil, inFile(f.path, errors.New("this folder has verdicts but no lcov files; save each test's coverage as NAME.info"))
	}
	list, err := f.one(isVerdicts, "this folder has no verdicts.txt, and lcov files do not say which tests failed; "+verdictShape)
	if err != nil {
		return nil, err
	}
	verdicts, err := readVerdicts(list, files)
	if err != nil {
		return nil, err
	}
	r := lcovReader{index: map[sourceLine]int{}}
	for _, path := range files {
		covered, err := r.read(path)
		if err != nil {
			return nil, err
		}
		if err := r.addTest(spectrum.Test{Name: stem(filepath.Base(path)), Pass: verdicts[path], Covered: covered}); err != nil {
			return nil, inFile(path, err)
		}
	}
	if len(r.Lines) == 0 {
		return nil, inFile(f.path, errors.New("no lcov file here lists a line (DA:); record line coverage"))
	}
	return &r.Matrix, nil
}

type sourceLine struct {
	file   string
	number uint64
}

type lcovReader struct {
	builder
	index map[sourceLine]int // into Lines

	// These describe the lcov file that is being read.
	source  string // of the open record; empty between records
	records int
	ran     map[int]bool
}

// lcovKey matches the rows that say nothing of lines, such as FN:, BRDA: and what lcov adds in future.
var lcovKey = regexp.MustCompile(`^([A-Z]+:|#)`)

// read returns the lines that one test ran.
func (r *lcovReader) read(path string) (covered []int, err error) {
	r.source, r.records, r.ran = "", 0, map[int]bool{}
	last := 0
	err = eachRow(path, func(row string, number int) error {
		last = number
		return r.row(row)
	})
	switch {
	case err != nil:
		return nil, err
	case r.source != "":
		return nil, atLine(path, last, fmt.Errorf("the record of %.200q has no end_of_record, so the file is cut short; %s", r.source, recordAgain))
	case r.records == 0:
		return nil, inFile(path, errors.New("this has no record of a source file (SF:), so it is empty or cut short; "+recordAgain))
	}
	for line := range r.ran {
		covered = append(covered, line)
	}
	return covered, nil
}

const recordAgain = "record this test's coverage again"

func (r *lcovReader) row(row string) error {
	key, value, _ := strings.Cut(row, ":")
	value = strings.TrimSpace(value)
	switch {
	case key == "SF" && r.source != "":
		return fmt.Errorf("a record starts before that of %.200q has its end_of_record; %s", r.source, recordAgain)
	case key == "SF" && value == "":
		return errors.New("SF: names no source file, so the file may be cut short; " + recordAgain)
	case key == "SF":
		r.source = value
		r.records++
	case (key == "DA" || row == "end_of_record") && r.source == "":
		return fmt.Errorf("%.40q has no SF: before it to name its source file; %s", row, recordAgain)
	case key == "DA":
		return r.count(value)
	case row == "end_of_record":
		r.source = ""
	case !lcovKey.MatchString(row):
		return fmt.Errorf("%.40q is not a row of an lcov file, so the file is cut short or of another kind; %s", row, recordAgain)
	}
	return nil
}

// count reads LINE,COUNT[,CHECKSUM].
func (r *lcovReader) count(value string) error {
	first, rest, _ := strings.Cut(value, ",")
	second, _, _ := strings.Cut(rest, ",")
	number, errNumber := strconv.ParseUint(strings.TrimSpace(first), 10, 31)
	// Counts can pass 64 bits, and gcov's go below zero when threads race. Either way the line ran.
	count, errCount := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errNumber != nil || errCount != nil {
		return fmt.Errorf("%.40q is not DA:LINE,COUNT, so the file is cut short or damaged; %s", "DA:"+value, recordAgain)
	}
	line := sourceLine{r.source, number}
	index, known := r.index[line]
	if !known {
		index = len(r.Lines)
		r.index[line] = index
		if err := r.addLine(fmt.Sprintf("%s:%d", r.source, number)); err != nil {
			return err
		}
	}
	if count != 0 {
		r.ran[index] = true
	}
	return nil
}
