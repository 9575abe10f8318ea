package lower

import (
	"strings"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// frame is a function's part of the stack.
type frame struct {
	// frameAddress is a local that holds its address, and framePointer one that holds that in both halves.
	frameAddress, framePointer int
	frameSize                  int64
	objects                    []object
	// arguments is where a call's variable arguments go.
	arguments object
}

// variable is a scalar that lives in a local.
type variable struct {
	local int
	// isSet is a local that says whether it has a value, or 0 if nobody asks. id is an index into Objects.
	isSet, id int
}

// returned is clang's name for the variable that return sets.
const returned = "retval"

// argumentSize is the most that one variable argument takes.
const argumentSize = 32

// enter lays out the frame, and starts the function.
func (f *function) enter(addressed map[string]bool) {
	var end, scalars, mostArguments int64
	place := func(name string, t *ir.Type) object {
		f.objects = append(f.objects, f.allocate(&end, name, t, true))
		return f.objects[len(f.objects)-1]
	}
	for _, block := range f.source.Blocks {
		for _, in := range block.Instrs {
			switch {
			case in.Op == "call" && (in.Fixed >= 0 || f.isVariadic(in.Args[0].Name)):
				mostArguments = max(mostArguments, int64(len(in.Args)))
			case in.Op != "alloca" || len(in.Args) > 0:
			case in.Of.Scalar() && !addressed[in.Name]:
				f.declare(in)
				scalars += in.Of.Size
			default:
				f.known[in.Name] = known{object: place(in.Name, in.Of)}
			}
		}
	}
	for _, param := range f.source.Params {
		if param.ByValue != nil {
			f.known[param.Name] = known{object: place(param.Name, param.ByValue)}
		}
	}
	if mostArguments > 0 {
		f.arguments = place("...", &ir.Type{Kind: ir.Struct, Size: mostArguments * argumentSize})
	}
	// As on Linux, the scalars and the return address take room, so that recursion ends at much the same depth.
	f.frameSize = min(ir.RoundUp(max(end, scalars+16), 16), 1<<30)
	f.FrameSizes += f.frameSize
	f.frameAddress, f.framePointer = f.newLocal(wasm.I32), f.newLocal(wasm.I64)
	f.takeFrame()
	for i, param := range f.source.Params {
		if param.ByValue != nil {
			f.push(param)
			f.Get(i).Const(wasm.I64, uint64(param.ByValue.Size)).Index(wasm.Call, f.own("memmove")).Op(wasm.Drop)
		}
	}
}

func (f *function) takeFrame() {
	f.Int32(stackAt).Int32(stackAt).Access(wasm.Load32, 0).Int32(f.frameSize).Op(wasm.Sub)
	f.Index(wasm.LocalTee, f.frameAddress).Access(wasm.Store32, 0)
	f.Get(f.frameAddress).Int32(stackLimitAt).Access(wasm.Load32, 0).Op(wasm.LtS, wasm.If, wasm.NoResult)
	largest := object{id: -1}
	for _, o := range f.objects {
		if o.size > largest.size {
			largest = o
		}
	}
	f.Int32(int64(largest.id)).Int32(int64(f.place)).Index(wasm.Call, f.own(".overflow")).Op(wasm.End)
	f.Get(f.frameAddress).Op(wasm.ExtendU).Const(wasm.I64, bothHalves).Op(wasm.Wide(wasm.Mul, wasm.I64)).Set(f.framePointer)
	for _, o := range f.objects {
		f.Get(f.frameAddress).Const(wasm.I64, o.headerBits()).Access(wasm.Store64, o.header)
	}
	if f.cycles[f.source.Name] != 0 {
		f.addTo(depthAt, 1)
	}
	f.spend(0)
}

// leave gives the frame back. Without their headers, its objects are out of reach.
func (f *function) leave() {
	for _, o := range f.objects {
		f.Get(f.frameAddress).Const(wasm.I64, 0).Access(wasm.Store64, o.header)
	}
	if f.cycles[f.source.Name] != 0 {
		f.addTo(depthAt, -1)
	}
	f.Int32(stackAt).Get(f.frameAddress).Int32(f.frameSize).Op(wasm.Add).Access(wasm.Store32, 0)
}

// spend takes a step of fuel, for a turn of the loop at a place, or with 0 for a call.
func (f *function) spend(loop ir.Place) {
	left := f.scratch(wasm.I32)
	f.Int32(fuelAt).Int32(fuelAt).Access(wasm.Load32, 0).Int32(1).Op(wasm.Sub).Index(wasm.LocalTee, left).Access(wasm.Store32, 0)
	f.Get(left).Int32(0).Op(wasm.LtS, wasm.If, wasm.NoResult)
	f.Int32(int64(loop)).Get(f.frameAddress).Index(wasm.Call, f.own(".refuel")).Op(wasm.End)
}

// declare gives a variable its local, and the value that it has before it is set.
func (f *function) declare(in *ir.Instr) {
	t := valueType(in.Of)
	v := variable{local: f.newLocal(t)}
	isParameter, isExitCode := strings.HasSuffix(in.Name, ".addr"), in.Name == returned && f.source.Name == f.Main
	if !isParameter && !isExitCode {
		f.Int32(garbageAt).Access(loadOp(in.Of), 0).Set(v.local)
		if f.Statement != nil {
			v.isSet, v.id = f.newLocal(wasm.I32), len(f.Objects)
			f.Objects = append(f.Objects, Object{Name: in.Name})
		}
	}
	f.variables[in.Name] = v
}

// allocateOnStack pushes an array of variable length, and says whether the alloca is one.
func (f *function) allocateOnStack(in *ir.Instr) bool {
	if len(in.Args) == 0 {
		return false
	}
	f.markPlace(placeAt)
	f.pushAs(in.Args[0], wasm.I64)
	f.Const(wasm.I64, uint64(in.Of.Size)).Int32(int64(namedTag+len(f.Objects))).Index(wasm.Call, f.own(".alloca"))
	f.Objects = append(f.Objects, Object{ElemSize: in.Of.Size})
	return true
}

// findCycles numbers the functions that can call themselves, from 1. Those that call each other share a number.
// Any function that calls through a pointer counts as one.
func findCycles(functions []*ir.Function) map[string]int {
	callees := map[string][]string{}
	for _, f := range functions {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if in.Op == "call" && in.Args[0].Kind == ir.Address {
					callees[f.Name] = append(callees[f.Name], in.Args[0].Name)
				} else if in.Op == "call" {
					callees[f.Name] = append(callees[f.Name], f.Name)
				}
			}
		}
	}
	// Tarjan's strongly connected components.
	cycles, low, done := map[string]int{}, map[string]int{}, map[string]bool{}
	var path []string
	var visit func(name string)
	visit = func(name string) {
		number, start, recurs := len(low)+1, len(path), false
		low[name], path = number, append(path, name)
		for _, callee := range callees[name] {
			if low[callee] == 0 {
				visit(callee)
			}
			if !done[callee] {
				low[name], recurs = min(low[name], low[callee]), true
			}
		}
		if low[name] == number {
			for _, member := range path[start:] {
				if done[member] = true; recurs {
					cycles[member] = number
				}
			}
			path = path[:start]
		}
	}
	for _, f := range functions {
		if low[f.Name] == 0 {
			visit(f.Name)
		}
	}
	return cycles
}
