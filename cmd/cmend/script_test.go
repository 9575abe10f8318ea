package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cmend": main})
}

// TestScripts runs the real command, as testdata/script describes.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			// The user's cache folder holds clang, compiled already.
			for _, name := range []string{"HOME", "XDG_CACHE_HOME"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "save": save},
	})
}

// exits CODE PROGRAM ARG... is exec, for a program that must end with exactly that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// save FILE PIECE... writes bytes that a script cannot hold. A piece is text with Go's escapes, or *N,
// which repeats the piece before it N times.
func save(ts *testscript.TestScript, _ bool, args []string) {
	var pieces []string
	for _, piece := range args[1:] {
		if count, ok := strings.CutPrefix(piece, "*"); ok {
			n, err := strconv.Atoi(count)
			ts.Check(err)
			pieces[len(pieces)-1] = strings.Repeat(pieces[len(pieces)-1], n)
			continue
		}
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(piece, `"`, `\"`) + `"`)
		ts.Check(err)
		pieces = append(pieces, text)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(pieces, "")), 0o644))
}
