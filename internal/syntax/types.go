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
	Elem       *Type
	Length     int64
	Parameters []*Type
	Record     *Record
	Kind       TypeKind
	Const      bool
	Prototyped bool
	Variadic   bool
	depth      int    // how many types it is derived through
	lengthFrom amount // the variable that gave an array its length
}

// Record is the definition of a struct or union.
type Record struct {
	Members  []*Symbol
	byName   map[string]*Symbol // with the members of its anonymous members
	size     int64
	align    int64
	union    bool
	complete bool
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
func common(a, b *Type) *Type { return basic(max(a.Kind, b.Kind, Int)) }

// compatible says whether two declarations can be of one thing. Qualifiers count behind a pointer if strict.
func compatible(a, b *Type, strict bool) bool {
	if a == b || a.Kind == Invalid || b.Kind == Invalid {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Pointer:
		return (!strict || a.Elem.Const == b.Elem.Const) && compatible(a.Elem, b.Elem, strict)
	case Array:
		return (a.Length < 0 || b.Length < 0 || a.Length == b.Length) && compatible(a.Elem, b.Elem, strict)
	case Function:
		return compatible(a.Elem, b.Elem, strict) && compatibleParameters(a, b, strict)
	}
	return a.Record == b.Record
}

func compatibleParameters(a, b *Type, strict bool) bool {
	if !a.Prototyped || !b.Prototyped {
		return a.survivesPromotion() && b.survivesPromotion()
	}
	if len(a.Parameters) != len(b.Parameters) || a.Variadic != b.Variadic {
		return false
	}
	for i, parameter := range a.Parameters {
		if !compatible(parameter, b.Parameters[i], strict) {
			return false
		}
	}
	return true
}

// survivesPromotion says whether a function can be called rightly without its prototype.
func (t *Type) survivesPromotion() bool {
	for _, parameter := range t.Parameters {
		if Bool <= parameter.Kind && parameter.Kind < Int || parameter.Kind == Float {
			return false
		}
	}
	return !t.Variadic
}
