package wasm

import (
	"encoding/binary"
	"errors"
	"slices"
)

const magic = "\x00asm\x01\x00\x00\x00"

// The sections.
const (
	typeSection, importSection, functionSection, exportSection = 1, 2, 3, 7
	elementSection, codeSection, dataSection, dataCountSection = 9, 10, 11, 12
)

// Signature holds a byte for each type.
type Signature struct {
	Params, Results string
}

// Function is a definition, or with no Code an import.
type Function struct {
	Signature
	// Name is what it is imported or exported as.
	Name   string
	Locals []byte
	Code   Code
}

// Module imports its memory, its table and some functions from one other module.
type Module struct {
	From string
	// Functions start with the imports.
	Functions []*Function
	// Table holds functions, which go into the table from slot 1 on.
	Table []int
	// Data holds passive segments.
	Data       [][]byte
	signatures []Signature
}

// TypeIndex is what call_indirect takes.
func (m *Module) TypeIndex(s Signature) int {
	if !slices.Contains(m.signatures, s) {
		m.signatures = append(m.signatures, s)
	}
	return slices.Index(m.signatures, s)
}

// vector is a count of items, and their bytes.
type vector struct {
	count int
	bytes []byte
}

func (v *vector) add(parts ...[]byte) {
	v.count++
	for _, part := range parts {
		v.bytes = append(v.bytes, part...)
	}
}

func (v vector) encode() []byte { return append(number(v.count), v.bytes...) }

func number(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized[T ~string | ~[]byte](bytes T) []byte { return append(number(len(bytes)), bytes...) }

// Encode returns the module's binary form.
func (m *Module) Encode() []byte {
	var types, imports, functions, exports, table, elements, code, data vector
	imports.add(sized(m.From), sized("memory"), []byte{2, 0, 1})
	imports.add(sized(m.From), sized("__indirect_function_table"), []byte{1, 0x70, 0, 1})
	for i, f := range m.Functions {
		signature := number(m.TypeIndex(f.Signature))
		if f.Code == nil {
			imports.add(sized(m.From), sized(f.Name), []byte{0}, signature)
			continue
		}
		functions.add(signature)
		if f.Name != "" {
			exports.add(sized(f.Name), []byte{0}, number(i))
		}
		var locals vector
		for _, t := range f.Locals {
			locals.add([]byte{1, t})
		}
		code.add(sized(slices.Concat(locals.encode(), f.Code, []byte{End})))
	}
	for _, s := range m.signatures {
		types.add([]byte{0x60}, sized(s.Params), sized(s.Results))
	}
	for _, function := range m.Table {
		table.add(number(function))
	}
	elements.add(*new(Code).Op(0).Int32(1).Op(End), table.encode())
	for _, segment := range m.Data {
		data.add([]byte{1}, sized(segment))
	}
	out := []byte(magic)
	section := func(id byte, body vector) { out = append(append(out, id), sized(body.encode())...) }
	section(typeSection, types)
	section(importSection, imports)
	section(functionSection, functions)
	section(exportSection, exports)
	section(elementSection, elements)
	section(dataCountSection, vector{count: data.count})
	section(codeSection, code)
	section(dataSection, data)
	return out
}

// reader panics at the end of its bytes.
type reader []byte

func (r *reader) number() int {
	n, size := binary.Uvarint(*r)
	*r = (*r)[:len(*r):len(*r)][max(size, 1):]
	return int(n)
}

func (r *reader) sized() reader {
	n := r.number()
	taken := (*r)[:n:len(*r)]
	*r = (*r)[n:]
	return taken
}

// Exports returns the exported functions of a module that imports only functions.
func Exports(module []byte) (exports map[string]Signature, err error) {
	defer func() {
		if recover() != nil {
			exports, err = nil, errors.New("the module is damaged")
		}
	}()
	var types, functions []Signature
	exports = map[string]Signature{}
	for sections := reader(module[len(magic):]); len(sections) > 0; {
		id, r := sections.number(), sections.sized()
		if !slices.Contains([]int{typeSection, importSection, functionSection, exportSection}, id) {
			continue
		}
		for range r.number() {
			switch id {
			case typeSection:
				r.number()
				types = append(types, Signature{string(r.sized()), string(r.sized())})
			case importSection:
				_, _, _ = r.sized(), r.sized(), r.number()
				fallthrough
			case functionSection:
				functions = append(functions, types[r.number()])
			case exportSection:
				if name, kind, index := r.sized(), r.number(), r.number(); kind == 0 {
					exports[string(name)] = functions[index]
				}
			}
		}
	}
	return exports, nil
}
