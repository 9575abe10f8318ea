// Package selfcheck compares each operator of a device with the CPU's, on random matrices.
package selfcheck

import (
	"fmt"
	"math"
	"math/rand/v2"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

type matrix = device.Matrix

// Tolerance is the largest Difference that rounding explains.
const Tolerance = 1e-3

// Size is the shape of the matrices that operators are tried on.
type Size struct{ Rows, Width int }

// Result is how far one operator is from the CPU's.
type Result struct {
	Operator   string
	Difference float64
}

// Agrees is false for NaN too.
func (r Result) Agrees() bool { return r.Difference <= Tolerance }

// Quick says why the device cannot be trusted, if it cannot. Its size spans several warps and blocks, and fills none.
func Quick(d device.Device) error {
	results, err := Run(d, Size{Rows: 75, Width: 37})
	for _, r := range results {
		if !r.Agrees() {
			return fmt.Errorf("%s fails the self-check: its %s differs from the CPU's by %.2g", d.Name(), r.Operator, r.Difference)
		}
	}
	return err
}

// Run returns each operator's largest difference over the sizes, or the device's failure.
func Run(d device.Device, sizes ...Size) ([]Result, error) {
	var results []Result
	for _, op := range operators {
		result := Result{Operator: op.name}
		for _, size := range sizes {
			got, want := try(d, size, op.run), try(device.CPU{}, size, op.run)
			if err := d.Err(); err != nil {
				return nil, err
			}
			for i := range want {
				result.Difference = max(result.Difference, Difference(got[i], want[i]))
			}
		}
		results = append(results, result)
	}
	return results, nil
}

// Difference is the largest error in got, as a share of the wanted value's size plus the mean size.
func Difference(got, want []float32) (largest float64) {
	mean := 1e-6
	for _, w := range want {
		if w != kernel.Absent {
			mean += math.Abs(float64(w)) / float64(len(want))
		}
	}
	for i, w := range want {
		largest = max(largest, math.Abs(float64(got[i])-float64(w))/(math.Abs(float64(w))+mean))
	}
	return largest
}

// trial is one operator's run on one device. It draws the same numbers on any.
type trial struct {
	*device.Scope
	Size
	rng  *rand.Rand
	made []matrix
}

// try returns all the matrices that run made, so that a change to an input shows as well as a wrong output.
func try(d device.Device, size Size, run func(*trial)) (values [][]float32) {
	t := &trial{Scope: &device.Scope{Device: d}, Size: size, rng: rand.New(rand.NewPCG(1, 2))}
	defer t.Close()
	run(t)
	for _, m := range t.made {
		values = append(values, device.Fetch(d, m).Data)
	}
	return values
}

// filled returns a matrix that lies between two more rows, which show an operator that overruns it.
func (t *trial) filled(rows, cols int, value func() float64) matrix {
	host := kernel.NewMatrix(rows+2, cols)
	for i := range host.Data {
		host.Data[i] = float32(value())
	}
	m := t.Share(host)
	t.made = append(t.made, m.Slice(0, 1), m.Slice(1, rows+1), m.Slice(rows+1, rows+2))
	return m.Slice(1, rows+1)
}

func (t *trial) random(rows, cols int) matrix   { return t.filled(rows, cols, t.rng.NormFloat64) }
func (t *trial) positive(rows, cols int) matrix { return t.filled(rows, cols, t.rng.Float64) }

// x returns a matrix of the trial's size, or so many times as wide.
func (t *trial) x(times int) matrix { return t.random(t.Rows, times*t.Width) }

// weights returns a factor that keeps the size of what it multiplies.
func (t *trial) weights(rows, cols int) matrix {
	return t.filled(rows, cols, func() float64 { return t.rng.NormFloat64() / math.Sqrt(float64(rows)) })
}

// windows divides the rows into groups, some shorter than a warp and some longer.
func (t *trial) windows() *device.Groups {
	groups := &device.Groups{Capacity: t.Rows}
	for lengths := []int{1, 45, 2, 7, 100}; groups.Fits(1); {
		groups.Add(min(lengths[groups.Len()%len(lengths)], t.Rows-groups.Rows()))
	}
	return groups
}

// lists returns a list of up to three indices for each row.
func (t *trial) lists(limit int) *device.Lists {
	lists := new(device.Lists)
	for i := range t.Rows {
		lists.Add([]int32{t.index(limit), t.index(limit), t.index(limit)}[:(i+1)%4]...)
	}
	return lists
}

func (t *trial) index(limit int) int32 { return t.rng.Int32N(int32(limit)) }
