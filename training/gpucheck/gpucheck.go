// Package gpucheck compares a device with the CPU: its operators, whole networks, training and speed.
package gpucheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"cmend/internal/device"
	"cmend/internal/device/selfcheck"
	"cmend/internal/model"
	"cmend/internal/model/sequence"
)

// Plan says how large a check is.
type Plan struct {
	Operators []selfcheck.Size
	Steps     int // of each small model's training

	// These are compared and timed.
	Edit     model.Config
	Sequence sequence.Size
	Batch    int
	Tokens   [2]int // the least and the most in a sequence
	Square   int    // the side of the matrices in the bare multiplication

	Timing time.Duration // the least that a speed is measured for
}

// Full has DeepFix's published size.
var Full = Plan{
	Operators: []selfcheck.Size{{Rows: 0, Width: 5}, {Rows: 3, Width: 1}, {Rows: 75, Width: 37}, {Rows: 2100, Width: 300}},
	Steps:     150,
	Edit:      model.Config{Width: 64, Layers: 3, Heads: 4, FeedForward: 192},
	Sequence:  sequence.Size{Layers: 4, Width: 300, Embedding: 50, Attention: 300},
	Batch:     128, Tokens: [2]int{100, 450}, Square: 4096, Timing: 2 * time.Second,
}

// ErrDiffers says that the device works, and gives other results than the CPU.
var ErrDiffers = errors.New("the device differs from the CPU")

type check struct {
	Plan
	device  device.Device
	out     io.Writer
	differs bool
}

// Run prints each result as it comes.
func Run(ctx context.Context, out io.Writer, d device.Device, plan Plan) error {
	c := &check{Plan: plan, device: d, out: out}
	fmt.Fprintf(out, "Comparing %s with %s.\n", d.Name(), device.CPU{}.Name())
	for _, part := range []func() error{c.operators, c.networks, func() error { return c.training(ctx) }, c.speeds} {
		if err := part(); err != nil {
			return err
		}
	}
	if c.differs {
		return ErrDiffers
	}
	return nil
}

func (c *check) heading(title, columns string) { fmt.Fprintf(c.out, "\n%-50s%s\n", title, columns) }

func (c *check) row(name, figures string) { fmt.Fprintf(c.out, "  %-48s%s\n", name, figures) }

func (c *check) judge(name, figures string, agrees bool) {
	verdict := "ok"
	if !agrees {
		verdict, c.differs = "DIFFERS", true
	}
	c.row(name, figures+"  "+verdict)
}

func (c *check) judgeDifference(r selfcheck.Result) {
	c.judge(r.Operator, fmt.Sprintf("%10.1e", r.Difference), r.Agrees())
}

func (c *check) operators() error {
	c.heading("Operators and their gradients", "difference")
	results, err := selfcheck.Run(c.device, c.Operators...)
	for _, r := range results {
		c.judgeDifference(r)
	}
	return err
}

// onBoth does work on the device and then on the CPU, and frees what it made.
func onBoth[T any](c *check, work func(d device.Device) (T, error)) (got, want T, err error) {
	scope := &device.Scope{Device: c.device}
	got, err = work(scope)
	scope.Close()
	if err == nil {
		err = c.device.Err()
	}
	if err == nil {
		want, err = work(device.CPU{})
	}
	return got, want, err
}
