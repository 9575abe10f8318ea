package sequence

import (
	"sync"

	"cmend/internal/device"
)

// Serve returns a Decoder for requests that come from many goroutines. The CPU gives each its own core, and
// another device takes them in batches. If that device fails and failed is not nil, failed is told why, once,
// and the CPU answers from then on, the requests that were under way included.
func (m *Model) Serve(d device.Device, failed func(error)) Decoder {
	runner := m.On(d)
	if device.IsCPU(d) {
		return runner
	}
	if failed == nil {
		return NewBatcher(runner)
	}
	return &fallback{device: d, first: NewBatcher(runner), second: sync.OnceValue(func() *Runner {
		failed(d.Err())
		return m.On(device.CPU{})
	})}
}

type fallback struct {
	device device.Device
	first  Decoder
	second func() *Runner
}

func (f *fallback) Decode(jobs []Job) ([]Result, error) {
	if f.device.Err() == nil {
		if results, err := f.first.Decode(jobs); err == nil || f.device.Err() == nil {
			return results, err
		}
	}
	return f.second().Decode(jobs)
}
