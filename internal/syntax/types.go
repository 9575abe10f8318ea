package syntax

// TypeKind is the outermost part of a type.
type TypeKind uint8

// The values of TypeKind. Arithmetic kinds rise in rank, and each unsigned kind follows its signed one.
// An enum is an Int.
const (
	Invalid TypeKind = iota // the type of what had an error; it fits everywhere, so that one mistake is reported once
	Void
	Bool
	Char
	SignedChar
	UnsignedChar
	Short
	UnsignedShort
	Int
	UnsignedInt
	Long
	UnsignedLong
	LongLong
	UnsignedLongLong
	Float
	Double
	LongDouble
	Complex
	Pointer
	Array
	Function
	Struct // or a union
)

// The values of Type.Length that are not a count.
const (
	NoLength       = -1
	VariableLength = -2
)

// Type is a C type, with the sizes of x86-64 Linux. It is never changed once it is made.
type Type struct {
	// Elem is what a pointer points to, what an array holds, or what a function returns.
	Elem           *Type
	Length         int64
	Parameters     []*Type
	Record         *Record
	Kind           TypeKind
	Const          bool
	Prototyped     bool
	Variadic       bool
	needsPrototype bool   // a call without one would pass its arguments wrongly
	depth          int    // how many types it is derived through
	lengthFrom     amount // the variable that gave an array its length
}

var basicTypes = func() (types [Pointer]Type) {
	for kind := range Pointer {
		types[kind].Kind = kind
	}
	return types
}()

func basic(kind TypeKind) *Type { return &basicTypes[kind] }

func derived(kind TypeKind, elem *Type) *Type {
	return &Type{Kind: kind, Elem: elem, depth: elem.depth + 1}
}

func arrayOf(elem *Type, length int64) *Type {
	array := derived(Array, elem)
	array.Length = length
	return array
}

func (t *Type) withConst() *Type {
	if t.Kind == Array {
		return arrayOf(t.Elem.withConst(), t.Length)
	}
	qualified := *t
	qualified.Const = true
	return &qualified
}

// decayed is the type that a value of type t has in an expression or as a parameter.
func (t *Type) decayed() *Type {
	switch t.Kind {
	case Array:
		return derived(Pointer, t.Elem)
	case Function:
		return derived(Pointer, t)
	}
	return t
}

// IsInteger says whether t is an integer type.
func (t *Type) IsInteger() bool { return Bool <= t.Kind && t.Kind <= UnsignedLongLong }

// IsFloating says whether t is a real or complex floating type.
func (t *Type) IsFloating() bool { return Float <= t.Kind && t.Kind <= Complex }

// IsCharacter says whether t is one of the three char types.
func (t *Type) IsCharacter() bool { return Char <= t.Kind && t.Kind <= UnsignedChar }

func (t *Type) isUnsigned() bool {
	return UnsignedChar <= t.Kind && t.Kind <= UnsignedLongLong && t.Kind%2 == UnsignedChar%2
}

func (t *Type) isArithmetic() bool { return Bool <= t.Kind && t.Kind <= Complex }
func (t *Type) isScalar() bool     { return Bool <= t.Kind && t.Kind <= Pointer }

func (t *Type) isComplete() bool {
	return t.Kind != Void && (t.Kind != Array || t.Length != NoLength) && (t.Kind != Struct || t.Record.complete)
}

func (t *Type) isVariable() bool {
	return t.Kind == Array && (t.Length == VariableLength || t.Elem.isVariable())
}

// layout returns the size and the alignment in bytes.
func (t *Type) layout() (size, align int64) {
	switch t.Kind {
	case Array:
		size, align = t.Elem.layout()
		return size * max(t.Length, 0), align
	case Struct:
		return t.Record.size, max(t.Record.align, 1)
	case Short, UnsignedShort:
		return 2, 2
	case Int, UnsignedInt, Float:
		return 4, 4
	case Long, UnsignedLong, LongLong, UnsignedLongLong, Double, Pointer:
		return 8, 8
	case LongDouble, Complex:
		return 16, 16
	}
	return 1, 1
}

// common is the type that the usual arithmetic conversions give.
func common(a, b *Type) *Type {
	if max(a.Kind, b.Kind) == LongLong && min(a.Kind, b.Kind) == UnsignedLong {
		return basic(UnsignedLongLong)
	}
	return basic(max(a.Kind, b.Kind, Int))
}
