package selfcheck

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cmend/internal/device"
)

func TestEveryOperatorIsTried(t *testing.T) {
	tried := []string{"Name", "Err", "Share", "Download", "Free"} // in every trial
	for _, op := range operators {
		tried = append(tried, op.name)
	}
	for method := range reflect.TypeFor[device.Device]().Methods() {
		if !slices.Contains(tried, method.Name) {
			t.Errorf("operators lacks %s", method.Name)
		}
	}
}

// faulty spoils what Clip returns.
type faulty struct {
	device.CPU
	spoil func(values []float32)
}

func (f faulty) Clip(m matrix, limit float32) {
	f.CPU.Clip(m, limit)
	f.spoil(m.Data)
}

func TestFaultsAreFound(t *testing.T) {
	if err := Quick(faulty{spoil: func([]float32) {}}); err != nil {
		t.Error(err)
	}
	for name, spoil := range map[string]func([]float32){
		"one wrong value": func(v []float32) { v[9] += 0.01 },
		"NaN":             func(v []float32) { v[9] = float32(math.NaN()) },
		"an overrun":      func(v []float32) { v[:len(v)+1][len(v)] = 0 },
	} {
		if err := Quick(faulty{spoil: spoil}); err == nil || !strings.Contains(err.Error(), "its Clip differs") {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
}
