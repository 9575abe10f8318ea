package run

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"cmend/internal/clang"
	"cmend/internal/run/lower"
	"cmend/internal/run/wasm"
)

//go:embed libc
var libc embed.FS

// mathematics is exported straight from the sysroot's library.
const mathematics = `sqrt cbrt pow hypot exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2
	sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma fabs floor ceil round trunc rint nearbyint
	fmin fmax fdim copysign ldexp scalbn nextafter fma logb ilogb`

// runtimeModule is libc, built.
type runtimeModule struct {
	wasm    []byte
	exports map[string]wasm.Signature
}

// runtime builds libc when it is first needed.
func (b *Builder) runtime(ctx context.Context) (*runtimeModule, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.built != nil {
		return b.built, nil
	}
	module, err := buildRuntime(ctx, b.clang.Runner())
	if err != nil {
		return nil, fmt.Errorf("cannot build the sandbox's C library: %w", err)
	}
	exports, err := wasm.Exports(module)
	if err != nil {
		return nil, fmt.Errorf("cannot read the sandbox's C library: %w", err)
	}
	b.built = &runtimeModule{module, exports}
	return b.built, nil
}

func buildRuntime(ctx context.Context, runner clang.Runner) ([]byte, error) {
	files := map[string][]byte{}
	entries, _ := libc.ReadDir("libc") // an embedded folder cannot fail to be read
	for _, entry := range entries {
		files["/"+entry.Name()], _ = libc.ReadFile("libc/" + entry.Name())
	}
	compile := `clang -cc1 -triple wasm32-unknown-wasip1 -internal-isystem /usr/include/wasm32-wasip1
		-internal-isystem /usr/include -std=gnu23 -fgnuc-version=4.2.1 -Os -relaxed-aliasing -fwrapv
		-fno-delete-null-pointer-checks -ffp-contract=off -w -emit-obj -o /libc.o /all.c`
	// The first memory ends where the program's data starts, so the linker sees to it that libc fits below that.
	link := fmt.Sprintf(`wasm-ld -m wasm32 --no-entry --strip-all --export-table --table-base=%d -z stack-size=32768
		--initial-memory=131072 --max-memory=1073741824 -o /libc.wasm /libc.o /usr/lib/wasm32-wasip1/libc.a
		/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a`, lower.TableSize)
	for name := range strings.FieldsSeq(mathematics) {
		link += " --export=" + name
	}
	for _, command := range []string{compile, link} {
		result, err := runner.Run(ctx, clang.Job{Args: strings.Fields("llvm " + command), Files: files, Reusable: true})
		if err != nil {
			return nil, err
		}
		if result.ExitCode != 0 {
			return nil, fmt.Errorf("%.2000s", result.Stderr)
		}
		files = result.Files
	}
	return files["/libc.wasm"], nil
}
