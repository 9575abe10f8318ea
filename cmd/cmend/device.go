package main

import (
	"fmt"
	"io"

	"cmend/internal/cuda"
)

// deviceFlags is for the commands that can use a GPU.
type deviceFlags struct {
	Device string `enum:"auto,cpu,cuda" default:"auto" placeholder:"auto|cpu|cuda" help:"What networks compute on. By default, an NVIDIA GPU if it passes a self-check, and otherwise the CPU."`
}

// open says on log which device it chose and why, and later if the CPU takes over.
func (f deviceFlags) open(log io.Writer) (cuda.Choice, error) {
	choice, err := cuda.Choose(f.Device, func(sentence string) { fmt.Fprintln(log, visible(sentence)) })
	if err != nil {
		return choice, fmt.Errorf("%w; --device cpu needs no GPU", err)
	}
	return choice, nil
}
