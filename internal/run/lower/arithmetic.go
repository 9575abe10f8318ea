package lower

import (
	"math"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

var operators = map[string]byte{
	"add": wasm.Add, "sub": wasm.Sub, "mul": wasm.Mul, "sdiv": wasm.DivS, "udiv": wasm.DivU, "srem": wasm.RemS,
	"urem": wasm.RemU, "and": wasm.And, "or": wasm.Or, "xor": wasm.Xor, "shl": wasm.Shl, "lshr": wasm.ShrU,
	"ashr": wasm.ShrS, "fadd": wasm.FAdd, "fsub": wasm.FSub, "fmul": wasm.FMul, "fdiv": wasm.FDiv, "fneg": wasm.FNeg,
}

var predicates = map[string]byte{
	"icmp eq": wasm.Eq, "icmp ne": wasm.Ne, "icmp slt": wasm.LtS, "icmp ult": wasm.LtU, "icmp sgt": wasm.GtS,
	"icmp ugt": wasm.GtU, "icmp sle": wasm.LeS, "icmp ule": wasm.LeU, "icmp sge": wasm.GeS, "icmp uge": wasm.GeU,
	"fcmp oeq": wasm.FEq, "fcmp une": wasm.FNe, "fcmp olt": wasm.FLt, "fcmp ogt": wasm.FGt, "fcmp ole": wasm.FLe,
	"fcmp oge": wasm.FGe,
}

func mask(bits int) uint64 {
	return 1<<bits - 1
}

func isNarrow(t *ir.Type) bool {
	return t.Kind == ir.Int && t.Bits != 32 && t.Bits != 64
}

// trim clears the bits that the type lacks, in the value on the stack.
func (f *function) trim(t *ir.Type) {
	if held := valueType(t); isNarrow(t) {
		f.Const(held, mask(t.Bits)).Op(wasm.Wide(wasm.And, held))
	}
}

// pushSigned pushes a value, with a narrow integer's sign in its other bits.
func (f *function) pushSigned(v ir.Value) {
	f.push(v)
	if held := valueType(v.Type); isNarrow(v.Type) {
		spare := uint64(-v.Type.Bits & 31)
		f.Const(held, spare).Op(wasm.Wide(wasm.Shl, held)).Const(held, spare).Op(wasm.Wide(wasm.ShrS, held))
	}
}

// pushAs pushes a value as another type. An integer keeps its sign.
func (f *function) pushAs(v ir.Value, t byte) {
	f.pushSigned(v)
	f.convert(valueType(v.Type), t)
}

// convert changes the value on the stack. Between integers and floating numbers it gives 0: a call that confuses
// the two finds nothing in its register.
func (f *function) convert(from, to byte) {
	switch [2]byte{from, to} {
	case [2]byte{to, to}:
	case [2]byte{wasm.I32, wasm.I64}:
		f.Op(wasm.ExtendS)
	case [2]byte{wasm.I64, wasm.I32}:
		f.Op(wasm.Wrap)
	case [2]byte{wasm.F32, wasm.F64}:
		f.Op(wasm.Promote)
	case [2]byte{wasm.F64, wasm.F32}:
		f.Op(wasm.Demote)
	default:
		f.Op(wasm.Drop).Const(to, 0)
	}
}

// pushUnsigned pushes an integer as an i64, with zeros in its other bits.
func (f *function) pushUnsigned(v ir.Value) {
	if f.push(v); valueType(v.Type) == wasm.I32 {
		f.Op(wasm.ExtendU)
	}
}

func (f *function) compare(in *ir.Instr) {
	a, b := in.Args[0], in.Args[1]
	test := func(x, y ir.Value, op byte) {
		f.pushSigned(x) // which keeps the unsigned order too
		f.pushSigned(y)
		f.Op(wasm.Wide(op, valueType(a.Type)))
	}
	switch op, ok := predicates[in.Op+" "+in.Predicate]; {
	case ok:
		test(a, b, op)
	case in.Predicate == "one":
		test(a, b, wasm.FLt)
		test(a, b, wasm.FGt)
		f.Op(wasm.Or)
	case in.Predicate == "uno":
		test(a, a, wasm.FNe)
		test(b, b, wasm.FNe)
		f.Op(wasm.Or)
	default:
		panic(lack("a comparison that the sandbox lacks"))
	}
}

// compute pushes the result of an operator or a cast.
func (f *function) compute(in *ir.Instr) {
	first, t := in.Args[0], valueType(in.Type)
	switch in.Op {
	case "select":
		f.push(in.Args[1])
		f.push(in.Args[2])
		f.push(first)
		f.Op(wasm.Select)
	case "sext", "trunc", "fpext", "fptrunc", "ptrtoint":
		f.pushAs(first, t)
	case "zext", "inttoptr":
		if f.push(first); valueType(first.Type) != t {
			f.Op(wasm.ExtendU)
		}
	case "sitofp":
		f.pushAs(first, wasm.I64)
		f.Op(map[byte]byte{wasm.F32: wasm.F32FromS64, wasm.F64: wasm.F64FromS64}[t])
	case "uitofp":
		f.pushUnsigned(first)
		f.Op(map[byte]byte{wasm.F32: wasm.F32FromU64, wasm.F64: wasm.F64FromU64}[t])
	case "fptosi", "fptoui":
		f.truncate(first, in.Type, in.Op == "fptoui")
	case "bitcast":
		f.push(first)
		f.Op(map[byte]byte{wasm.I32: wasm.BitsOfF32, wasm.I64: wasm.BitsOfF64, wasm.F32: wasm.F32OfBits, wasm.F64: wasm.F64OfBits}[t])
	case "sdiv", "udiv", "srem", "urem":
		f.checkDivisor(in)
		fallthrough
	default:
		for _, arg := range in.Args {
			if in.Op == "sdiv" || in.Op == "srem" || in.Op == "ashr" {
				f.pushSigned(arg)
			} else {
				f.push(arg)
			}
		}
		f.Op(wasm.Wide(operators[in.Op], t))
	}
	f.trim(in.Type)
}

// truncate converts as x86 does: what does not fit becomes the least int, or the least long.
func (f *function) truncate(v ir.Value, to *ir.Type, unsigned bool) {
	bits := 31
	if to.Bits > 32 || unsigned && to.Bits == 32 {
		bits = 63
	}
	f.pushAs(v, wasm.F64)
	f.Op(wasm.Extended, wasm.S64FromF64)
	if unsigned && to.Bits == 64 {
		f.pushAs(v, wasm.F64)
		f.Op(wasm.Extended, wasm.U64FromF64)
	} else {
		f.Const(wasm.I64, 1<<bits)
	}
	f.pushAs(v, wasm.F64)
	f.Op(wasm.Wide(wasm.FAbs, wasm.F64)).Const(wasm.F64, math.Float64bits(math.Ldexp(1, bits)))
	f.Op(wasm.Wide(wasm.FLt, wasm.F64), wasm.Select)
	f.convert(wasm.I64, valueType(to))
}

// checkDivisor leaves 0 and -1 to the runtime. The least int, divided by -1, also stops a program on Linux.
func (f *function) checkDivisor(in *ir.Instr) {
	divisor, t := in.Args[1], valueType(in.Type)
	if divisor.Kind == ir.Number && divisor.Bits+1 > 1 {
		return
	}
	f.push(divisor)
	if in.Op[0] == 's' {
		f.Const(t, 1).Op(wasm.Wide(wasm.Add, t)).Const(t, 1).Op(wasm.Wide(wasm.LeU, t))
	} else {
		f.Op(wasm.Wide(wasm.Eqz, t))
	}
	f.Op(wasm.If, wasm.NoResult)
	f.markPlace(placeAt)
	f.pushAs(in.Args[0], wasm.I64)
	f.pushAs(divisor, wasm.I64)
	f.Int32(int64(in.Type.Bits)).Index(wasm.Call, f.own(".divide")).Op(wasm.End)
}
