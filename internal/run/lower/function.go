package lower

import (
	"strings"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// function is the state of one function's translation.
type function struct {
	*module
	*wasm.Code
	source *ir.Function
	out    *wasm.Function
	// locals hold the IR's values. Those that stay inside one block share locals with other blocks' values.
	locals    map[string]int
	shared    map[byte][]int
	sharedUse map[byte]int
	lasting   map[string]bool
	// variables are the scalars whose address is never taken. They live in locals.
	variables map[string]variable
	// known holds the pointers that are a constant distance into a variable.
	known map[string]known
	// indexed holds the results of getelementptr in this block.
	indexed map[string]indexing
	frame
	flow
	// place is the current instruction's, or the last that had one. counted is the line of the last counter.
	place   ir.Place
	counted int
}

func (m *module) newFunction(source *ir.Function, out *wasm.Function) *function {
	return &function{
		module: m, Code: &out.Code, source: source, out: out, locals: map[string]int{}, shared: map[byte][]int{},
		sharedUse: map[byte]int{}, lasting: map[string]bool{}, variables: map[string]variable{},
		known: map[string]known{}, indexed: map[string]indexing{}, place: source.Place,
	}
}

func (m *module) lowerFunction(source *ir.Function, out *wasm.Function) {
	f := m.newFunction(source, out)
	for i, param := range source.Params {
		f.locals[param.Name] = i
	}
	_, jumps := m.index[" longjmp"]
	jumps = jumps && splitAtSetjmp(source)
	f.enter(f.findUses())
	f.body(jumps)
	f.Op(wasm.Unreachable)
}

// findUses fills lasting, and returns the allocas that are used otherwise than by loading and storing their type.
func (f *function) findUses() (addressed map[string]bool) {
	addressed = map[string]bool{}
	home, allocas := map[string]*ir.Block{}, map[string]*ir.Type{}
	for _, block := range f.source.Blocks {
		for _, in := range block.Instrs {
			for i, arg := range in.Args {
				if arg.Kind != ir.Local {
					continue
				}
				if home[arg.Name] != block || in.Op == "phi" {
					f.lasting[arg.Name] = true
				}
				if t := allocas[arg.Name]; t != nil {
					plain := in.Op == "load" && same(in.Type, t) || in.Op == "store" && i == 1 && same(in.Args[0].Type, t)
					addressed[arg.Name] = addressed[arg.Name] || !plain
				}
			}
			switch home[in.Name] = block; in.Op {
			case "alloca":
				allocas[in.Name] = in.Of
			case "phi":
				f.lasting[in.Name] = true
			}
		}
	}
	return addressed
}

func same(a, b *ir.Type) bool {
	return a.Kind == b.Kind && a.Bits == b.Bits
}

func (f *function) newLocal(t byte) int {
	f.out.Locals = append(f.out.Locals, t)
	return len(f.out.Params) + len(f.out.Locals) - 1
}

// scratch returns a local that is free until the end of the block.
func (f *function) scratch(t byte) int {
	if f.sharedUse[t] == len(f.shared[t]) {
		f.shared[t] = append(f.shared[t], f.newLocal(t))
	}
	f.sharedUse[t]++
	return f.shared[t][f.sharedUse[t]-1]
}

func (f *function) local(name string, t byte) int {
	index, ok := f.locals[name]
	if !ok {
		if f.lasting[name] {
			index = f.newLocal(t)
		} else {
			index = f.scratch(t)
		}
		f.locals[name] = index
	}
	return index
}

// push puts a value on the stack.
func (f *function) push(v ir.Value) {
	t := valueType(v.Type)
	if v.Kind != ir.Local {
		bits := f.constant(v)
		if v.Type.Kind == ir.Int {
			bits &= mask(v.Type.Bits)
		}
		f.Const(t, bits)
		return
	}
	k, ok := f.known[v.Name]
	if !ok {
		f.Get(f.local(v.Name, t))
		return
	}
	f.Const(t, k.pointer()+uint64(k.offset))
	if k.inFrame {
		f.Get(f.framePointer).Op(wasm.Wide(wasm.Add, t))
	}
}

// block translates all of a block but its terminator, which it returns.
func (f *function) block(b *ir.Block) *ir.Instr {
	clear(f.sharedUse)
	clear(f.indexed)
	f.counted = 0
	f.orderArguments(b)
	for i, in := range b.Instrs {
		if in.Place != 0 {
			f.place = in.Place
			f.count(in)
		}
		if i < len(b.Instrs)-1 {
			f.orLack(func() { f.instruction(in) })
		}
	}
	return b.Instrs[len(b.Instrs)-1]
}

// orLack replaces code that cannot be translated with a stop, so that only a run that gets there fails.
func (f *function) orLack(translate func()) {
	start := len(*f.Code)
	defer func() {
		switch what := recover().(type) {
		case nil:
		case lack:
			*f.Code = (*f.Code)[:start]
			f.markPlace(placeAt)
			f.Int32(int64(len(f.Lacks))).Index(wasm.Call, f.own(".lack")).Op(wasm.Unreachable)
			f.Lacks = append(f.Lacks, string(what))
		default:
			panic(what)
		}
	}()
	translate()
}

// markPlace tells the runtime where the program is. Code in a header leaves its caller's place.
func (f *function) markPlace(at int64) {
	if f.place != 0 {
		f.Int32(at).Int32(int64(f.place)).Access(wasm.Store32, 0)
	}
}

// pushPlace pushes what markPlace would leave at placeAt.
func (f *function) pushPlace() {
	if f.place != 0 {
		f.Int32(int64(f.place))
	} else {
		f.Int32(placeAt).Access(wasm.Load32, 0)
	}
}

// addTo adds to the i32 at an address.
func (f *function) addTo(at, n int64) {
	f.Int32(at).Int32(at).Access(wasm.Load32, 0).Int32(n).Op(wasm.Add).Access(wasm.Store32, 0)
}

// count gives each stretch of a block on one line its own counter, so that a crash leaves the later lines uncounted.
func (f *function) count(in *ir.Instr) {
	isJump := in.Op == "br" && len(in.Args) == 0
	if f.Statement == nil || in.Place.Line() == f.counted || in.Op == "phi" || !f.Statement(in.Place, isJump) {
		return
	}
	f.addTo(f.countersAt+4*int64(len(f.Counters)), 1)
	f.counted = in.Place.Line()
	f.Counters = append(f.Counters, f.counted)
}

func (f *function) instruction(in *ir.Instr) {
	if in.Op == "store" {
		f.store(in.Args[0], in.Args[1])
		return
	}
	pushed := true
	switch {
	case in.Op == "phi": // set by the branches to its block
		return
	case in.Op == ir.Unknown:
		panic(lack("assembly, or an extension of C that the sandbox lacks"))
	case in.Op == "alloca":
		pushed = f.allocateOnStack(in)
	case in.Op == "getelementptr":
		pushed = f.elementPointer(in)
	case in.Op == "load":
		f.load(in.Type, in.Args[0])
	case in.Op == "call":
		f.call(in)
		pushed = in.Type.Kind != ir.Void
	case strings.HasSuffix(in.Op, "cmp"):
		f.compare(in)
	default:
		f.compute(in)
	}
	if pushed {
		f.Set(f.local(in.Name, valueType(in.Type)))
	}
	if in.Type.Bits == 128 && in.Type.Kind == ir.Float && f.LongDouble == 0 {
		f.LongDouble = f.place
	}
}
