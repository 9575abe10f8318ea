package ir

import "strings"

func (s *scanner) instruction(in *Instr) {
	if strings.HasPrefix(s.token, "%") {
		in.Name = s.name()
		s.expect("=")
	}
	switch in.Op = s.next(); in.Op {
	case "alloca", "getelementptr": // TYPE {, OPERAND}
		in.Type, in.Of = Ptr, s.typ()
		s.moreOperands(in)
	case "load": // TYPE, OPERAND
		in.Type = s.typ()
		s.moreOperands(in)
	case "store", "select", "fneg", "ret": // OPERAND {, OPERAND}
		if !s.accept("void") {
			in.Args = append(in.Args, s.operand())
			s.moreOperands(in)
			in.Type = in.Args[len(in.Args)-1].Type
		}
	case "icmp", "fcmp": // PREDICATE OPERAND, VALUE
		in.Predicate = s.next()
		s.pair(in)
		in.Type = namedTypes["i1"]
	case "add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "and", "or", "xor", "shl", "lshr", "ashr",
		"fadd", "fsub", "fmul", "fdiv":
		s.pair(in)
	case "trunc", "zext", "sext", "fptrunc", "fpext", "fptosi", "fptoui", "sitofp", "uitofp", "ptrtoint",
		"inttoptr", "bitcast": // OPERAND to TYPE
		in.Args = append(in.Args, s.operand())
		s.expect("to")
		in.Type = s.typ()
	case "phi": // TYPE [VALUE, LABEL], ...
		for in.Type = s.typ(); s.accept("["); s.accept(",") {
			in.Args = append(in.Args, s.value(in.Type))
			s.expect(",")
			in.Labels = append(in.Labels, s.name())
			s.expect("]")
		}
	case "br", "switch": // labels and operands, among commas and brackets
		for s.token != "" && s.token[0] != '!' {
			switch {
			case s.accept("label"):
				in.Labels = append(in.Labels, s.name())
			case !s.accept(",") && !s.accept("[") && !s.accept("]"):
				in.Args = append(in.Args, s.operand())
			}
		}
	case "call":
		s.call(in)
	case "unreachable":
	default:
		s.fail("an instruction")
	}
}

func (s *scanner) moreOperands(in *Instr) {
	for s.accept(",") && s.token != "align" && !strings.HasPrefix(s.token, "!") {
		in.Args = append(in.Args, s.operand())
	}
}

// pair reads OPERAND, VALUE.
func (s *scanner) pair(in *Instr) {
	first := s.operand()
	s.expect(",")
	in.Type, in.Args = first.Type, []Value{first, s.value(first.Type)}
}

// call reads TYPE [(TYPES, ...)] CALLEE(OPERANDS).
func (s *scanner) call(in *Instr) {
	in.Type, in.Fixed = s.typ(), -1
	if s.accept("(") {
		s.list(")", func() {
			if in.Fixed++; !s.accept("...") {
				s.typ()
			}
		})
	}
	in.Args = append(in.Args, s.value(Ptr))
	s.expect("(")
	s.list(")", func() { in.Args = append(in.Args, s.operand()) })
}
