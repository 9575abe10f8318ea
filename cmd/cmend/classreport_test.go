package main

import (
	"archive/zip"
	"bytes"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestReportOfAZip(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/classreport-zip.txtar"},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "zip": zipEntries},
	})
}

// zip ZIP FILE NAME... writes a zip in which each NAME has the content of FILE.
func zipEntries(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range args[2:] {
		entry, err := archive.Create(name)
		ts.Check(err)
		_, err = entry.Write([]byte(ts.ReadFile(args[1])))
		ts.Check(err)
	}
	ts.Check(archive.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o644))
}
