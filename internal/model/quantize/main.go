// Command quantize rewrites a model's weights in int8, for the browser.
package main

import (
	"fmt"
	"os"

	"cmend/internal/model"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: quantize IN OUT")
		os.Exit(2)
	}
	if err := quantize(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "quantize:", err)
		os.Exit(1)
	}
}

func quantize(in, out string) error {
	data, err := os.ReadFile(in)
	if err != nil {
		return err
	}
	m, err := model.Load(data)
	if err != nil {
		return fmt.Errorf("%s: %w", in, err)
	}
	if data, err = m.SaveInt8(); err != nil {
		return err
	}
	return os.WriteFile(out, data, 0o644)
}
