package lower

import (
	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

func types(t ...byte) string { return string(t) }

// addChecks adds the checks that accesses call. They are here and not in the runtime, where a call costs more.
func (m *module) addChecks() {
	const pointer, size, place, header = 0, 1, 2, 3
	for writes, name := range []string{" .read", " .write"} {
		// (pointer, size, place) -> address
		c := m.add(name, &wasm.Function{
			Signature: wasm.Signature{Params: types(wasm.I64, wasm.I32, wasm.I32), Results: types(wasm.I32)},
			Locals:    []byte{wasm.I32},
		})
		c.Int32(placeAt).Get(place).Access(wasm.Store32, 0)
		// An access takes a step, so that steps keep pace with time. The next turn or call looks at what is left.
		c.Int32(fuelAt).Int32(fuelAt).Access(wasm.Load32, 0).Int32(1).Op(wasm.Sub).Access(wasm.Store32, 0)
		c.Get(pointer).Const(wasm.I64, 32).Op(wasm.Wide(wasm.ShrU, wasm.I64), wasm.Wrap).Set(header)
		// A header past the stack's end may be past the memory's; that trap is reported as a bad pointer.
		c.Get(pointer).Op(wasm.Wrap).Get(header).Op(wasm.Sub).Int32(headerSize).Op(wasm.Sub, wasm.ExtendU)
		c.Get(size).Op(wasm.ExtendU, wasm.Wide(wasm.Add, wasm.I64))
		c.Get(header).Access(wasm.Load32As64, 0).Op(wasm.Wide(wasm.GtU, wasm.I64))
		if writes == 1 {
			c.Get(header).Int32(dataStart).Op(wasm.Sub).Int32(m.readOnlyEnd-dataStart).Op(wasm.LtU, wasm.Or)
		}
		c.Op(wasm.If, wasm.NoResult).Get(pointer).Get(size).Int32(int64(writes))
		c.Index(wasm.Call, m.own(".stray")).Op(wasm.Return, wasm.End).Get(pointer).Op(wasm.Wrap)
	}

	// (index, length, place)
	c := m.add(" .index", &wasm.Function{Signature: wasm.Signature{Params: types(wasm.I64, wasm.I64, wasm.I32)}})
	c.Get(0).Get(1).Op(wasm.Wide(wasm.GeU, wasm.I64), wasm.If, wasm.NoResult)
	c.Get(0).Get(1).Get(place).Index(wasm.Call, m.own(".bad_index")).Op(wasm.End)
}

// addStart adds start: exit(main(1, begin())), where begin returns argv.
func (m *module) addStart() {
	main, argv := m.functions[m.Main], ir.Value{Kind: ir.Local, Type: ir.Ptr, Name: "argv"}
	f := m.newFunction(&ir.Function{}, &wasm.Function{Name: "start"})
	m.add(" start", f.out)
	f.Index(wasm.Call, m.own(".begin")).Set(f.local(argv.Name, wasm.I64))
	f.callDefined(&ir.Instr{Type: ir.I32}, main, []ir.Value{{Type: ir.I32, Bits: 1}, argv, argv})
	f.Index(wasm.Call, m.own("exit"))
}

// addInputAndReport adds the other two functions that run.Module calls.
func (m *module) addInputAndReport() {
	oneToOne := wasm.Signature{Params: types(wasm.I32), Results: types(wasm.I32)}
	c := m.add(" input", &wasm.Function{Name: "input", Signature: oneToOne})
	c.Int32(m.readOnlyEnd).Int32(m.countersAt).Int32(int64(len(m.Counters))).Get(0).Index(wasm.Call, m.own(".prepare"))
	for i, at := range m.segmentsAt {
		c.Int32(at).Int32(0).Int32(int64(len(m.out.Data[i]))).Op(wasm.Extended).Index(wasm.MemoryInit, i, 0)
	}
	m.add(" report", &wasm.Function{Name: "report", Signature: oneToOne}).Get(0).Index(wasm.Call, m.own(".report"))
}
