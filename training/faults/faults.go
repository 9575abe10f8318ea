// Package faults reads sets of programs that compile and fail their tests.
package faults

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"

	"cmend/internal/run"
)

// Fault is a student's program, with what its author went on to change.
type Fault struct {
	ID, Task    string
	Code, Fixed string
	Tests       []run.Test
	Compare     run.Compare
	FaultyLines []int `json:"faulty_lines"`
	// Omission says that a statement was missing.
	Omission bool
}

// Read takes gzipped JSON Lines.
func Read(path string) (all []Fault, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not gzipped JSON Lines: %w", path, err)
	}
	for rows := json.NewDecoder(text); rows.More(); {
		var row Fault
		if err := rows.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, len(all)+1, err)
		}
		all = append(all, row)
	}
	return all, nil
}
