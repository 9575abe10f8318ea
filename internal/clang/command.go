package clang

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cmend/internal/clang/messages"
	"cmend/internal/source"
)

// Programs are checked as for the students' machines. That takes no back end, so this clang can do it.
const linux = "x86_64-unknown-linux-gnu"

// wasm64 has the sizes of x86-64, and passes structs and variable arguments more simply.
const wasm64 = "wasm64-unknown-unknown"

// workDir holds the programs and the course's headers. It is deep so that a header may be named ../NAME.
const workDir = "/course/a/b/work"

// MainAlias is what clang knows main as. It has rules for that name, such as no `void main`, and gcc has none.
const MainAlias = "__program_main"

//go:embed include
var include embed.FS

// linuxHeaders are searched before the sysroot's, to make those look like glibc's.
var linuxHeaders = sync.OnceValue(func() map[string][]byte {
	files := map[string][]byte{}
	// An embedded tree cannot fail to be read.
	_ = fs.WalkDir(include, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files["/linux/"+name], _ = include.ReadFile(name)
		}
		return nil
	})
	return files
})

// LinuxJob is a run of clang's front end that sees C as gcc does on x86-64 Linux. args name the action and
// the inputs, which the caller adds to the job's files.
func LinuxJob(dialect source.Dialect, args ...string) Job {
	return frontEnd(linux, dialect, args...)
}

func frontEnd(triple string, dialect source.Dialect, args ...string) Job {
	files := maps.Clone(linuxHeaders())
	for name, text := range dialect.Headers {
		files[path.Join(workDir, name)] = []byte(text)
	}
	return Job{Files: files, Args: slices.Concat([]string{
		"llvm", "clang", "-cc1", "-triple", triple, "-std=" + dialect.Std(), "-fgnuc-version=4.2.1",
		"-Dmain=" + MainAlias,
		"-I", workDir,
		"-internal-isystem", "/linux/include",
		"-internal-isystem", "/usr/include/wasm32-wasip1",
		"-internal-isystem", "/usr/include",
		// wasi-libc's headers are musl's, with what WASI lacks behind these macros.
		"-D__wasilibc_unmodified_upstream", "-D_WASI_EMULATED_SIGNAL", "-D_WASI_EMULATED_MMAN",
		"-D_WASI_EMULATED_PROCESS_CLOCKS",
		"-ferror-limit", "0", "-disable-pragma-debug-crash",
		"-fno-caret-diagnostics", "-fno-diagnostics-show-option", "-fno-diagnostics-use-presumed-location",
		"-fdiagnostics-show-note-include-stack",
	}, warningFlags(), args)}
}

// addProgram puts a program in the job, as its last input, and returns its path.
func (j *Job) addProgram(text string) string {
	name := fmt.Sprintf("%s/program-%d.c", workDir, len(j.Args))
	j.Files[name] = []byte(messages.WithoutMark(text))
	j.Args = append(j.Args, name)
	return name
}

// failure is the error for a run that ended in a way that says nothing about the program.
func failure(tool string, result Result) error {
	first, _, _ := strings.Cut(string(result.Stderr), "\n")
	return fmt.Errorf("%s gave no verdict (exit code %d): %.200s", tool, result.ExitCode, first)
}
