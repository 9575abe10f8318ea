package lower

import (
	"fmt"
	"slices"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// longjmp only notes its target, and returns. In a program that uses it, every function looks after each call
// whether a jump is under way. Then it returns too, or if it is the target, goes back to its setjmp.

func isSetjmp(in *ir.Instr) bool {
	return in.Op == "call" && in.Args[0].Kind == ir.Address && in.Args[0].Name == "setjmp"
}

// splitAtSetjmp makes each setjmp start a block, and says whether the function has one.
func splitAtSetjmp(source *ir.Function) (found bool) {
	var blocks []*ir.Block
	lastPart := map[string]string{}
	for _, block := range source.Blocks {
		name, rest := block.Name, block.Instrs
		for i, from := slices.IndexFunc(rest, isSetjmp), 0; i >= 0; i, from = slices.IndexFunc(rest[1:], isSetjmp), 1 {
			next := fmt.Sprint("setjmp ", len(blocks))
			blocks = append(blocks, &ir.Block{Name: name, Instrs: append(slices.Clone(rest[:from+i]), &ir.Instr{Op: "br", Labels: []string{next}})})
			name, rest, found = next, rest[from+i:], true
		}
		blocks, lastPart[block.Name] = append(blocks, &ir.Block{Name: name, Instrs: rest}), name
	}
	for _, block := range blocks {
		for _, in := range block.Instrs {
			for i := 0; in.Op == "phi" && i < len(in.Labels); i++ {
				in.Labels[i] = lastPart[in.Labels[i]]
			}
		}
	}
	source.Blocks = blocks
	return found
}

// setjmpArguments adds the frame and the block, which the runtime keeps in the jmp_buf.
func (f *function) setjmpArguments(args []ir.Value) []ir.Value {
	const frame = " frame"
	f.locals[frame] = f.frameAddress
	return append(slices.Clip(args[:min(len(args), 1)]),
		ir.Value{Kind: ir.Local, Type: ir.I32, Name: frame}, ir.Value{Type: ir.I32, Bits: uint64(f.current)})
}

// followJump comes after a call.
func (f *function) followJump() {
	f.Int32(jumpAt).Access(wasm.Load32, 0)
	f.open(wasm.If)
	if f.tangled {
		f.Get(f.frameAddress).Index(wasm.Call, f.own("longjmp.block")).Index(wasm.LocalTee, f.next)
		f.Index(wasm.BrIf, f.depth-f.back[0])
	}
	f.leave()
	f.adaptResult("", f.source.Result)
	f.Op(wasm.Return)
	f.close()
}
