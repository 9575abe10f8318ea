package model

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

func testSchema(features, edits int) Schema {
	s := Schema{Name: []Feature{{"near", 4}, {"type", 7}}}
	for i := range features {
		s.Token = append(s.Token, Feature{fmt.Sprint("feature ", i), 16})
	}
	for i := range edits {
		s.Edits = append(s.Edits, Edit{fmt.Sprint("edit ", i), 1 / float32(edits)})
	}
	return s
}

func randomModel(tb testing.TB, config Config, schema Schema) *Model {
	tb.Helper()
	m, err := New(config, schema)
	if err != nil {
		tb.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, p := range m.Parameters() {
		for i := range p.Data {
			p.Data[i] = float32(rng.NormFloat64() / math.Sqrt(float64(p.Rows+8)))
		}
	}
	return m
}

func tinyModel(tb testing.TB) *Model {
	return randomModel(tb, Config{Width: 6, Layers: 1, Heads: 2, FeedForward: 5}, testSchema(3, 7))
}

func randomRows(n, width int) Rows {
	rng, rows := rand.New(rand.NewPCG(uint64(n), 3)), Rows{Width: width}
	for range n * width {
		rows.Values = append(rows.Values, uint8(rng.IntN(16)))
	}
	return rows
}

// outputs returns what both heads say.
func outputs(m *Model, tokens Rows) []float32 {
	r := m.Read(tokens)
	return slices.Concat(r.Edits(), r.Names(0, randomRows(9, 2)))
}

func saved(tb testing.TB, save func() ([]byte, error)) []byte {
	tb.Helper()
	data, err := save()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestOutputsAreDistributions(t *testing.T) {
	m := tinyModel(t)
	for _, n := range []int{1, 8, 45, 300} {
		r := m.Read(randomRows(n, 3))
		for size, logs := range map[int][]float32{7 * n: r.Edits(), n: r.Names(n-1, randomRows(n, 2))} {
			total := 0.0
			for _, v := range logs {
				total += math.Exp(float64(v))
			}
			if len(logs) != size || !(math.Abs(total-1) < 1e-4) {
				t.Errorf("%d probabilities sum to %g, want %d that sum to 1", len(logs), total, size)
			}
		}
	}
	if len(m.Read(Rows{}).Edits())+len(m.Read(randomRows(1, 3)).Names(0, Rows{})) != 0 {
		t.Error("no tokens or no names must give no probabilities")
	}
}

func TestAnOldModelIgnoresNewFeaturesAndValues(t *testing.T) {
	m := tinyModel(t)
	want := outputs(m, Rows{3, []uint8{1, 2, 3, 4, 5, 6}})
	if !slices.Equal(outputs(m, Rows{4, []uint8{1, 2, 3, 9, 4, 5, 6, 9}}), want) {
		t.Error("a further column changes the output")
	}
	unknown := outputs(m, Rows{3, []uint8{1, 16, 3, 4, 5, 255}})
	if slices.Equal(unknown, want) {
		t.Error("the features do not change the output")
	}
	clear(m.weights.Tokens.Row(16 + 2))
	clear(m.weights.Tokens.Row(32 + 6))
	if !slices.Equal(outputs(m, Rows{3, []uint8{1, 2, 3, 4, 5, 6}}), unknown) {
		t.Error("an unknown value must count as an embedding of zeros")
	}
}

func TestReadConcurrently(t *testing.T) {
	m := tinyModel(t)
	var readers sync.WaitGroup
	for n := 10; n < 50; n += 10 {
		want := outputs(m, randomRows(n, 3))
		readers.Go(func() {
			for range 50 {
				if !slices.Equal(outputs(m, randomRows(n, 3)), want) {
					t.Errorf("a window of %d tokens was read differently", n)
					return
				}
			}
		})
	}
	readers.Wait()
}

func TestSaveAndLoad(t *testing.T) {
	m, tokens := randomModel(t, DefaultConfig(), testSchema(35, 200)), randomRows(48, 35)
	clear(m.weights.Tokens.Row(0)) // has no scale
	full, small, want := saved(t, m.Save), saved(t, m.SaveInt8), outputs(m, tokens)
	if len(small) > len(full)/3 {
		t.Errorf("int8 takes %d bytes, and float32 %d", len(small), len(full))
	}
	for tolerance, data := range map[float64][]byte{0: full, 0.1: small} {
		loaded, err := Load(data)
		if err != nil {
			t.Fatal(err)
		}
		if loaded.Config() != m.Config() || !reflect.DeepEqual(loaded.Schema(), m.Schema()) {
			t.Error("the config or the schema changed")
		}
		for i, got := range outputs(loaded, tokens) {
			if !(math.Abs(float64(got-want[i])) <= tolerance) {
				t.Fatalf("output %d is %g, want %g within %g", i, got, want[i], tolerance)
			}
		}
	}
}

func TestLoadRefusesBadFiles(t *testing.T) {
	m := tinyModel(t)
	good := saved(t, m.Save)
	replace := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	for want, data := range map[string][]byte{
		"header too small":             nil,
		"not in safetensors format":    []byte("int main(void) { return 0; }"),
		"truncated":                    good[:len(good)-1],
		`format is "cmend-else-model"`: replace("edit-model", "else-model"),
		"version 2, newer":             replace(`"version":"1"`, `"version":"2"`),
		"version 0, older":             replace(`"version":"1"`, `"version":"0"`),
		"schema is missing":            replace(`"schema"`, `"scheme"`),
		"number of heads is 0":         replace(`heads\":2`, `heads\":0`),
		`"tokens" has the shape`:       replace(`width\":6`, `width\":8`),
		`"layers.1.qkv.weight" is mis`: replace(`layers\":1`, `layers\":2`),
		"is I32, not F32":              replace(`"F32"`, `"I32"`),
		"not a finite number":          binary.LittleEndian.AppendUint32(slices.Clone(good[:len(good)-4]), 0x7FC00000),
	} {
		if _, err := Load(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	m.weights.Taps.Data[0] = float32(math.Inf(1))
	if _, err := m.Save(); err == nil {
		t.Error("an infinite weight was saved")
	}
}

func FuzzLoad(f *testing.F) {
	m := tinyModel(f)
	f.Add(saved(f, m.Save))
	f.Add(saved(f, m.SaveInt8))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Load(data); err == nil && len(m.Read(randomRows(3, 3)).Edits()) != 3*len(m.Schema().Edits) {
			t.Error("a model that loads gives an output of the wrong size")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	m, tokens := randomModel(b, DefaultConfig(), testSchema(35, 200)), randomRows(48, 35)
	b.ReportAllocs()
	for b.Loop() {
		m.Read(tokens)
	}
}

func BenchmarkLoad(b *testing.B) {
	data := saved(b, randomModel(b, DefaultConfig(), testSchema(35, 200)).Save)
	for b.Loop() {
		if _, err := Load(data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAttentionIsADistributionForEachToken(t *testing.T) {
	m := tinyModel(t)
	tokens := randomRows(19, len(m.Schema().Token))
	first, last := m.Attention(tokens, 0), m.Attention(tokens, 18)
	for _, weights := range [][]float32{first, last} {
		var sum float32
		for _, weight := range weights {
			sum += weight
		}
		if len(weights) != 19 || sum < 0.999 || sum > 1.001 || slices.Min(weights) < 0 {
			t.Errorf("got %v", weights)
		}
	}
	if slices.Equal(first, last) {
		t.Error("two tokens attend alike")
	}
}
