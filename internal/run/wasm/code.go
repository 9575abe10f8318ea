// Package wasm writes WebAssembly 2.0 modules, and reads which functions one exports.
package wasm

import (
	"encoding/binary"
	"math"
)

// The types of values.
const (
	I32 byte = 0x7f
	I64 byte = 0x7e
	F32 byte = 0x7d
	F64 byte = 0x7c
)

// Opcodes. Most of those for i64 and f64 lie at a fixed distance from these: see Wide.
//
//nolint:revive // a family of opcodes reads best on one line
const (
	Unreachable, Block, Loop, If, End, Br, BrIf, BrTable byte = 0x00, 0x02, 0x03, 0x04, 0x0b, 0x0c, 0x0d, 0x0e
	Return, Call, CallIndirect, Drop, Select             byte = 0x0f, 0x10, 0x11, 0x1a, 0x1b
	LocalGet, LocalSet, LocalTee                         byte = 0x20, 0x21, 0x22

	Load32, Load64, LoadF32, LoadF64, Load8, Load16       byte = 0x28, 0x29, 0x2a, 0x2b, 0x2d, 0x2f
	Load32As64                                            byte = 0x35
	Store32, Store64, StoreF32, StoreF64, Store8, Store16 byte = 0x36, 0x37, 0x38, 0x39, 0x3a, 0x3b

	Eqz, Eq, Ne, LtS, LtU, GtS, GtU, LeS, LeU, GeS, GeU byte = 0x45, 0x46, 0x47, 0x48, 0x49, 0x4a, 0x4b, 0x4c, 0x4d, 0x4e, 0x4f
	FEq, FNe, FLt, FGt, FLe, FGe                        byte = 0x5b, 0x5c, 0x5d, 0x5e, 0x5f, 0x60
	Add, Sub, Mul, DivS, DivU, RemS, RemU               byte = 0x6a, 0x6b, 0x6c, 0x6d, 0x6e, 0x6f, 0x70
	And, Or, Xor, Shl, ShrS, ShrU                       byte = 0x71, 0x72, 0x73, 0x74, 0x75, 0x76
	FAbs, FNeg, FAdd, FSub, FMul, FDiv                  byte = 0x8b, 0x8c, 0x92, 0x93, 0x94, 0x95

	Wrap, ExtendS, ExtendU, Demote, Promote        byte = 0xa7, 0xac, 0xad, 0xb6, 0xbb
	F32FromS64, F32FromU64, F64FromS64, F64FromU64 byte = 0xb4, 0xb5, 0xb9, 0xba
	BitsOfF32, BitsOfF64, F32OfBits, F64OfBits     byte = 0xbc, 0xbd, 0xbe, 0xbf

	// Extended is followed by one of the three after it.
	Extended, S64FromF64, U64FromF64, MemoryInit byte = 0xfc, 6, 7, 8

	// NoResult is the type of a block that leaves nothing.
	NoResult byte = 0x40
)

// Wide returns an arithmetic or comparing opcode for i32 or f32 as the one for a type.
func Wide(op, t byte) byte {
	switch {
	case t == I32 || t == F32:
		return op
	case op <= GeU:
		return op + 11
	case op <= FGe:
		return op + 6
	case op <= ShrU:
		return op + 18
	}
	return op + 14
}

// Code is instructions. Its methods append to it, and can be chained.
type Code []byte

// Op appends bytes as they are.
func (c *Code) Op(ops ...byte) *Code {
	*c = append(*c, ops...)
	return c
}

// Index appends an instruction that takes indexes or counts.
func (c *Code) Index(op byte, indexes ...int) *Code {
	c.Op(op)
	for _, index := range indexes {
		*c = binary.AppendUvarint(*c, uint64(index))
	}
	return c
}

// Get pushes a local.
func (c *Code) Get(local int) *Code { return c.Index(LocalGet, local) }

// Set pops a local.
func (c *Code) Set(local int) *Code { return c.Index(LocalSet, local) }

// Access appends a load or a store, at an offset from the address on the stack.
func (c *Code) Access(op byte, offset int64) *Code { return c.Index(op, 0, int(uint32(offset))) }

// Int32 pushes the low 32 bits of n.
func (c *Code) Int32(n int64) *Code { return c.Const(I32, uint64(n)) }

// Const pushes an integer, or the float64 with these bits.
func (c *Code) Const(t byte, bits uint64) *Code {
	n := int64(bits)
	switch t {
	case F32:
		*c = binary.LittleEndian.AppendUint32(append(*c, 0x43), math.Float32bits(float32(math.Float64frombits(bits))))
		return c
	case F64:
		*c = binary.LittleEndian.AppendUint64(append(*c, 0x44), bits)
		return c
	case I32:
		n = int64(int32(n))
		c.Op(0x41)
	default:
		c.Op(0x42)
	}
	for ; n < -64 || n > 63; n >>= 7 {
		c.Op(byte(n) | 0x80)
	}
	return c.Op(byte(n) & 0x7f)
}
