package lower

import (
	"encoding/binary"
	"math"
	"slices"

	"cmend/internal/run/ir"
)

// object is where a variable lies.
type object struct {
	// header is an address, or an offset in the frame. It is 8 past a multiple of 16.
	header, size int64
	inFrame      bool
	// id is an index into Objects.
	id int
}

// bothHalves, times an address, has that address in both halves.
const bothHalves = 1<<32 + 1

// pointer is a pointer to the object, less that to its frame.
func (o object) pointer() uint64 {
	return uint64(o.header*bothHalves + headerSize)
}

func (o object) headerBits() uint64 {
	return uint64(namedTag+o.id)<<32 | uint64(min(o.size, math.MaxInt32))
}

// allocate places an object at the end of an area.
func (m *module) allocate(end *int64, name string, t *ir.Type, inFrame bool) object {
	o := object{ir.RoundUp(*end+headerSize, 16) - headerSize, t.Size, inFrame, len(m.Objects)}
	*end = o.header + headerSize + o.size
	m.Objects = append(m.Objects, Object{Name: name, Size: t.Size, Global: !inFrame})
	if t.Kind == ir.Array {
		m.Objects[o.id].ElemSize = t.Elem.Size
	}
	return o
}

// streams are FILE pointers, in the order of the runtime's handles from 1.
var streams = []string{"stdin", "stdout", "stderr"}

// layOut places the constants, then the other globals, then the counters.
func (m *module) layOut(globals []*ir.Global) {
	end, order := int64(dataStart), []*ir.Global{}
	for _, constant := range []bool{true, false} {
		m.readOnlyEnd = end
		for _, g := range globals {
			if g.Constant == constant {
				m.globals[g.Name], order = m.allocate(&end, g.Name, g.Type, false), append(order, g)
			}
		}
	}
	m.DataSize, m.countersAt = end-dataStart, ir.RoundUp(end, 16)
	for _, g := range order {
		o := m.globals[g.Name]
		m.put(o.header, binary.LittleEndian.AppendUint64(nil, o.headerBits()))
		switch stream := slices.Index(streams, g.Name); {
		case g.Init != nil:
			m.initialize(o.header+headerSize, *g.Init)
		case stream >= 0:
			m.put(o.header+headerSize, []byte{byte(stream + 1)})
		case g.Name == m.Variant:
			m.globals[g.Name] = object{header: variantAt - headerSize, size: 4}
		default:
			m.Missing[g.Name] = 0
		}
	}
}

func (m *module) initialize(at int64, v ir.Value) {
	switch {
	case v.Kind == ir.Bytes && v.Name == m.Main+"\x00": // __func__
		m.put(at, []byte("main"))
	case v.Kind == ir.Bytes:
		m.put(at, []byte(v.Name))
	case v.Kind == ir.Aggregate:
		for i, part := range v.Parts {
			if v.Type.Kind == ir.Array {
				m.initialize(at+int64(i)*part.Type.Size, part)
			} else {
				m.initialize(at+v.Type.Offsets[i], part)
			}
		}
	default:
		bits := m.constant(v)
		if v.Type.Kind == ir.Float && v.Type.Bits == 32 {
			bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
		}
		if bits != 0 {
			m.put(at, binary.LittleEndian.AppendUint64(nil, bits)[:min(v.Type.Size, 8)])
		}
	}
}

// put adds bytes, after all those so far, to the memory that a run starts with. Long gaps take no room.
func (m *module) put(at int64, bytes []byte) {
	last := len(m.segmentsAt) - 1
	if last < 0 || at > m.segmentsAt[last]+int64(len(m.out.Data[last]))+256 {
		m.segmentsAt, m.out.Data, last = append(m.segmentsAt, at), append(m.out.Data, nil), last+1
	}
	gap := make([]byte, at-m.segmentsAt[last]-int64(len(m.out.Data[last])))
	m.out.Data[last] = append(append(m.out.Data[last], gap...), bytes...)
}

// constant returns the bits of a scalar constant.
func (m *module) constant(v ir.Value) uint64 {
	switch v.Kind {
	case ir.Number:
		return v.Bits
	case ir.Address:
		if o, ok := m.globals[v.Name]; ok {
			return o.pointer()
		}
		return m.tableSlot(m.functions[v.Name])
	case ir.Expression:
		first := m.constant(v.Expr.Args[0])
		switch v.Expr.Op {
		case "add":
			return first + m.constant(v.Expr.Args[1])
		case "sub":
			return first - m.constant(v.Expr.Args[1])
		case "getelementptr":
			offset, _ := steps(v.Expr)
			return first + uint64(offset)
		}
		return first
	}
	panic(lack("a type that the sandbox lacks"))
}

// tableSlot returns a pointer to a function. One of the library's gets a function that calls it.
func (m *module) tableSlot(f *ir.Function) uint64 {
	if f == nil {
		panic(lack("a type that the sandbox lacks"))
	}
	if f.Blocks == nil && m.isVariadic(f.Name) {
		panic(lack("a pointer to `" + f.Name + "`, which the sandbox lacks"))
	}
	if f.Blocks == nil {
		call := &ir.Instr{Op: "call", Name: "result", Type: f.Result, Fixed: -1}
		call.Args = append([]ir.Value{{Kind: ir.Address, Name: f.Name}}, f.Params...)
		ret := &ir.Instr{Op: "ret"}
		if f.Result.Kind != ir.Void {
			ret.Args = []ir.Value{{Kind: ir.Local, Name: call.Name, Type: f.Result}}
		}
		f = &ir.Function{Name: "&" + f.Name, Result: f.Result, Params: f.Params, Blocks: []*ir.Block{{Instrs: []*ir.Instr{call, ret}}}}
	}
	index := m.functionIndex(f)
	if !slices.Contains(m.out.Table, index) {
		if len(m.out.Table) == TableSize-1 {
			panic(lack("pointers to hundreds of functions"))
		}
		m.out.Table = append(m.out.Table, index)
	}
	return uint64(1 + slices.Index(m.out.Table, index))
}
