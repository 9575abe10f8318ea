package lower

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// renamed holds the intrinsics whose function in the runtime has another name.
var renamed = map[string]string{
	"memcpy": "memmove", "abs": "llabs", "minnum": "fmin", "maxnum": "fmax", "trap": "abort", "is": "__fpclass",
	"ctpop": "__ctpop", "ctlz": "__ctlz", "cttz": "__cttz",
}

// mathSteps is what a function of math.h costs.
const mathSteps = 8

// intrinsic returns NAME of llvm.NAME.TYPES, or "".
func intrinsic(name string) string {
	if rest, ok := strings.CutPrefix(name, "llvm."); ok {
		name, _, _ = strings.Cut(rest, ".")
		return name
	}
	return ""
}

// libraryName finds a declared function in the runtime. sqrtf and sqrtl are sqrt.
func (m *module) libraryName(f *ir.Function) (string, bool) {
	name := cmp.Or(renamed[intrinsic(f.Name)], intrinsic(f.Name), f.Name)
	candidates := []string{name, name + "..."}
	if len(f.Params) > 0 && f.Params[0].Type.Kind == ir.Float && (strings.HasSuffix(name, "f") || strings.HasSuffix(name, "l")) {
		candidates = append(candidates, name[:len(name)-1])
	}
	for _, candidate := range candidates {
		if _, ok := m.Runtime[candidate]; ok {
			return candidate, true
		}
	}
	return "", false
}

// isVariadic does not rely on the call, which may have seen no prototype.
func (m *module) isVariadic(name string) bool {
	_, ok := m.Runtime[name+"..."]
	return ok || m.functions[name] != nil && m.functions[name].Variadic && m.functions[name].Blocks != nil
}

// call pushes the result of a call, if its type has one.
func (f *function) call(in *ir.Instr) {
	target, args := in.Args[0], in.Args[1:]
	callee := f.functions[target.Name]
	switch {
	case target.Kind != ir.Address:
		f.callPointer(in, target, args)
	case callee == nil:
		panic(lack("a call that the sandbox cannot make"))
	case callee.Blocks != nil:
		if cycle := f.cycles[callee.Name]; cycle != 0 && cycle == f.cycles[f.source.Name] {
			f.markPlace(callAt)
		} else if callee.Place == 0 {
			f.markPlace(placeAt)
		}
		f.callDefined(in, callee, args)
	case !f.callIntrinsic(intrinsic(callee.Name), args):
		f.callLibrary(in, callee, args)
	}
	if _, jumps := f.index[" longjmp"]; jumps && intrinsic(target.Name) == "" {
		f.followJump()
	}
	// A function that ends without return gives what is in the register: with gcc, often its last call's result.
	if v, ok := f.variables[returned]; ok && f.source.Name != f.Main && same(in.Type, f.source.Result) && intrinsic(target.Name) == "" {
		f.Index(wasm.LocalTee, v.local)
	}
}

// pushArguments pushes one argument for each parameter, however many there are, and of whatever types.
func (f *function) pushArguments(args []ir.Value, params string) {
	for i, t := range []byte(params) {
		switch {
		case i >= len(args):
			f.Const(t, 0)
		case isNarrow(args[i].Type) && valueType(args[i].Type) == t:
			f.push(args[i])
		default:
			f.pushAs(args[i], t)
		}
	}
}

// adaptResult turns what a function left on the stack into what its caller expects.
func (f *function) adaptResult(results string, want *ir.Type) {
	switch {
	case want.Kind == ir.Void && results != "":
		f.Op(wasm.Drop)
	case want.Kind == ir.Void:
	case results == "":
		f.Const(valueType(want), 0)
	default:
		f.convert(results[0], valueType(want))
		f.trim(want)
	}
}

func (f *function) callDefined(in *ir.Instr, callee *ir.Function, args []ir.Value) {
	index := f.functionIndex(callee)
	s := f.module.out.Functions[index].Signature
	f.pushArguments(args, s.Params[:len(callee.Params)])
	if callee.Variadic {
		f.pushList(args[min(len(callee.Params), len(args)):])
	}
	f.Index(wasm.Call, index)
	f.adaptResult(s.Results, in.Type)
}

// pushList pushes a va_list, laid out as clang's va_arg reads it.
func (f *function) pushList(args []ir.Value) {
	var offset int64
	for _, arg := range args {
		offset = ir.RoundUp(offset, max(arg.Type.Align, 4))
		f.Get(f.frameAddress)
		f.push(arg)
		f.Access(storeOps[loadOp(arg.Type)], f.arguments.header+headerSize+offset)
		offset += arg.Type.Size
	}
	f.Get(f.framePointer).Const(wasm.I64, f.arguments.pointer()).Op(wasm.Wide(wasm.Add, wasm.I64))
}

func (f *function) callLibrary(in *ir.Instr, callee *ir.Function, args []ir.Value) {
	name, ok := f.libraryName(callee)
	if !ok {
		if _, seen := f.Missing[callee.Name]; !seen && intrinsic(callee.Name) == "" {
			f.Missing[callee.Name] = f.place
		}
		if intrinsic(callee.Name) != "" {
			panic(lack("a built-in function that the sandbox lacks"))
		}
		panic(lack("`" + callee.Name + "`, which the sandbox lacks"))
	}
	if slices.Contains([]string{"__ctpop", "__ctlz", "__cttz"}, name) {
		args = []ir.Value{args[0], {Type: ir.I32, Bits: uint64(in.Type.Bits)}}
	}
	if name == "setjmp" {
		args = f.setjmpArguments(args)
	}
	s := f.Runtime[name]
	if strings.Contains(s.Params, types(wasm.F64)) {
		f.addTo(fuelAt, -mathSteps) // these are musl's own, and do not count their work
	}
	f.markPlace(placeAt)
	if strings.HasSuffix(name, "...") {
		fixed := len(s.Params) - 2
		f.pushArguments(args, s.Params[:fixed])
		f.pushTypedList(args[min(fixed, len(args)):])
	} else {
		f.pushArguments(args, s.Params)
	}
	f.Index(wasm.Call, f.own(name))
	f.adaptResult(s.Results, in.Type)
}

// pushTypedList pushes the address and the number of variable arguments: 8 bytes for each, and then a letter
// for the kind of each. So printf can do what it does on Linux with an argument of the wrong type.
func (f *function) pushTypedList(args []ir.Value) {
	start := f.arguments.header + headerSize
	var kinds []byte
	for i, arg := range args {
		f.Get(f.frameAddress)
		kind := byte('i')
		if arg.Type.Kind == ir.Float {
			f.pushAs(arg, wasm.F64)
			f.Access(wasm.StoreF64, start+8*int64(i))
			kind = map[bool]byte{false: 'd', true: 'D'}[arg.Type.Bits > 64]
		} else {
			f.pushUnsigned(arg)
			f.Access(wasm.Store64, start+8*int64(i))
			if arg.Type.Bits == 64 {
				kind = 'l'
			}
		}
		kinds = append(kinds, kind)
	}
	for i := 0; i < len(kinds); i += 8 {
		var word [8]byte
		copy(word[:], kinds[i:])
		f.Get(f.frameAddress).Const(wasm.I64, binary.LittleEndian.Uint64(word[:])).Access(wasm.Store64, start+int64(8*len(args)+i))
	}
	f.Get(f.frameAddress).Int32(start).Op(wasm.Add).Int32(int64(len(args)))
}

// callIntrinsic translates the intrinsics that are no functions, and says whether this is one.
func (f *function) callIntrinsic(name string, args []ir.Value) bool {
	switch name {
	case "va_end", "lifetime", "assume", "prefetch":
	case "ubsantrap":
		f.markPlace(placeAt)
		f.Const(wasm.I64, 0).Const(wasm.I64, 0).Int32(0).Index(wasm.Call, f.own(".divide"))
	case "expect":
		f.push(args[0])
	case "ptrmask":
		f.push(args[0])
		f.push(args[1])
		f.Op(wasm.Wide(wasm.And, wasm.I64))
	case "va_start":
		offset := f.address(args[0], 8, ".write")
		f.Get(len(f.source.Params)).Access(wasm.Store64, offset)
	case "va_copy":
		offset := f.address(args[0], 8, ".write")
		f.load(ir.Ptr, args[1])
		f.Access(wasm.Store64, offset)
	case "stacksave":
		f.Int32(stackAt).Access(wasm.Load32As64, 0)
	case "stackrestore":
		f.Int32(stackAt)
		f.pushAs(args[0], wasm.I32)
		f.Access(wasm.Store32, 0)
	default:
		return false
	}
	return true
}
