package syntax

import "cmp"

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// narrow converts a value to an integer type. An unsigned long keeps its bits in the int64.
func narrow(value int64, typ *Type) int64 {
	size, _ := typ.layout()
	spare := 64 - 8*size
	switch {
	case typ.Kind == Bool:
		return truth(value != 0)
	case typ.isUnsigned():
		return int64(uint64(value) << spare >> spare)
	}
	return value << spare >> spare
}

// fold computes `a operator b` for two integers. Signed arithmetic is done in 64 bits, where C leaves an overflow open.
func fold(operator Kind, a, b operand) (value int64, ok bool) {
	typ := common(a.typ, b.typ)
	if operator == ShiftLeft || operator == ShiftRight {
		typ = common(a.typ, a.typ)
	}
	if !typ.isUnsigned() {
		return compute(operator, a.value, b.value)
	}
	bits, ok := compute(operator, uint64(narrow(a.value, typ)), uint64(narrow(b.value, typ)))
	return narrow(int64(bits), typ), ok
}

func compute[T int64 | uint64](operator Kind, a, b T) (value T, ok bool) {
	switch operator {
	case Plus:
		value = a + b
	case Minus:
		value = a - b
	case Star:
		value = a * b
	case Slash, Percent:
		if b == 0 {
			return 0, false
		}
		if value = a / b; operator == Percent {
			value = a % b
		}
	case ShiftLeft:
		value = a << uint64(b)
	case ShiftRight:
		value = a >> uint64(b)
	case And:
		value = a & b
	case Or:
		value = a | b
	case Xor:
		value = a ^ b
	case AndAnd:
		value = T(truth(a != 0 && b != 0))
	case OrOr:
		value = T(truth(a != 0 || b != 0))
	default:
		value = T(truth(ordered(operator, cmp.Compare(a, b))))
	}
	return value, true
}

// ordered says whether a comparison holds, given the sign of its left side less its right.
func ordered(comparison Kind, sign int) bool {
	switch comparison {
	case Less:
		return sign < 0
	case Greater:
		return sign > 0
	case LessEqual:
		return sign <= 0
	case GreaterEqual:
		return sign >= 0
	}
	return (sign == 0) == (comparison == Equal)
}
