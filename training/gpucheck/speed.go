package gpucheck

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"cmend/internal/device"
	"cmend/internal/kernel"
	"cmend/training/network"
)

// work prepares something to time.
type work func(d device.Device) (run func() error, err error)

func (c *check) speeds() error {
	const beam, crowd = 5, 32
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	c.heading("Speed, with two cores allowed", fmt.Sprintf("%10s%10s%10s", "GPU", "CPU", "times"))
	for _, s := range []struct {
		name   string
		amount float64 // in one run
		work   work
	}{
		{fmt.Sprintf("Bare product of %d², GFLOP/s", c.Square), 2e-9 * float64(c.Square) * float64(c.Square) * float64(c.Square), multiplying(c.Square)},
		{fmt.Sprint(c.sequence(), ": examples trained/s"), float64(c.Batch), stepping(c.sequence(), c.Batch, 0)},
		{fmt.Sprint(c.sequence(), ": decoded/s, alone"), 1, decoding(c.sequence(), 1, beam)},
		{fmt.Sprint(c.sequence(), ": decoded/s, ", min(crowd, c.Batch), " at once"), float64(min(crowd, c.Batch)), decoding(c.sequence(), min(crowd, c.Batch), beam)},
		{fmt.Sprint(c.edit(), ": examples trained/s"), float64(c.Batch), stepping(c.edit(), c.Batch, 0.01)},
	} {
		gpu, cpu, err := onBoth(c, func(d device.Device) (float64, error) { return rate(d, s.work, c.Timing) })
		if err != nil {
			return err
		}
		c.row(s.name, fmt.Sprintf("%10.1f%10.1f%10.1f", s.amount*gpu, s.amount*cpu, gpu/cpu))
	}
	return nil
}

// rate is the runs in a second, after one that warms up. It waits for each to end on the device.
func rate(d device.Device, w work, least time.Duration) (float64, error) {
	run, err := w(d)
	if err != nil {
		return 0, err
	}
	var began time.Time
	for runs, last := 0, d.New(1, 1); ; runs++ {
		if err := run(); err != nil {
			return 0, err
		}
		device.Fetch(d, last)
		if elapsed := time.Since(began); runs == 0 {
			began = time.Now()
		} else if elapsed > least {
			return float64(runs) / elapsed.Seconds(), nil
		}
	}
}

// multiplying is, on a GPU, one call of cuBLAS.
func multiplying(side int) work {
	return func(d device.Device) (func() error, error) {
		host := kernel.NewMatrix(side, side)
		for i := range host.Data {
			host.Data[i] = rand.Float32() - 0.5 // zeros would multiply faster
		}
		a, b, product := d.Share(host), d.Share(host), d.New(side, side)
		return func() error {
			d.MatMulAdd(product, a, b, kernel.Matrix{})
			return d.Err()
		}, nil
	}
}

// stepping is a whole step of training, with dropout and the solver.
func stepping(t task, batch int, muonRate float32) work {
	return func(d device.Device) (func() error, error) {
		l, err := t.learner(d, network.Noise{Dropout: 0.2}, batch)
		solver := network.NewSolver(d, l.parameters, network.Schedule{Steps: 1 << 20, MuonRate: muonRate, AdamRate: 0.001, Clip: 1})
		return func() error {
			if _, err := l.gradients(); err != nil {
				return err
			}
			return solver.Step(l.nodes)
		}, err
	}
}

func decoding(t sequenceTask, n, beam int) work {
	return func(d device.Device) (func() error, error) {
		m, err := t.network()
		if err != nil {
			return nil, err
		}
		runner, jobs := m.On(d), t.jobs(n, beam)
		return func() error {
			_, err := runner.Decode(jobs)
			return err
		}, nil
	}
}
