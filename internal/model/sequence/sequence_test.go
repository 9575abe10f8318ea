package sequence

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cmend/internal/device"
	"cmend/internal/model"
)

func randomModel(t testing.TB, places int) *Model {
	t.Helper()
	m, err := New(Config{
		Inputs: []model.Feature{{Name: "symbol", Values: 4}}, Outputs: []string{"END", "a", "b"}, Longest: 8,
		Size: Size{Layers: 2, Width: 8, Embedding: 4, Attention: 4}, Bidirectional: places > 0, Places: places,
	})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range m.Parameters {
		for i := range p.Data {
			p.Data[i] = float32(random.NormFloat64() / 2)
		}
	}
	return m
}

var threeTokens = Input{Tokens: model.Rows{Width: 1, Values: []uint8{1, 3, 1}}, Twins: []int32{0, 1, 0}}

func TestAWideBeamFindsTheLikeliestOutputs(t *testing.T) {
	for places, alphabets := range [][2][]int32{{{1, 2}, {1, 2}}, {{1, 2, 3, 4, 5}, {1, 2, 3, 4}}} { // after its places, 5 is 3's twin
		job := Job{Input: threeTokens, Beam: 64, Longest: 2, Given: [][]int32{nil}}
		for _, first := range alphabets[0] {
			job.Given = append(job.Given, []int32{first})
			for _, second := range alphabets[1] {
				job.Given = append(job.Given, []int32{first, second})
			}
		}
		results, err := randomModel(t, places).On(device.CPU{}).Decode([]Job{job})
		if err != nil {
			t.Fatal(err)
		}
		want := slices.SortedFunc(slices.Values(results[0].Given), func(a, b Output) int { return cmp.Compare(a.Cost, b.Cost) })
		if !slices.EqualFunc(results[0].Found, want, func(a, b Output) bool {
			return slices.Equal(a.Symbols, b.Symbols) && math.Abs(float64(a.Cost-b.Cost)) < 1e-4
		}) {
			t.Errorf("with %d places it found\n%v\nand all outputs are\n%v", places, results[0].Found, want)
		}
	}
}

func TestBadWeightsAreRefusedWithTheirCause(t *testing.T) {
	m := randomModel(t, 0)
	file, err := m.Save()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(file, m.Config); err != nil {
		t.Fatal(err)
	}
	pointing, _ := randomModel(t, 1).Save()
	changed := func(old, written string) []byte { return bytes.Replace(file, []byte(old), []byte(written), 1) }
	for want, data := range map[string][]byte{
		"truncated":   file[:len(file)-1],
		"version 7":   changed(`"version":"1"`, `"version":"7"`),
		"another job": pointing,
		"forward.0":   changed(`\"width\":8`, `\"width\":9`),
		"layers is 0": changed(`\"layers\":2`, `\"layers\":0`),
	} {
		if _, err := Load(data, m.Config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	m := randomModel(f, 1)
	file, _ := m.Save()
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		damaged := slices.Clone(file)
		damaged[random.IntN(len(file))] = byte('0' + random.IntN(10))
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if loaded, err := Load(data, m.Config); err == nil {
			if _, err := loaded.On(device.CPU{}).Decode([]Job{{Input: threeTokens, Beam: 2, Longest: 3}}); err != nil {
				t.Error(err)
			}
		}
	})
}
