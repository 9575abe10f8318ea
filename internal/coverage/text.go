package coverage

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strings"

	"cmend/internal/textfile"
)

// open refuses at once a file of more than limit bytes.
func open(path string, limit int64) (*os.File, error) {
	info, err := os.Stat(path)
	if err == nil && info.Size() > limit {
		return nil, inFile(path, tooLarge(limit))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, inFile(path, textfile.Plain(err))
	}
	return file, nil
}

// eachRow visits the lines of a text file that are not blank, without the spaces around them.
// It puts the file and the line in front of visit's error.
func eachRow(path string, visit func(row string, number int) error) error {
	file, err := open(path, maxTextBytes)
	if err != nil {
		return err
	}
	defer file.Close()
	rows := bufio.NewScanner(textfile.NewReader(&capped{stream: file, limit: maxTextBytes}))
	rows.Buffer(nil, maxRowBytes)
	number := 1
	for ; rows.Scan(); number++ {
		switch row := strings.TrimSpace(rows.Text()); {
		case strings.Contains(row, "\x00"):
			err = errors.New("this is not text, or is UTF-16 without its byte order mark; save it as UTF-8")
		case strings.Contains(row, "\r"):
			err = errors.New("the lines end with a carriage return alone; save the file with LF or CRLF")
		case row != "":
			err = visit(row, number)
		}
		if err != nil {
			return atLine(path, number, err)
		}
	}
	if errors.Is(rows.Err(), bufio.ErrTooLong) {
		return atLine(path, number, fmt.Errorf("this line is longer than %d KiB, which is cmend's limit", maxRowBytes>>10))
	}
	if rows.Err() != nil {
		return inFile(path, textfile.Plain(rows.Err()))
	}
	return nil
}

// separators are what people and spreadsheets put between the cells of a row, and after the last.
const separators = ",; \t"

// unquote takes a spreadsheet's quotes off one cell.
func unquote(cell string) string {
	if strings.HasPrefix(cell, `"`) {
		if cells, err := csv.NewReader(strings.NewReader(cell)).Read(); err == nil && len(cells) == 1 {
			return strings.TrimSpace(cells[0])
		}
	}
	return cell
}
