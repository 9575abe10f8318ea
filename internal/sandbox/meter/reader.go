package meter

import (
	"errors"
	"fmt"
)

// From the binary format of WebAssembly 2.0.
const (
	opLoop      = 0x03
	opIf        = 0x04
	opEnd       = 0x0b
	opCall      = 0x10
	opDrop      = 0x1a
	opGlobalGet = 0x23
	opGlobalSet = 0x24
	opI32Const  = 0x41
	opI64Const  = 0x42
	opI32Eqz    = 0x45
	opI32Sub    = 0x6b

	emptyBlock   = 0x40
	functionType = 0x60
	i32Type      = 0x7f
	mutable      = 1
)

// reader consumes bytes. After an error it is empty, and yields zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.rest, r.err = nil, err
	}
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.fail(errors.New("the module is cut short"))
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if taken := r.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

// number reads an unsigned LEB128, or skips a signed one.
func (r *reader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *reader) numbers(n uint64) {
	for ; n > 0 && r.err == nil; n-- {
		r.number()
	}
}

// sized reads bytes that follow their length.
func (r *reader) sized() []byte {
	return r.take(r.number())
}

// prefixedOperands counts the operands of the instructions after 0xfc: eight conversions, then bulk memory
// and tables.
var prefixedOperands = [...]uint64{8: 2, 1, 2, 1, 2, 1, 2, 1, 1, 1}

// instruction skips one instruction and returns its opcode. It knows WebAssembly 2.0 without SIMD.
func (r *reader) instruction() byte {
	op := r.byte()
	switch {
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == opDrop, op == 0x1b, op == 0xd1,
		0x45 <= op && op <= 0xc4: // no operand
	case 0x02 <= op && op <= opIf, op == 0x0c, op == 0x0d, op == opCall, 0x20 <= op && op <= 0x26,
		0x3f <= op && op <= opI64Const, op == 0xd0, op == 0xd2: // a type, an index or an integer
		r.number()
	case op == 0x11, 0x28 <= op && op <= 0x3e: // call_indirect, loads and stores
		r.numbers(2)
	case op == 0x0e: // br_table
		r.numbers(r.number() + 1)
	case op == 0x1c: // select with types
		r.numbers(r.number())
	case op == 0x43: // f32.const
		r.take(4)
	case op == 0x44: // f64.const
		r.take(8)
	case op == 0xfc:
		if which := r.number(); which < uint64(len(prefixedOperands)) {
			r.numbers(prefixedOperands[which])
			break
		}
		fallthrough
	default:
		r.fail(fmt.Errorf("the module has an instruction, %#x, that the meter does not know", op))
	}
	return op
}
