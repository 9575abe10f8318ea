package lower

import (
	"slices"

	"cmend/internal/run/ir"
	"cmend/internal/run/wasm"
)

// known is a pointer at a constant distance from the start of a variable.
type known struct {
	object
	offset int64
}

// step is an index that a pointer is moved by.
type step struct {
	index  ir.Value
	stride int64
	// length is that of the array that is indexed, or 0 for a plain pointer.
	length int64
}

// indexing is how a pointer came about.
type indexing struct {
	Site
	// bounded are the steps that an access must check, since they could go wrong inside the variable.
	bounded []step
}

// steps splits a getelementptr into its constant offset, and its indexes.
func steps(in *ir.Instr) (offset int64, all []step) {
	t := &ir.Type{Kind: ir.Array, Elem: in.Of}
	for _, index := range in.Args[1:] {
		if t.Kind == ir.Struct {
			offset, t = offset+t.Offsets[index.Bits], t.Fields[index.Bits]
			continue
		}
		if index.Kind == ir.Number {
			offset += int64(index.Bits) * t.Elem.Size
		}
		all, t = append(all, step{index, t.Elem.Size, t.Len}), t.Elem
	}
	return offset, all
}

func (f *function) resolve(v ir.Value) (k known, ok bool) {
	switch {
	case v.Kind == ir.Local:
		k, ok = f.known[v.Name]
	case v.Kind == ir.Address:
		k.object, ok = f.globals[v.Name]
	case v.Kind == ir.Expression && v.Expr.Op == "getelementptr":
		offset, _ := steps(v.Expr)
		k, ok = f.resolve(v.Expr.Args[0])
		k.offset += offset
	}
	return k, ok
}

// elementPointer pushes the result of a getelementptr, unless it is known. It says whether it did.
func (f *function) elementPointer(in *ir.Instr) bool {
	offset, all := steps(in)
	base, isKnown := f.resolve(in.Args[0])
	var how indexing
	if in.Args[0].Kind == ir.Local {
		how = f.indexed[in.Args[0].Name]
	}
	if isKnown {
		how.Name = f.Objects[base.id].Name
	}
	for _, s := range all {
		isZero := s.index.Kind == ir.Number && s.index.Bits == 0
		isInside := s.index.Kind == ir.Number && s.index.Bits < uint64(s.length)
		isWhole := isKnown && base.size == s.length*s.stride
		if s.length == 0 && !isZero {
			how.bounded = nil // &a[n] - 1 is fine
		} else if s.length > 1 && !isInside && !isWhole { // a struct may end in an array of 0 or 1 that goes on
			how.bounded = append(slices.Clip(how.bounded), s)
		}
		if how.Stride == 0 && !isZero {
			how.Stride = s.stride
		}
	}
	f.indexed[in.Name] = how

	all = slices.DeleteFunc(all, func(s step) bool { return s.index.Kind == ir.Number })
	if isKnown && len(all) == 0 {
		f.known[in.Name] = known{base.object, base.offset + offset}
		return false
	}
	add := wasm.Wide(wasm.Add, wasm.I64)
	f.push(in.Args[0])
	for _, s := range all {
		f.pushAs(s.index, wasm.I64)
		f.Const(wasm.I64, uint64(s.stride)).Op(wasm.Wide(wasm.Mul, wasm.I64), add)
	}
	if offset != 0 {
		f.Const(wasm.I64, uint64(offset)).Op(add)
	}
	return true
}

// address pushes the address of size bytes at a pointer, checked, less the offset that it returns.
func (f *function) address(pointer ir.Value, size int64, check string) int64 {
	var how indexing
	if pointer.Kind == ir.Local {
		how = f.indexed[pointer.Name]
	}
	k, isKnown := f.resolve(pointer)
	isConstant := !k.inFrame && dataStart <= k.header && k.header < f.readOnlyEnd
	if isKnown && len(how.bounded) == 0 && k.offset >= 0 && k.offset+size <= k.size && (check == ".read" || !isConstant) {
		if k.inFrame {
			f.Get(f.frameAddress)
		} else {
			f.Int32(0)
		}
		return k.header + headerSize + k.offset
	}
	if other, seen := f.Sites[f.place]; seen && other != how.Site { // a macro puts all at one place
		how.Site = Site{}
	}
	f.Sites[f.place] = how.Site
	for _, s := range how.bounded {
		f.pushAs(s.index, wasm.I64)
		f.Const(wasm.I64, uint64(s.length))
		f.pushPlace()
		f.Index(wasm.Call, f.own(".index"))
	}
	f.push(pointer)
	f.Int32(size)
	f.pushPlace()
	f.Index(wasm.Call, f.own(check))
	return 0
}

// width is the bytes that a scalar is loaded and stored as.
func width(t *ir.Type) int64 {
	return int64(min(t.Bits+7, 64) / 8)
}

// loadOp loads a scalar, or for a packed bit-field of 3, 5, 6 or 7 bytes, a little more.
func loadOp(t *ir.Type) byte {
	switch {
	case t.Kind == ir.Float && t.Bits == 32:
		return wasm.LoadF32
	case t.Kind == ir.Float:
		return wasm.LoadF64
	case t.Bits <= 8:
		return wasm.Load8
	case t.Bits <= 16:
		return wasm.Load16
	case t.Bits <= 32:
		return wasm.Load32
	}
	return wasm.Load64
}

var storeOps = map[byte]byte{
	wasm.LoadF32: wasm.StoreF32, wasm.LoadF64: wasm.StoreF64, wasm.Load8: wasm.Store8, wasm.Load16: wasm.Store16,
	wasm.Load32: wasm.Store32, wasm.Load64: wasm.Store64,
}

func (f *function) variableAt(pointer ir.Value) (variable, bool) {
	v, ok := f.variables[pointer.Name]
	return v, ok && pointer.Kind == ir.Local
}

func (f *function) load(t *ir.Type, pointer ir.Value) {
	v, ok := f.variableAt(pointer)
	if !ok {
		f.Access(loadOp(t), f.address(pointer, width(t), ".read"))
		if t.Bits != 8 && t.Bits != 16 {
			f.trim(t)
		}
		return
	}
	if v.isSet != 0 {
		f.Get(v.isSet).Op(wasm.Eqz, wasm.If, wasm.NoResult)
		f.Int32(int64(v.id)).Int32(int64(f.place)).Index(wasm.Call, f.own(".unset")).Op(wasm.End)
	}
	f.Get(v.local)
}

func (f *function) store(value, pointer ir.Value) {
	if v, ok := f.variableAt(pointer); ok {
		f.push(value)
		if f.Set(v.local); v.isSet != 0 {
			f.Int32(1).Set(v.isSet)
		}
		return
	}
	size := width(value.Type)
	offset := f.address(pointer, size, ".write")
	if size&(size-1) == 0 {
		f.push(value)
		f.Access(storeOps[loadOp(value.Type)], offset)
		return
	}
	address := f.scratch(wasm.I32)
	f.Set(address)
	for i := range size {
		f.Get(address)
		f.pushAs(value, wasm.I64)
		f.Const(wasm.I64, uint64(8*i)).Op(wasm.Wide(wasm.ShrU, wasm.I64), wasm.Wrap).Access(wasm.Store8, offset+i)
	}
}
