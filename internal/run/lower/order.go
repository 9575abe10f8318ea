package lower

import (
	"slices"

	"cmend/internal/run/ir"
)

// orderArguments evaluates each call's arguments as gcc does: from right to left, where clang goes from left to
// right. It leaves alone a call whose arguments branch, or whose code it cannot tell apart.
func (f *function) orderArguments(block *ir.Block) {
	var done []*ir.Instr
	defined := map[string]*ir.Instr{}
	for _, in := range block.Instrs {
		if in.Op == "call" && len(in.Args) > 2 && intrinsic(in.Args[0].Name) == "" {
			if start, parts := splitArguments(done, in.Args[1:], defined); parts != nil {
				done = append(done[:start], f.reversed(parts, in.Args[1:], defined)...)
			}
		}
		if done = append(done, in); in.Name != "" && in.Op != "alloca" {
			defined[in.Name] = in
		}
	}
	block.Instrs = done
}

// splitArguments divides before[start:] by the argument that it computes. It returns no parts if it cannot, or if
// no argument has an effect.
func splitArguments(before []*ir.Instr, args []ir.Value, defined map[string]*ir.Instr) (start int, parts [][]*ir.Instr) {
	owner, shared := map[*ir.Instr]int{}, false
	var claim func(v ir.Value, arg int)
	claim = func(v ir.Value, arg int) {
		in := defined[v.Name]
		if other, claimed := owner[in]; claimed {
			shared = shared || other != arg && v.Kind == ir.Local
		} else if in != nil && v.Kind == ir.Local {
			owner[in] = arg
			for _, operand := range in.Args {
				claim(operand, arg)
			}
		}
	}
	for arg, v := range args {
		claim(v, arg)
	}
	start = len(before)
	for left := len(owner); left > 0; {
		start--
		if _, claimed := owner[before[start]]; claimed {
			left--
		}
	}
	parts = make([][]*ir.Instr, len(args))
	last, hasEffect := 0, false
	for _, in := range before[start:] {
		arg, claimed := owner[in]
		for i := 0; !claimed && i < len(in.Args); i++ { // such as the store of i++
			arg, claimed = owner[defined[in.Args[i].Name]]
		}
		if !claimed || shared || arg < last || in.Op == "phi" || in.Op == "alloca" {
			return 0, nil
		}
		owner[in], last, parts[arg] = arg, arg, append(parts[arg], in)
		hasEffect = hasEffect || in.Op == "store" || in.Op == "call"
	}
	if !hasEffect {
		return 0, nil
	}
	return start, parts
}

// reversed returns the parts from last to first. gcc reads a plain local variable, also that of ++i, only at the call.
func (f *function) reversed(parts [][]*ir.Instr, args []ir.Value, defined map[string]*ir.Instr) []*ir.Instr {
	var code, reads []*ir.Instr
	for arg, part := range slices.Backward(parts) {
		code = append(code, part...)
		if len(part) == 0 {
			continue
		}
		end := part[len(part)-1]
		isValue := end.Op == "load" && end.Name == args[arg].Name || end.Op == "store" && end.Args[0].Name == args[arg].Name
		if !isValue {
			continue
		}
		pointer := end.Args[len(end.Args)-1]
		if _, isLocal := f.variableAt(pointer); isLocal {
			args[arg].Name += " again"
			read := &ir.Instr{Op: "load", Name: args[arg].Name, Type: args[arg].Type, Args: []ir.Value{pointer}}
			reads, defined[read.Name] = append(reads, read), read
		}
	}
	return append(code, reads...)
}
