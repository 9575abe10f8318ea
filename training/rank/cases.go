package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/schollz/progressbar/v3"

	"cmend/internal/locate"
	"cmend/internal/run"
	"cmend/internal/sandbox"
	"cmend/internal/syntax"
)

// fault is a program that fails its tests, and the lines that its author went on to change.
type fault struct {
	ID          string      `json:"id"`
	Task        string      `json:"task"`
	Code        string      `json:"code"`
	Tests       []run.Test  `json:"tests"`
	Compare     run.Compare `json:"compare"`
	FaultyLines []int       `json:"faulty_lines"`
	// Evidence is nil if the program cannot be built.
	Evidence *locate.Evidence `json:"-"`
}

func readFaults(path string) (faults []fault, err error) {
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
		var row fault
		if err := rows.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, len(faults)+1, err)
		}
		faults = append(faults, row)
	}
	return faults, nil
}

// load returns the faults with their evidence. What it has to run it keeps in the cache, a folder, if there is one.
func load(ctx context.Context, path, cache string) ([]fault, error) {
	faults, err := readFaults(path)
	if err != nil {
		return nil, err
	}
	var missing []*fault
	for i := range faults {
		if entry, err := os.ReadFile(faults[i].entry(cache)); cache == "" || err != nil || gob.NewDecoder(bytes.NewReader(entry)).Decode(&faults[i]) != nil {
			missing = append(missing, &faults[i])
		}
	}
	if len(missing) == 0 {
		return faults, nil
	}
	box, err := sandbox.Clang(ctx, sandbox.Options{Links: syntax.Links})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	bar := progressbar.Default(int64(len(missing)), "running mutants")
	for _, f := range missing {
		f.Evidence, err = locate.Gather(ctx, box.Builder, locate.Request{Code: f.Code, Tests: f.Tests, Compare: f.Compare})
		if _, refused := errors.AsType[*run.BuildError](err); err != nil && !refused {
			return nil, fmt.Errorf("%s: %w", f.ID, err)
		}
		if err := errors.Join(f.store(cache), bar.Add(1)); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

func (f *fault) entry(cache string) string {
	return filepath.Join(cache, url.PathEscape(f.ID)+".v1.gob")
}

func (f *fault) store(cache string) error {
	if cache == "" {
		return nil
	}
	var entry bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&entry).Encode(f), os.MkdirAll(cache, 0o755)); err != nil {
		return err
	}
	return os.WriteFile(f.entry(cache), entry.Bytes(), 0o644)
}
