// Package lower turns clang's IR into WebAssembly that checks itself, and that runs with the C runtime in ../libc.
//
// long and pointers keep their 64 bits, in a memory of 32-bit addresses. A pointer's low half is its address. Its
// high half is the address of its object's header: the object's size and tag, 8 bytes before the object. So every
// access is checked against the very object that the pointer came from.
package lower

import (
	"fmt"
	"maps"
	"slices"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// Addresses and numbers that libc/runtime.h has too.
const (
	fuelAt, placeAt, variantAt, stackAt, stackLimitAt, callAt, depthAt, jumpAt, garbageAt = 16, 20, 24, 28, 32, 36, 40, 44, 48

	dataStart  = 128 << 10
	headerSize = 8
	namedTag   = 0xa << 28 // plus an index into Objects
	// TableSize is how many slots of the runtime's table are the program's. Slot 0 stays empty.
	TableSize = 256
)

// Options describe the program and its runtime.
type Options struct {
	// Runtime holds the runtime's functions. A variadic one's name ends in "...".
	Runtime map[string]wasm.Signature
	// Main and Variant are the names of the first function, and of the int that the runtime sets.
	Main, Variant string
	// Statement, if set, asks for coverage. It says whether an instruction at a place makes its line executable.
	Statement func(place ir.Place, isJump bool) bool
}

// Program is a module, and what it takes to read its reports.
type Program struct {
	Wasm []byte
	// Objects are the variables, by the index in their tag.
	Objects []Object
	// Sites describe the accesses through pointers.
	Sites map[ir.Place]Site
	// Counters hold the line that each counter counts.
	Counters []int
	// Missing holds the functions and variables that neither the program nor the runtime has, with a place of use.
	Missing map[string]ir.Place
	// Lacks holds what the sandbox cannot do, by the number that the runtime reports.
	Lacks []string
	// LongDouble is the first place that computes with one, as a double.
	LongDouble ir.Place
	// DataSize is the bytes of the global variables, and FrameSizes of one call of each function.
	DataSize, FrameSizes int64
}

// Object is a variable.
type Object struct {
	// Name is clang's, such as main.count or .str.1.
	Name string
	// Size is 0 for an array of variable length. ElemSize is 0 for what is no array.
	Size, ElemSize int64
	Global         bool
}

// Site is an access through a pointer. A field is zero if it is not known.
type Site struct {
	// Name is the array's, and Stride the bytes of one step of the index.
	Name   string
	Stride int64
}

type module struct {
	Options
	Program
	out       wasm.Module
	functions map[string]*ir.Function
	// index holds the functions of out: the program's by their names, all others by a space and their names.
	index       map[string]int
	globals     map[string]object
	segmentsAt  []int64
	readOnlyEnd int64
	countersAt  int64
	// pending holds the functions that have an index and no code yet.
	pending []*ir.Function
	cycles  map[string]int
	// indirect holds the types of the calls through pointers.
	indirect []wasm.Signature
}

// Lower translates a module, which must define options.Main.
func Lower(source *ir.Module, options Options) (program *Program, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			program, err = nil, fmt.Errorf("it has %v", problem)
		}
	}()
	m := &module{
		Options: options, Program: Program{Sites: map[ir.Place]Site{}, Missing: map[string]ir.Place{}},
		out: wasm.Module{From: "runtime"}, functions: map[string]*ir.Function{}, index: map[string]int{},
		globals: map[string]object{}, cycles: findCycles(source.Functions),
	}
	for _, f := range source.Functions {
		m.functions[f.Name] = f
	}
	m.importRuntime(source.Functions)
	m.layOut(source.Globals)
	m.addChecks()
	m.addStart()
	for _, f := range source.Functions {
		if f.Blocks != nil {
			m.functionIndex(f)
		}
	}
	for i := 0; i < len(m.pending); i++ {
		m.lowerFunction(m.pending[i], m.out.Functions[m.index[m.pending[i].Name]])
	}
	m.addDispatchers()
	m.addInputAndReport()
	m.Wasm = m.out.Encode()
	return &m.Program, nil
}

// importRuntime imports what the program may need. Each import slows every run down.
func (m *module) importRuntime(functions []*ir.Function) {
	needed := map[string]bool{"exit": true, "memmove": true}
	for name := range m.Runtime {
		if name[0] == '.' {
			needed[name] = true
		}
	}
	for _, f := range functions {
		if name, ok := m.libraryName(f); ok && f.Blocks == nil {
			needed[name] = true
		}
	}
	if needed["longjmp"] {
		needed["longjmp.block"] = true
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		m.add(" "+name, &wasm.Function{Name: name, Signature: m.Runtime[name]})
	}
}

func (m *module) add(name string, f *wasm.Function) *wasm.Code {
	m.index[name] = len(m.out.Functions)
	m.out.Functions = append(m.out.Functions, f)
	return &f.Code
}

// functionIndex returns the index of one of the program's functions, and sees to it that it gets its code.
func (m *module) functionIndex(f *ir.Function) int {
	if _, ok := m.index[f.Name]; !ok {
		m.add(f.Name, &wasm.Function{Signature: signature(f.Params, f.Variadic, f.Result)})
		m.pending = append(m.pending, f)
	}
	return m.index[f.Name]
}

// own returns the index of a function of the runtime's or of addChecks'.
func (m *module) own(name string) int {
	return m.index[" "+name]
}

func signature(params []ir.Value, variadic bool, result *ir.Type) wasm.Signature {
	var s wasm.Signature
	for _, param := range params {
		s.Params += string(valueType(param.Type))
	}
	if variadic {
		s.Params += string(wasm.I64)
	}
	if result.Kind != ir.Void {
		s.Results = string(valueType(result))
	}
	return s
}

// lack is a panic's value: something in the program that the sandbox cannot do.
type lack string

// valueType says how a value is held. A narrow integer has zeros in its other bits, and a long double is a double.
func valueType(t *ir.Type) byte {
	switch {
	case !t.Scalar():
		panic(lack("a type that the sandbox lacks"))
	case t.Kind == ir.Float && t.Bits == 32:
		return wasm.F32
	case t.Kind == ir.Float:
		return wasm.F64
	case t.Bits <= 32:
		return wasm.I32
	}
	return wasm.I64
}
