// Package meter rewrites a WASI module so that its host can stop it.
//
// A metered module counts a step at the start of every function and of every turn of a loop, and reads the
// monotonic clock every Interval steps. There the host regains control, and Go's collector gets its turn.
// wazero's own WithCloseOnContextDone leaves the guest at every turn of every loop, which is much slower,
// and never stops a recursion that has no loop.
package meter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Interval is the number of steps between two readings of the clock: about a millisecond of clang.
const Interval = 1 << 17

const magic = "\x00asm\x01\x00\x00\x00"

// The sections that change or are read.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	globalSection   = 6
	codeSection     = 10
)

type section struct {
	id   byte
	body []byte
}

// Add returns the module, metered. The module must import clock_time_get, and only functions. The reading is
// written to the first eight bytes of memory, which a C program leaves unused.
func Add(module []byte) ([]byte, error) {
	sections, err := split(module)
	if err != nil {
		return nil, err
	}
	bodies := map[byte][]byte{}
	for _, s := range sections {
		bodies[s.id] = s.body
	}
	for _, id := range []byte{typeSection, importSection, functionSection, globalSection, codeSection} {
		if bodies[id] == nil {
			return nil, fmt.Errorf("the module has no section %d", id)
		}
	}
	clock, err := findClock(bodies[importSection])
	if err != nil {
		return nil, err
	}

	// What is new goes at the end of its index space, so that no index in the module changes.
	counter := unsigned(count(bodies[globalSection]))
	tick := unsigned(count(bodies[importSection]) + count(bodies[functionSection]))
	refill := slices.Concat([]byte{opI32Const}, signed(Interval))

	// if (--counter == 0) tick();
	step := slices.Concat([]byte{opGlobalGet}, counter, []byte{opI32Const, 1, opI32Sub, opGlobalSet}, counter,
		[]byte{opGlobalGet}, counter, []byte{opI32Eqz, opIf, emptyBlock, opCall}, tick, []byte{opEnd})
	// void tick(void) { counter = Interval; clock_time_get(MONOTONIC, 0, NULL); }
	tickBody := slices.Concat([]byte{0}, refill, []byte{opGlobalSet}, counter,
		[]byte{opI32Const, 1, opI64Const, 0, opI32Const, 0, opCall}, unsigned(clock), []byte{opDrop, opEnd})

	out := []byte(magic)
	for _, s := range sections {
		switch s.id {
		case typeSection:
			s.body = push(s.body, []byte{functionType, 0, 0})
		case functionSection:
			s.body = push(s.body, unsigned(count(bodies[typeSection])))
		case globalSection:
			s.body = push(s.body, slices.Concat([]byte{i32Type, mutable}, refill, []byte{opEnd}))
		case codeSection:
			if s.body, err = addSteps(s.body, step); err != nil {
				return nil, err
			}
			s.body = push(s.body, appendSized(nil, tickBody))
		}
		out = appendSized(append(out, s.id), s.body)
	}
	return out, nil
}

func split(module []byte) ([]section, error) {
	if !bytes.HasPrefix(module, []byte(magic)) {
		return nil, errors.New("this is not a WebAssembly module")
	}
	var sections []section
	r := reader{rest: module[len(magic):]}
	for len(r.rest) > 0 {
		sections = append(sections, section{r.byte(), r.sized()})
	}
	return sections, r.err
}

// findClock returns the function index of clock_time_get.
func findClock(imports []byte) (uint64, error) {
	r := reader{rest: imports}
	clock, found := uint64(0), false
	for i := range r.number() {
		_, name, kind, _ := r.sized(), r.sized(), r.byte(), r.number()
		if kind != 0 || r.err != nil {
			return 0, errors.New("the module imports something other than functions")
		}
		if string(name) == "clock_time_get" {
			clock, found = i, true
		}
	}
	if !found {
		return 0, errors.New("the module does not import clock_time_get")
	}
	return clock, nil
}

// addSteps puts step at the start of each function and each loop of a code section.
func addSteps(code, step []byte) ([]byte, error) {
	functions := reader{rest: code}
	out := append(make([]byte, 0, len(code)*5/4), unsigned(functions.number())...)
	var metered []byte
	for len(functions.rest) > 0 {
		pending := functions.sized()
		r := reader{rest: pending}
		metered = metered[:0]
		insertStep := func() {
			metered = append(append(metered, pending[:len(pending)-len(r.rest)]...), step...)
			pending = r.rest
		}
		r.numbers(2 * r.number()) // the locals: a count and a type each
		insertStep()
		for len(r.rest) > 0 {
			if r.instruction() == opLoop {
				insertStep()
			}
		}
		if r.err != nil {
			return nil, r.err
		}
		out = appendSized(out, append(metered, pending...))
	}
	return out, functions.err
}

// count returns the length of a vector.
func count(vector []byte) uint64 {
	n, _ := binary.Uvarint(vector)
	return n
}

// push returns a vector with one more item.
func push(vector, item []byte) []byte {
	r := reader{rest: vector}
	n := r.number()
	return slices.Concat(unsigned(n+1), r.rest, item)
}

func appendSized(out, body []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(body))), body...)
}

func unsigned(n uint64) []byte {
	return binary.AppendUvarint(nil, n)
}

// signed encodes a positive number as signed LEB128, where bit 6 of the last byte is the sign.
func signed(n uint64) []byte {
	encoded := unsigned(n)
	if last := len(encoded) - 1; encoded[last]&0x40 != 0 {
		encoded[last] |= 0x80
		encoded = append(encoded, 0)
	}
	return encoded
}
