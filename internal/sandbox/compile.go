package sandbox

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// compiled is a module as machine code.
type compiled struct {
	cache   wazero.CompilationCache
	runtime wazero.Runtime
	module  wazero.CompiledModule
	// dir is the cache's folder, or "".
	dir string
}

func (c compiled) close() error {
	ctx := context.Background()
	return errors.Join(c.runtime.Close(ctx), c.cache.Close(ctx))
}

// compile turns a module into machine code, or reads that from the cache. wazero renames an entry into place
// once it is whole, so two first starts do not disturb each other.
func compile(ctx context.Context, module []byte, options Options) (compiled, error) {
	cache, dir := openCache(options.CacheDir, module)
	// An entry may be damaged, or be for another CPU or another wazero. That shows only as a slow start.
	var quiet time.Duration
	if len(cacheEntries(dir)) > 0 {
		quiet = 10 * time.Second
	}
	var c compiled
	done := make(chan error, 1)
	go func() {
		var err error
		if c, err = compileWith(ctx, module, cache, dir); err != nil && dir != "" && ctx.Err() == nil {
			c, err = compileWith(ctx, module, wazero.NewCompilationCache(), "")
		}
		done <- err
	}()
	err := await(done, quiet, options.Progress)
	return c, err
}

func compileWith(ctx context.Context, module []byte, cache wazero.CompilationCache, dir string) (compiled, error) {
	config := wazero.NewRuntimeConfig().WithCompilationCache(cache).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExtendedConst)
	c := compiled{cache: cache, dir: dir, runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, c.runtime); err != nil {
		return compiled{}, errors.Join(err, c.close())
	}
	// With one worker wazero does not notice a cancellation.
	ctx = experimental.WithCompilationWorkers(ctx, min(max(runtime.GOMAXPROCS(0), 2), 8))
	var err error
	if c.module, err = c.runtime.CompileModule(ctx, module); err != nil && ctx.Err() == nil {
		// Either the entry is damaged, or it could not be written; then wazero has the code in memory.
		for _, entry := range cacheEntries(dir) {
			_ = os.Remove(entry) // if it stays, the next call fails too
		}
		c.module, err = c.runtime.CompileModule(ctx, module)
	}
	if err != nil {
		return compiled{}, errors.Join(err, c.close())
	}
	return c, nil
}

// openCache returns the module's cache and its folder. Where none can be written, the cache is in memory and
// the folder is "".
func openCache(root string, module []byte) (wazero.CompilationCache, string) {
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return wazero.NewCompilationCache(), ""
		}
		root = filepath.Join(user, "cmend")
	}
	dir := filepath.Join(root, fmt.Sprintf("clang-%08x", crc32.ChecksumIEEE(module)))
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return wazero.NewCompilationCache(), ""
	}
	return cache, dir
}

// cacheEntries lists the finished entries. Those being written end in .tmp.
func cacheEntries(dir string) []string {
	if dir == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), "wazero-*/*[0-9a-f]") // fails only for a malformed pattern
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// await waits for done, and reports progress once that has taken longer than quiet. wazero reports none of its
// own, so the figure is a curve that passes 0.9 at about the usual time and never reaches 1.
func await(done <-chan error, quiet time.Duration, progress func(float64)) error {
	if progress == nil {
		return <-done
	}
	if quiet > 0 {
		select {
		case err := <-done:
			return err
		case <-time.After(quiet):
		}
	}
	progress(0)
	usual := 8 + 50/float64(min(runtime.GOMAXPROCS(0), 8)) // seconds
	start, ticks := time.Now(), time.Tick(100*time.Millisecond)
	for {
		select {
		case err := <-done:
			if err == nil {
				progress(1)
			}
			return err
		case <-ticks:
			progress(0.99 * math.Tanh(1.5*time.Since(start).Seconds()/usual))
		}
	}
}
