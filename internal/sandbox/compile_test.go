package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/tetratelabs/wazero"
)

// tiny is a module that exports one empty function, f. It stands in for clang, which takes long to compile.
var tiny = []byte("\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" +
	"\x07\x05\x01\x01f\x00\x00" + "\x0a\x04\x01\x02\x00\x0b")

// startTiny compiles and calls the module, and returns the progress that was reported.
func startTiny(t *testing.T, dir string) (progress []float64) {
	t.Helper()
	c, err := compile(t.Context(), tiny, Options{CacheDir: dir, Progress: func(done float64) { progress = append(progress, done) }})
	if err != nil {
		t.Error(err)
		return nil
	}
	instance, err := c.runtime.InstantiateModule(t.Context(), c.module, wazero.NewModuleConfig())
	if err == nil {
		_, err = instance.ExportedFunction("f").Call(t.Context())
	}
	if err = errors.Join(err, c.close()); err != nil {
		t.Error(err)
	}
	return progress
}

func TestOnlyTheFirstStartReportsProgress(t *testing.T) {
	dir := t.TempDir()
	if first := startTiny(t, dir); len(first) < 2 || first[0] != 0 || first[len(first)-1] != 1 || !slices.IsSorted(first) {
		t.Errorf("the first start reported %v", first)
	}
	if second := startTiny(t, dir); second != nil {
		t.Errorf("the second start reported %v", second)
	}
}

func TestFirstStartsAtOnce(t *testing.T) {
	dir := t.TempDir()
	var starts sync.WaitGroup
	for range 4 {
		starts.Go(func() { startTiny(t, dir) })
	}
	starts.Wait()
	if entries, _ := filepath.Glob(dir + "/*/*/*"); len(entries) != 1 {
		t.Errorf("the cache holds %v", entries)
	}
}

func TestDamagedCacheIsReplaced(t *testing.T) {
	dir := t.TempDir()
	startTiny(t, dir)
	entries, _ := filepath.Glob(dir + "/*/*/*")
	whole, err := os.ReadFile(entries[0])
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)-10] ^= 1 // the last byte of code
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], make([]byte, len(whole)), flipped} {
		if err := os.WriteFile(entries[0], damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		startTiny(t, dir)
		if now, _ := os.ReadFile(entries[0]); !slices.Equal(now, whole) {
			t.Errorf("%x became %x", damaged, now)
		}
	}
}

func TestUnusableCacheIsDoneWithout(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if startTiny(t, file) == nil {
		t.Error("a start without a cache reported no progress")
	}

	// A folder where the entry belongs cannot be read, removed or replaced, not even by root.
	dir := t.TempDir()
	startTiny(t, dir)
	entries, _ := filepath.Glob(dir + "/*/*/*")
	if err := errors.Join(os.Remove(entries[0]), os.MkdirAll(filepath.Join(entries[0], "inside"), 0o700)); err != nil {
		t.Fatal(err)
	}
	startTiny(t, dir)
}
