package coverage

import (
	"fmt"
	"path/filepath"
	"strings"
)

const verdictShape = "write one line for each test, such as `NAME pass` or `NAME fail` for NAME.info"

func isVerdicts(name string) bool { return stem(name) == "verdicts" && !isLcov(name) }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// verdictWords leaves out 0 and 1, which are an exit status to some and a truth value to others.
var verdictWords = map[string]bool{
	"pass": true, "passed": true, "ok": true, "+": true,
	"fail": false, "failed": false, "error": false, "-": false,
}

// readVerdicts says for each of the lcov files whether its test passed.
func readVerdicts(path string, files []string) (map[string]bool, error) {
	// A test goes by its file's name, with or without the extension.
	named := map[string]string{}
	for _, file := range files {
		named[stem(filepath.Base(file))] = file
	}
	for _, file := range files {
		named[filepath.Base(file)] = file
	}

	verdicts, rows := map[string]bool{}, 0
	err := eachRow(path, func(row string, _ int) error {
		if row = strings.Trim(row, separators); row == "" || row[0] == '#' {
			return nil
		}
		rows++
		name, word := splitVerdict(row)
		file, found := named[strings.TrimPrefix(name, "./")]
		pass, known := verdictWords[strings.ToLower(word)]
		before, repeated := verdicts[file]
		switch {
		case rows == 1 && !found && !known: // a header
		case !known:
			return fmt.Errorf("%.80q is not a name and then pass or fail; %s", row, verdictShape)
		case !found:
			return fmt.Errorf("the test %.80q has no lcov file; save its coverage here as %.80q", name, name+".info")
		case repeated && before != pass:
			return fmt.Errorf("the test %.80q is listed as both passing and failing; keep one", name)
		default:
			verdicts[file] = pass
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if _, listed := verdicts[file]; !listed {
			return nil, inFile(path, fmt.Errorf("there is no verdict for %s; %s", filepath.Base(file), verdictShape))
		}
	}
	return verdicts, nil
}

// splitVerdict takes the last word off a row, since a name may hold separators of its own.
// If only the first word is a verdict, as in "PASS: name", it takes that.
func splitVerdict(row string) (name, word string) {
	const between = separators + ":="
	first, last := strings.IndexAny(row, between), strings.LastIndexAny(row, between)
	if last < 0 {
		return unquote(row), ""
	}
	if word = unquote(row[last+1:]); !isVerdict(word) && isVerdict(unquote(row[:first])) {
		return unquote(strings.TrimLeft(row[first:], between)), unquote(row[:first])
	}
	return unquote(strings.TrimRight(row[:last], between)), word
}

func isVerdict(word string) bool {
	_, known := verdictWords[strings.ToLower(word)]
	return known
}
