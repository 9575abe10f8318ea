package cc

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"cmend/internal/clang/oracletest"
	"cmend/internal/engine"
	"cmend/internal/source"
)

var _ engine.Compiler = (*Compiler)(nil)

// gcc returns the real one: macOS gives that name to clang. CMEND_TEST_GCC names another.
func gcc(t *testing.T) *Compiler {
	t.Helper()
	name := cmp.Or(os.Getenv("CMEND_TEST_GCC"), "gcc")
	if version, err := exec.Command(name, "--version").Output(); err != nil || strings.Contains(string(version), "clang") {
		t.Skip("gcc is not installed")
	}
	compiler, err := New(name)
	if err != nil || compiler.Name() != name {
		t.Fatal(err)
	}
	return compiler
}

func TestContract(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the cases are for glibc")
	}
	oracletest.Run(t, gcc(t))
}

func TestClang(t *testing.T) {
	compiler, err := New("clang")
	if err != nil {
		t.Skip(err)
	}
	oracletest.Expect(t, compiler, source.Dialect{}, source.CompilerError, "main() { puts(\"\"); }", "int main() { return «x»; }")
	oracletest.Expect(t, compiler, source.Dialect{}, source.Undefined, "int main() { «pritnf»(); }")
}

func TestNotACompiler(t *testing.T) {
	for _, name := range []string{"", "no-such-compiler", "gcc -O2", "go"} {
		if _, err := New(name); err == nil {
			t.Errorf("%q was taken for a compiler", name)
		}
	}
}

func TestHeaderStaysInTheTemporaryFolder(t *testing.T) {
	if err := write(t.TempDir(), "../../../../out.h", ""); err == nil {
		t.Error("it was written")
	}
}

func TestTimeoutLeavesNothing(t *testing.T) {
	compiler, temporary := gcc(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	compiler.Timeout = 200 * time.Millisecond
	bomb := "#define A0\n"
	for i := range 60 {
		bomb += fmt.Sprintf("#define A%d A%d A%d\n", i+1, i, i)
	}
	if _, err := compiler.Check(t.Context(), []string{bomb + "A60\n"}, source.Dialect{}); err == nil || !strings.Contains(err.Error(), "out of time") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}
