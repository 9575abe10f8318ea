package main

import (
	"bytes"
	"context"
	"encoding/gob"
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
	"cmend/training/faults"
)

type fault struct {
	faults.Fault
	// Evidence is nil if the program cannot be built.
	Evidence *locate.Evidence
}

// load returns the faults with their evidence. What it has to run it keeps in the cache, a folder, if there is one.
func load(ctx context.Context, path, cache string) ([]fault, error) {
	rows, err := faults.Read(path)
	if err != nil {
		return nil, err
	}
	all := make([]fault, len(rows))
	var missing []*fault
	for i, row := range rows {
		all[i].Fault = row
		if entry, err := os.ReadFile(all[i].entry(cache)); cache == "" || err != nil || gob.NewDecoder(bytes.NewReader(entry)).Decode(&all[i]) != nil {
			missing = append(missing, &all[i])
		}
	}
	if len(missing) == 0 {
		return all, nil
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
	return all, nil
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
