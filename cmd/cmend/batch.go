package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"cmend/internal/engine"
	"cmend/internal/textfile"
)

// maxLineBytes fits the largest program even if JSON spells each of its bytes as \u00XX.
const maxLineBytes = 8 * engine.MaxBytes

var (
	errLongLine = errors.New("this line is longer than 8 MB; a program may be 1 MB at most")
	errNotRow   = errors.New(`each line must be a JSON object such as {"id": 1, "code": "int main..."}`)
)

type batchRequest struct {
	ID   json.RawMessage `json:"id"`
	Code *string         `json:"code"`
}

type batchAnswer struct {
	ID json.RawMessage `json:"id"`
	engine.Answer
	MS float64 `json:"ms"` // the repair alone, without reading or the compiler's start
}

type batchError struct {
	ID    json.RawMessage `json:"id"`
	Error string          `json:"error"`
}

func fixBatch(ctx context.Context, tier *tier, attention bool, in io.Reader, out io.Writer) error {
	dialect, err := tier.flags.servedDialect()
	if err != nil {
		return err
	}
	return runBatch(in, out, func(row batchRequest, _ []byte) (any, error) {
		request := engine.Request{Code: *row.Code, Attention: attention, Dialect: dialect}
		if err := tier.prepare(ctx, request); err != nil {
			return nil, err
		}
		start := time.Now()
		answer, err := tier.Fix(ctx, request)
		return batchAnswer{row.ID, answer, millisecondsSince(start)}, err
	})
}

// runBatch writes one row for each line that is not blank, before it reads the next.
func runBatch(in io.Reader, out io.Writer, answer func(row batchRequest, line []byte) (any, error)) error {
	lines := bufio.NewReaderSize(textfile.NewReader(in), maxLineBytes)
	for number := 1; ; number++ {
		line, err := readLine(lines)
		var request batchRequest
		var row any
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLongLine):
		case err != nil:
			return fmt.Errorf("%s: %w", stdinName, textfile.Plain(err))
		case len(bytes.TrimSpace(line)) == 0:
			continue
		default:
			request, err = parseRow(line)
		}
		if err == nil {
			row, err = answer(request, line)
		}
		if isFatal(err) {
			return err
		}
		if err != nil {
			row = batchError{request.ID, fmt.Sprintf("line %d: %v", number, err)}
		}
		if err := writeJSON(out, row); err != nil {
			return err
		}
	}
}

// readLine skips a line that does not fit the reader's buffer, and returns errLongLine for it.
func readLine(lines *bufio.Reader) ([]byte, error) {
	line, more, err := lines.ReadLine()
	if !more {
		return line, err
	}
	for more {
		_, more, _ = lines.ReadLine() // the reader gives an error again at the next call
	}
	return nil, errLongLine
}

// parseRow returns the id even with an error, if the line has one.
func parseRow(line []byte) (batchRequest, error) {
	var request batchRequest
	err := json.Unmarshal(line, &request)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return request, fmt.Errorf("this is not JSON (%w); %w", syntax, errNotRow)
	}
	if !utf8.Valid(line) {
		// Unmarshal has replaced the stray bytes, so an answer would change the student's text.
		request.ID = bytes.ToValidUTF8(request.ID, []byte("\ufffd"))
		return request, errors.New("this line is not UTF-8, which JSON must be; save the input as UTF-8")
	}
	if err != nil || request.Code == nil {
		return request, fmt.Errorf(`there is no string called "code" here; %w`, errNotRow)
	}
	return request, nil
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start).Microseconds()) / 1000
}
