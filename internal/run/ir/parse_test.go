package ir

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
)

// sample is what clang prints for testdata/sample.c.
func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/sample.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const samplePath = "/course/a/b/work/program.c"

func TestSample(t *testing.T) {
	m, err := Parse(sample(t), samplePath)
	if err != nil {
		t.Fatal(err)
	}
	lines := map[string]int{}
	for _, f := range m.Functions {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if lines[in.Op] = in.Place.Line(); in.Loop != 0 {
					lines["loop"] = in.Loop.Line()
				}
				if in.Op == "switch" && (len(in.Args) != 3 || len(in.Labels) != 3 || int64(in.Args[2].Bits) != -2) {
					t.Errorf("the switch is %+v", in)
				}
			}
		}
	}
	for op, want := range map[string]int{"loop": 8, "switch": 9, "sdiv": 10, "fmul": 11, Unknown: 13} {
		if lines[op] != want {
			t.Errorf("%s is on line %d, want %d", op, lines[op], want)
		}
	}
}

func global(t *testing.T, definition string) *Global {
	t.Helper()
	m, err := Parse("@g = internal global "+definition+", align 8\n", samplePath)
	if err != nil {
		t.Fatalf("%s: %v", definition, err)
	}
	return m.Globals[0]
}

// randomType returns a type as LLVM writes it, and as Go's, which a 64-bit machine lays out as C does.
func randomType(r *rand.Rand, depth int) (string, reflect.Type) {
	scalars := []any{int8(0), int16(0), int32(0), int64(0), float32(0), 0.0, uint64(0)}
	switch kind := r.IntN(len(scalars) + 3*depth); {
	case kind < len(scalars):
		return strings.Fields("i8 i16 i32 i64 float double ptr")[kind], reflect.TypeOf(scalars[kind])
	case kind%2 == 0:
		text, elem := randomType(r, depth-1)
		n := 1 + r.IntN(9)
		return fmt.Sprintf("[%d x %s]", n, text), reflect.ArrayOf(n, elem)
	}
	var texts []string
	var fields []reflect.StructField
	for i := range 1 + r.IntN(4) {
		text, field := randomType(r, depth-1)
		texts, fields = append(texts, text), append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: field})
	}
	return "{ " + strings.Join(texts, ", ") + " }", reflect.StructOf(fields)
}

func TestLayoutsAreCs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		text, want := randomType(r, 4)
		got := global(t, text+" zeroinitializer").Type
		if got.Size != int64(want.Size()) || got.Align != int64(want.Align()) {
			t.Fatalf("%s has size %d and alignment %d, want %d and %d", text, got.Size, got.Align, want.Size(), want.Align())
		}
		for i, offset := range got.Offsets {
			if offset != int64(want.Field(i).Offset) {
				t.Fatalf("%s has field %d at %d, want %d", text, i, offset, want.Field(i).Offset)
			}
		}
	}
}

func TestConstantsSurvive(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		var bytes, escaped strings.Builder
		for range r.IntN(12) {
			c := []byte{byte(r.IntN(256)), `"\ ,!%@c]`[r.IntN(9)]}[r.IntN(2)]
			switch bytes.WriteByte(c); {
			case c == '\\':
				escaped.WriteString(`\\`)
			case c < ' ' || c > '~' || c == '"':
				fmt.Fprintf(&escaped, `\%02X`, c)
			default:
				escaped.WriteByte(c)
			}
		}
		n, x := r.Uint64(), r.NormFloat64()
		text := fmt.Sprintf(`{ [%d x i8], i64, double, double } { [%[1]d x i8] c"%s", i64 %d, double 0x%016X, double %.17e }`,
			bytes.Len(), &escaped, int64(n), math.Float64bits(x), x)
		got := global(t, text).Init.Parts
		if got[0].Name != bytes.String() || got[1].Bits != n || got[2].Bits != math.Float64bits(x) || got[3].Bits != got[2].Bits {
			t.Fatalf("%s gave %+v", text, got)
		}
	}
}

// expectWhole checks that any text gives an error, or a module in which every part has its type.
func expectWhole(t *testing.T, text string) {
	m, err := Parse(text, samplePath)
	if err != nil {
		return
	}
	for _, g := range m.Globals {
		if g.Type.Size < 0 || g.Type.Size > MaxSize || g.Type.Align < 1 {
			t.Fatalf("%s has the type %+v", g.Name, g.Type)
		}
	}
	for _, f := range m.Functions {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				for _, arg := range in.Args {
					if arg.Type == nil {
						t.Fatalf("%+v has an operand without a type", in)
					}
				}
			}
		}
	}
}

func TestDamagedText(t *testing.T) {
	r, whole := rand.New(rand.NewPCG(3, 3)), sample(t)
	for range 1000 {
		text := whole
		for range 1 + r.IntN(8) {
			at, from := r.IntN(len(text)), r.IntN(len(whole))
			text = text[:at] + whole[from:min(from+r.IntN(9), len(whole))] + text[min(at+r.IntN(9), len(text)):]
		}
		expectWhole(t, text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add("%s = type { [99999999999999 x %s] }\n@g = global %s zeroinitializer\n")
	f.Fuzz(expectWhole)
}
