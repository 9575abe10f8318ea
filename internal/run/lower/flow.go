package lower

import (
	"cmp"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// flow nests a function's blocks, which stay in clang's order, in WebAssembly's blocks and loops.
type flow struct {
	number map[string]int
	// loopEnd holds, for a block that is branched back to, the number after the last block of its loop.
	loopEnd []int
	// firstSource holds the first block that branches forward to each block, or -1.
	firstSource []int
	// A tangled function jumps into a loop, or has a setjmp. It is one loop around a table of jumps, indexed by the local next.
	tangled bool
	next    int
	// current is the number of the block that is being translated.
	current int
	// depth counts what is open. ahead and back hold the depth inside what a branch to a block names.
	depth       int
	ahead, back []int
}

func (f *function) body(hasSetjmp bool) {
	n := len(f.source.Blocks)
	f.flow = flow{number: map[string]int{}, loopEnd: make([]int, n), firstSource: make([]int, n), ahead: make([]int, n), back: make([]int, n)}
	f.findLoops()
	if f.tangled = f.tangled || hasSetjmp; !f.tangled {
		f.sequence(0, n, false)
		return
	}
	f.next = f.newLocal(wasm.I32)
	f.open(wasm.Loop)
	table := []int{n - 1}
	for i := range n {
		f.ahead[n-1-i], f.back[i], table = f.open(wasm.Block), 1, append(table, i)
	}
	f.Get(f.next).Index(wasm.BrTable, table...)
	for i := range n {
		f.close()
		f.terminate(i)
	}
	f.close()
}

func (f *function) findLoops() {
	blocks := f.source.Blocks
	for i, block := range blocks {
		f.number[block.Name], f.firstSource[i] = i, -1
	}
	for i, block := range blocks {
		for _, label := range block.Instrs[len(block.Instrs)-1].Labels {
			if target := f.number[label]; target <= i {
				f.loopEnd[target] = i + 1
			} else if f.firstSource[target] < 0 {
				f.firstSource[target] = i
			}
		}
	}
	for head := len(blocks) - 1; head >= 0; head-- {
		for inner := head + 1; inner < f.loopEnd[head]; inner++ {
			f.loopEnd[head] = max(f.loopEnd[head], f.loopEnd[inner])
			f.tangled = f.tangled || 0 <= f.firstSource[inner] && f.firstSource[inner] < head
		}
	}
}

func (f *function) open(op byte) int {
	f.Op(op, wasm.NoResult)
	f.depth++
	return f.depth
}

func (f *function) close() {
	f.Op(wasm.End)
	f.depth--
}

// sequence translates the blocks from start up to end. inLoop says that the loop of the first is open already.
func (f *function) sequence(start, end int, inLoop bool) {
	isLoop := func(i int) bool { return f.loopEnd[i] > 0 && (i != start || !inLoop) }
	var items []int // blocks, and the heads of inner loops
	for i := start; i < end; i++ {
		if items = append(items, i); isLoop(i) {
			i = f.loopEnd[i] - 1
		}
	}
	for k := len(items) - 1; k > 0; k-- {
		f.ahead[items[k]] = f.open(wasm.Block)
	}
	for k, i := range items {
		if k > 0 {
			f.close()
		}
		if !isLoop(i) {
			f.terminate(i)
			continue
		}
		f.back[i] = f.open(wasm.Loop)
		f.sequence(i, f.loopEnd[i], true)
		f.close()
	}
}

// terminate translates a block with its terminator.
func (f *function) terminate(from int) {
	f.current = from
	in := f.block(f.source.Blocks[from])
	depth := f.depth
	f.orLack(func() {
		f.setPhis(f.source.Blocks[from].Name, in.Labels)
		switch in.Op {
		case "ret":
			f.leave()
			for _, result := range in.Args {
				f.push(result)
			}
			f.Op(wasm.Return)
		case "br":
			for _, condition := range in.Args {
				f.push(condition)
				f.jumpIf(from, in, in.Labels[0])
			}
			f.jump(from, in, in.Labels[len(in.Args)])
		case "switch":
			for i := 1; i < len(in.Args); i++ {
				f.compare(&ir.Instr{Op: "icmp", Predicate: "eq", Args: []ir.Value{in.Args[0], in.Args[i]}})
				f.jumpIf(from, in, in.Labels[i])
			}
			f.jump(from, in, in.Labels[0])
		case "unreachable":
			f.markPlace(placeAt)
			f.Op(wasm.Unreachable)
		default:
			f.instruction(in)
		}
	})
	f.depth = depth
}

// setPhis sets the phis of all targets before it is known which is taken. At -O0 no phi is in a loop, so that
// overwrites nothing of use.
func (f *function) setPhis(from string, targets []string) {
	for _, target := range targets {
		for _, phi := range f.source.Blocks[f.number[target]].Instrs {
			if phi.Op != "phi" {
				break
			}
			for i, label := range phi.Labels {
				if label == from {
					f.push(phi.Args[i])
					f.Set(f.local(phi.Name, valueType(phi.Type)))
				}
			}
		}
	}
}

func (f *function) jumpIf(from int, in *ir.Instr, label string) {
	if target := f.number[label]; target > from {
		f.Index(wasm.BrIf, f.depth-f.ahead[target])
		return
	}
	f.open(wasm.If)
	f.jump(from, in, label)
	f.close()
}

func (f *function) jump(from int, in *ir.Instr, label string) {
	target := f.number[label]
	if target > from {
		f.Index(wasm.Br, f.depth-f.ahead[target])
		return
	}
	f.spend(cmp.Or(in.Loop, f.loopOf(target), f.place))
	if f.tangled {
		f.Int32(int64(target)).Set(f.next)
	}
	f.Index(wasm.Br, f.depth-f.back[target])
}

// loopOf returns the start of the loop with this head, if clang marks one.
func (f *function) loopOf(head int) ir.Place {
	last := f.source.Blocks[f.loopEnd[head]-1].Instrs
	return last[len(last)-1].Loop
}
