// Package ir reads the LLVM IR that the pinned clang prints for C at -O0, on wasm64. It is no general reader.
package ir

// Module is one C file.
type Module struct {
	Globals []*Global
	// Functions hold declarations too, which have no blocks.
	Functions []*Function
}

// Global is a variable or a string literal.
type Global struct {
	Name     string
	Type     *Type
	Constant bool
	// Init is nil for an extern variable.
	Init *Value
}

// Function is a definition or a declaration.
type Function struct {
	Name     string
	Result   *Type
	Params   []Value
	Variadic bool
	Blocks   []*Block
	Place    Place
}

// Block is a basic block. Its last instruction is its terminator.
type Block struct {
	Name   string
	Instrs []*Instr
}

// Place is a line and a column in bytes, both from 1, or 0 for code that is not in the main file.
type Place uint32

const columnBits = 12

// Line is the place's line.
func (p Place) Line() int { return int(p >> columnBits) }

// Column is 0 far into a very long line.
func (p Place) Column() int { return int(p & (1<<columnBits - 1)) }

// Unknown is the Op of an instruction that this package cannot read, such as inline assembly.
const Unknown = "unknown"

// Instr is an instruction or a constant expression.
type Instr struct {
	// Name is the result's, if there is one, and Type its type.
	Name string
	Type *Type
	Op   string
	// Predicate is a comparison's.
	Predicate string
	// Of is what alloca makes room for, or getelementptr steps over.
	Of *Type
	// Args of a call start with the callee. Those of a switch are its value, and then its cases.
	Args []Value
	// Fixed is how many of a call's arguments come before the "...", or -1 if there is none.
	Fixed int
	// Labels are a terminator's targets, a switch's default first, or where a phi's Args come from.
	Labels []string
	// Loop is the start of the loop that a branch closes.
	Place, Loop Place
}

// ValueKind says which fields of a Value count.
type ValueKind int

// The kinds of value.
const (
	Number     ValueKind = iota // Bits; also null, undef and an aggregate of zeros
	Local                       // Name
	Address                     // Name, of a global or a function
	Bytes                       // Name holds the bytes
	Aggregate                   // Parts
	Expression                  // Expr
)

// Value is an operand.
type Value struct {
	Kind ValueKind
	Type *Type
	Name string
	// Bits are an integer's, or those of a float64, whatever the floating type.
	Bits  uint64
	Parts []Value
	Expr  *Instr
	// ByValue is the struct that this pointer passes a copy of.
	ByValue *Type
}

// TypeKind is a family of types.
type TypeKind int

// The kinds of type.
const (
	Void TypeKind = iota
	Int
	Pointer
	Float
	Array
	Struct
)

// Type is a type with its layout. Sizes are in bytes, and stop growing at MaxSize.
type Type struct {
	Kind        TypeKind
	Bits        int
	Size, Align int64
	Elem        *Type
	Len         int64
	Fields      []*Type
	Offsets     []int64
}

// MaxSize is more than any program may use, and small enough for sums not to overflow.
const MaxSize = 1 << 40

// The scalar types that other packages name.
var (
	I32 = &Type{Kind: Int, Bits: 32, Size: 4, Align: 4}
	I64 = &Type{Kind: Int, Bits: 64, Size: 8, Align: 8}
	Ptr = &Type{Kind: Pointer, Bits: 64, Size: 8, Align: 8}
)

// Scalar says whether a value of the type is one number.
func (t *Type) Scalar() bool {
	return t.Kind == Pointer || t.Kind == Float || t.Kind == Int && t.Bits <= 64
}

// RoundUp returns the first multiple of align from n on.
func RoundUp(n, align int64) int64 {
	return (n + align - 1) / align * align
}
