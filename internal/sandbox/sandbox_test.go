package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cmend/internal/clang"
	"cmend/internal/source"
)

var shared = sync.OnceValues(func() (*Sandbox, error) { return New(context.Background(), Options{}) })

func start(t testing.TB, limits Limits) *Sandbox {
	t.Helper()
	box, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return box.withLimits(limits)
}

func compileJob(program string, action ...string) clang.Job {
	job := clang.LinuxJob(source.Dialect{}, append(action, "/main.c")...)
	job.Files["/main.c"] = []byte(program)
	return job
}

// doubling defines A0 as text, and each further macro as twice the one before.
func doubling(text string, levels int) string {
	macros := "#define A0 " + text + "\n"
	for i := range levels {
		macros += fmt.Sprintf("#define A%d A%d A%d\n", i+1, i, i)
	}
	return macros + fmt.Sprintf("A%d\n", levels)
}

func TestGuestCannotReachHostFiles(t *testing.T) {
	box := start(t, Limits{})
	header := filepath.ToSlash(filepath.Join(t.TempDir(), "host.h"))
	if err := os.WriteFile(header, []byte("#error from the host\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{header, "/../.." + header, "../../.." + header, "sandbox.go"} {
		result, err := box.Run(t.Context(), compileJob(`#include "`+name+`"`, "-fsyntax-only"))
		if err != nil || result.ExitCode == 0 || strings.Contains(string(result.Stderr), "from the host") ||
			!strings.Contains(string(result.Stderr), "fatal error") {
			t.Errorf("including %s: %v, %s", name, err, result.Stderr)
		}
	}
	if result, err := box.Run(t.Context(), compileJob("int x;", "-E", "-o", header)); err != nil || result.ExitCode == 0 {
		t.Errorf("writing %s: exit code %d, %v", header, result.ExitCode, err)
	}
	if text, _ := os.ReadFile(header); string(text) != "#error from the host\n" {
		t.Errorf("the host's file now holds %q", text)
	}
}

func TestRunsShareNoFiles(t *testing.T) {
	box := start(t, Limits{})
	result, err := box.Run(t.Context(), compileJob("int x;", "-E", "-P", "-o", "/left.h"))
	if err != nil || len(result.Files) != 1 || string(result.Files["/left.h"]) != "int x;\n" {
		t.Fatalf("got files %q, %v", result.Files, err)
	}
	if result, err = box.Run(t.Context(), compileJob(`#include "/left.h"`, "-fsyntax-only")); err != nil || result.ExitCode == 0 {
		t.Errorf("the next run found the file: %v", err)
	}
	if result, err = box.Run(t.Context(), compileJob("", "-E", "-o", "/usr/include/stddef.h")); err != nil || result.ExitCode == 0 {
		t.Errorf("the sysroot was written: %v", err)
	}
}

func TestLimits(t *testing.T) {
	brief := Limits{Time: 300 * time.Millisecond}
	for _, c := range []struct {
		name   string
		limits Limits
		job    clang.Job
		want   error
	}{
		{"macro bomb", brief, compileJob(doubling("", 60), "-fsyntax-only"), ErrTime},
		{"include bomb", brief, compileJob("#if __INCLUDE_LEVEL__ < 99\n#include __FILE__\n#include __FILE__\n#endif\n", "-fsyntax-only"), ErrTime},
		{"memory", Limits{Memory: 24 << 20}, compileJob("char *s =\n"+doubling(`"`+strings.Repeat("a", 1000)+`"`, 16)+";", "-fsyntax-only"), ErrMemory},
		{"memory below the module's own", Limits{Memory: 1}, compileJob("", "-fsyntax-only"), ErrMemory},
		{"printing", Limits{Output: 1 << 16}, compileJob(doubling("word", 40), "-E"), ErrOutput},
		{"writing", Limits{Output: 1 << 16}, compileJob(doubling("word", 40), "-E", "-o", "/out"), ErrOutput},
		{"stack overflow", Limits{}, compileJob("int x = "+strings.Repeat("-~", 400_000)+"1;", "-fsyntax-only"), ErrCrash},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.limits.Parallel = 1
			box := start(t, c.limits)
			if _, err := box.Run(t.Context(), c.job); !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			// The next run gets the same memory, and must find it clean.
			box.limits.Time = time.Minute
			if result, err := box.Run(t.Context(), compileJob("int x;", "-fsyntax-only")); c.limits.Memory != 1 && (err != nil || result.ExitCode != 0) {
				t.Errorf("the next run: %v, %s", err, result.Stderr)
			}
		})
	}
}

func TestCancellation(t *testing.T) {
	box := start(t, Limits{Time: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := box.Run(ctx, compileJob(doubling("", 60), "-fsyntax-only")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
