//go:build amd64 || (wasm && go1.27)

package kernel

import "math"

// expConstants is read by the assembly, which computes e^x as 2^n·e^r, where n is the integer
// nearest to x/ln 2. Taylor's series for e^r is then within 2e-7 after the sixth power.
//
//nolint:unused // The linter does not read assembly.
var expConstants = [...]float32{expFloor, math.Log2E, math.Ln2, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1}
