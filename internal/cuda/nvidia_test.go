package cuda_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cmend/internal/cuda"
	"cmend/internal/cuda/cudatest"
)

// These tests use what NVIDIA ships: its headers, NVRTC, and the stubs that programs are linked against.

func expectError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

// plain turns a type of NVIDIA's into the one that cType names: it drops const, and makes an enum an int.
const plain = `
#include <cublas_v2.h>
#include <cuda.h>
#include <nvrtc.h>
#include <cstdint>
#include <string_view>
#include <type_traits>
using namespace std;
struct Handle;
template <class T, bool = is_enum_v<T>> struct Plain { using type = T; };
template <class T> struct Plain<T, true> { using type = make_signed_t<underlying_type_t<T>>; };
template <> struct Plain<unsigned long long> { using type = uint64_t; };
template <class T> using plain = typename Plain<remove_const_t<T>>::type;
template <class T> struct Plain<T *, false> { using type = conditional_t<is_class_v<T>, Handle, plain<T> *>; };
template <class R, class... A> struct Plain<R(A...), false> { using type = plain<R>(plain<A>...); };
#define QUOTE(x) #x
#define EXPANDED(x) string_view(QUOTE(x))
`

func cType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return cType(t.Elem()) + "*"
	case reflect.Func:
		var parameters []string
		for in := range t.Ins() {
			parameters = append(parameters, cType(in))
		}
		return fmt.Sprintf("%s(%s)", cType(t.Out(0)), strings.Join(parameters, ", "))
	}
	return map[reflect.Kind]string{
		reflect.Int32: "int32_t", reflect.Uint32: "uint32_t", reflect.Uint64: "uint64_t", reflect.Float32: "float",
		reflect.Uint8: "char", reflect.String: "char*", reflect.UnsafePointer: "void*", reflect.Uintptr: "Handle",
	}[t.Kind()]
}

func TestSignaturesAndConstantsAreNVIDIAs(t *testing.T) {
	program := plain
	for _, library := range []any{cuda.Driver{}, cuda.NVRTC{}, cuda.CuBLAS{}} {
		for field := range reflect.TypeOf(library).Fields() {
			// The headers turn a documented name into that of the function's current version.
			symbol := field.Tag.Get("c")
			name := strings.TrimSuffix(symbol, "_v2")
			program += fmt.Sprintf("static_assert(EXPANDED(%s) == %q, %[2]q);\n", name, symbol)
			program += fmt.Sprintf("static_assert(is_same_v<plain<decltype(%s)>, %s>, %[1]q);\n", name, cType(field.Type))
		}
	}
	for name, value := range cuda.Constants {
		program += fmt.Sprintf("static_assert(%s == %d, %[1]q);\n", name, value)
	}
	command := exec.Command("g++", "-std=c++17", "-fsyntax-only", "-I", filepath.Join(cudatest.Toolkit(t), "include"), "-xc++", "-")
	command.Stdin = strings.NewReader(program)
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestKernelsCompileWithNVRTC(t *testing.T) {
	t.Setenv("CUDA_PATH", cudatest.Toolkit(t))
	compiler := new(cuda.NVRTC)
	if err := cuda.LoadToolkit(compiler, "NVRTC", "libnvrtc.so.%d", 14); err != nil {
		t.Fatal(err)
	}
	const unknown = 76 // so it gets PTX for 7.5, the oldest
	ptx, err := cuda.CompileFor(compiler, cuda.Source(), unknown)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range append(cudatest.Kernels(), ".target sm_75") {
		if text := string(ptx); !strings.Contains(text, "\n"+want+"\n") && !strings.Contains(text, ".entry "+want+"(") {
			t.Errorf("the PTX lacks %s", want)
		}
	}
	if code, err := cuda.CompileFor(compiler, cuda.Source(), 90); err != nil || !strings.HasPrefix(string(code), "\x7fELF") {
		t.Errorf("9.0 gets %.20q and %v, want machine code", code, err)
	}
	_, err = cuda.CompileFor(compiler, "mistake", 90)
	expectError(t, err, "sm_90", "kernels.cu(1)")
	_, err = cuda.CompileFor(compiler, "", 61)
	expectError(t, err, "capability 6.1", "needs 7.5")
}

func TestLoading(t *testing.T) {
	t.Setenv("CUDA_PATH", cudatest.Toolkit(t))
	for file, functions := range map[string]any{"stubs/libcuda.so": new(cuda.Driver), "stubs/libcublas.so": new(cuda.CuBLAS)} {
		if err := cuda.Load(functions, file); err != nil {
			t.Error(err)
		}
	}
	expectError(t, cuda.Load(new(cuda.Driver), "stubs/libcublas.so"), "lacks cuInit")
	expectError(t, cuda.Load(new(cuda.Driver), "../include/cuda.h"), "invalid ELF header")
	expectError(t, cuda.LoadToolkit(new(cuda.CuBLAS), "cuBLAS", "libabsent.so.%d", 12), "cannot load cuBLAS (libabsent.so.12", "CUDA_PATH")
	expectError(t, cuda.LoadToolkit(new(cuda.NVRTC), "NVRTC", "libnvrtc.so.%d", 11), "driver is for CUDA 11")
}
