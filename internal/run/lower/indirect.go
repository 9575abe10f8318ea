package lower

import (
	"slices"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

func (f *function) callPointer(in *ir.Instr, target ir.Value, args []ir.Value) {
	fixed := args
	if in.Fixed >= 0 {
		fixed = args[:in.Fixed]
	}
	s := signature(fixed, in.Fixed >= 0, in.Type)
	f.markPlace(placeAt)
	f.markPlace(callAt)
	f.pushArguments(fixed, s.Params[:len(fixed)])
	if in.Fixed >= 0 {
		f.pushList(args[in.Fixed:])
	}
	f.pushAs(target, wasm.I32)
	if !slices.Contains(f.indirect, s) {
		f.indirect = append(f.indirect, s)
		f.add(dispatcher(s), &wasm.Function{Signature: wasm.Signature{Params: s.Params + types(wasm.I32), Results: s.Results}})
	}
	f.Index(wasm.Call, f.index[dispatcher(s)])
}

func dispatcher(s wasm.Signature) string {
	return " " + s.Params + " to " + s.Results
}

// addDispatchers writes a function for each type of call through a pointer, once the table is whole. On Linux such
// a call works though the function has another type, where WebAssembly's own would trap.
func (m *module) addDispatchers() {
	for _, s := range m.indirect {
		f, slot := m.newFunction(&ir.Function{}, m.out.Functions[m.index[dispatcher(s)]]), len(s.Params)
		for i, index := range m.out.Table {
			callee := m.out.Functions[index].Signature
			if callee == s {
				continue
			}
			f.Get(slot).Int32(int64(i+1)).Op(wasm.Eq, wasm.If, wasm.NoResult)
			for k, t := range []byte(callee.Params) {
				if k < slot {
					f.Get(k)
					f.convert(s.Params[k], t)
				} else {
					f.Const(t, 0)
				}
			}
			switch f.Index(wasm.Call, index); {
			case s.Results == "":
			case callee.Results == "":
				f.Const(s.Results[0], 0)
			default:
				f.convert(callee.Results[0], s.Results[0])
			}
			f.Op(wasm.Return, wasm.End)
		}
		for k := range slot + 1 {
			f.Get(k)
		}
		f.Index(wasm.CallIndirect, m.out.TypeIndex(s), 0)
	}
}
