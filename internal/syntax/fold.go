package syntax

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// fold computes `a operator b` in 64 signed bits, which is enough to tell array lengths and cases apart.
func fold(operator Kind, a, b int64) (value int64, ok bool) {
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
		value = truth(a != 0 && b != 0)
	case OrOr:
		value = truth(a != 0 || b != 0)
	case Less:
		value = truth(a < b)
	case Greater:
		value = truth(a > b)
	case LessEqual:
		value = truth(a <= b)
	case GreaterEqual:
		value = truth(a >= b)
	case Equal:
		value = truth(a == b)
	case NotEqual:
		value = truth(a != b)
	}
	return value, true
}
