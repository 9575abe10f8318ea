package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"cmend/internal/cuda"
	"cmend/training/gpucheck"
)

type gpuCheckCommand struct{}

func (gpuCheckCommand) Run(ctx context.Context) error {
	gpu, err := cuda.Open()
	if err != nil {
		return err
	}
	err = gpucheck.Run(ctx, os.Stdout, gpu, gpucheck.Full)
	if errors.Is(err, gpucheck.ErrDiffers) {
		fmt.Println("\nThe GPU differs from the CPU. Use --device cpu, and please report this output.")
		return exitFails
	}
	if err == nil {
		fmt.Println("\nThe GPU agrees with the CPU.")
	}
	return err
}
