package ir

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

var namedTypes = map[string]*Type{
	"void": {Kind: Void, Align: 1}, "opaque": {Kind: Struct, Align: 1}, "ptr": Ptr, "i32": I32, "i64": I64,
	"i1":     {Kind: Int, Bits: 1, Size: 1, Align: 1},
	"float":  {Kind: Float, Bits: 32, Size: 4, Align: 4},
	"double": {Kind: Float, Bits: 64, Size: 8, Align: 8},
	"fp128":  {Kind: Float, Bits: 128, Size: 16, Align: 16},
}

// typ reads a type, and skips the attributes before it.
func (s *scanner) typ() *Type {
	for {
		switch token := s.token; {
		case namedTypes[token] != nil:
			return namedTypes[s.next()]
		case len(token) > 1 && token[0] == 'i' && isDigit(token[1]):
			width, _ := strconv.Atoi(s.next()[1:])
			size := int64(1) << bits.Len(uint(max(width, 1)-1)/8&0xffff)
			return &Type{Kind: Int, Bits: width, Size: size, Align: min(size, 16)}
		case strings.HasPrefix(token, "%"):
			return s.namedStruct(s.next())
		case s.accept("["):
			length, _ := strconv.ParseUint(s.next(), 10, 63)
			s.expect("x")
			t := &Type{Kind: Array, Elem: s.typ(), Len: int64(length)}
			t.Size, t.Align = int64(min(float64(t.Len)*float64(t.Elem.Size), MaxSize)), t.Elem.Align
			s.expect("]")
			return t
		case token == "{" || token == "<":
			return s.structType()
		}
		s.skipAttribute()
	}
}

func (s *scanner) namedStruct(name string) *Type {
	if s.structs[name] == nil {
		text := s.structTexts[name]
		delete(s.structTexts, name) // a struct inside itself is then an error
		s.structs[name] = s.scan(text).typ()
	}
	return s.structs[name]
}

// structType reads { T, ... }, or the packed <{ T, ... }>.
func (s *scanner) structType() *Type {
	t, packed := &Type{Kind: Struct, Align: 1}, s.accept("<")
	s.expect("{")
	s.list("}", func() {
		field := s.typ()
		if !packed {
			t.Size, t.Align = RoundUp(t.Size, field.Align), max(t.Align, field.Align)
		}
		t.Fields, t.Offsets, t.Size = append(t.Fields, field), append(t.Offsets, t.Size), min(t.Size+field.Size, MaxSize)
	})
	if packed {
		s.expect(">")
	}
	t.Size = RoundUp(t.Size, t.Align)
	return t
}

// operand reads a type and a value.
func (s *scanner) operand() Value {
	return s.value(s.typ())
}

// value reads a value of a known type, and the attributes before it.
func (s *scanner) value(t *Type) Value {
	v := Value{Type: t}
	for {
		switch token := s.token; token {
		case "":
			s.fail("a value")
		case "true":
			v.Bits = 1
			fallthrough
		case "false", "null", "undef", "poison", "zeroinitializer":
			s.next()
		case "[", "{", "<":
			v.Kind, v.Parts = Aggregate, s.parts()
		case "getelementptr", "ptrtoint", "inttoptr", "trunc", "add", "sub":
			v.Kind, v.Expr = Expression, s.expression()
		case "byval":
			s.next()
			s.expect("(")
			v.ByValue = s.typ()
			s.expect(")")
			continue
		default:
			switch {
			case token[0] == '%':
				v.Kind, v.Name = Local, s.name()
			case token[0] == '@':
				v.Kind, v.Name = Address, s.name()
			case strings.HasPrefix(token, `c"`):
				v.Kind, v.Name = Bytes, unquote(s.next()[1:])
			case token[0] == '-' || isDigit(token[0]):
				v.Bits = number(s.next(), t)
			default:
				s.skipAttribute()
				continue
			}
		}
		return v
	}
}

func (s *scanner) parts() (parts []Value) {
	packed, end := s.accept("<"), "}"
	if s.next() == "[" {
		end = "]"
	}
	s.list(end, func() { parts = append(parts, s.operand()) })
	if packed {
		s.expect(">")
	}
	return parts
}

// expression reads OP (OPERAND, ...), OP (OPERAND to TYPE) or getelementptr (TYPE, OPERAND, ...).
func (s *scanner) expression() *Instr {
	in := &Instr{Op: s.next(), Type: Ptr}
	for s.token != "" && s.next() != "(" {
		continue
	}
	if in.Op == "getelementptr" {
		in.Of = s.typ()
		s.expect(",")
	}
	s.list(")", func() {
		in.Args = append(in.Args, s.operand())
		if in.Type = in.Args[0].Type; s.accept("to") {
			in.Type = s.typ()
		}
	})
	return in
}

func number(text string, t *Type) uint64 {
	if t.Kind != Float {
		n, _ := strconv.ParseInt(text, 10, 64)
		return uint64(n)
	}
	if digits, ok := strings.CutPrefix(text, "0xL"); ok && len(digits) == 32 {
		return math.Float64bits(narrow(digits))
	}
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		n, _ := strconv.ParseUint(digits, 16, 64)
		return n
	}
	f, _ := strconv.ParseFloat(text, 64)
	return math.Float64bits(f)
}

// narrow rounds an fp128, in hexadecimal with its low half first.
func narrow(digits string) float64 {
	low, _ := strconv.ParseUint(digits[:16], 16, 64)
	high, _ := strconv.ParseUint(digits[16:], 16, 64)
	exponent, mantissa := int(high>>48&0x7fff), 1<<63|high<<16>>1|low>>49|min(low<<15, 1)
	if exponent == 0x7fff && mantissa != 1<<63 {
		return math.NaN()
	}
	return math.Copysign(math.Ldexp(float64(mantissa), exponent-16383-63), math.Float64frombits(high&(1<<63)))
}
