package cuda

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"cmend/internal/kernel"
)

//go:embed kernels/*.cu
var kernelFiles embed.FS

const (
	warp = 32
	// chunk is how many terms of a long sum one thread takes, before it adds them to the total.
	chunk = 32
)

// Source returns the text of all the kernels.
func Source() string {
	var text strings.Builder
	fmt.Fprintf(&text, "#define WARP %d\n#define CHUNK %d\n#define ABSENT %ef\n", warp, chunk, kernel.Absent)
	for _, name := range []string{"common", "arithmetic", "layers", "recurrence", "transformer"} {
		file, _ := kernelFiles.ReadFile("kernels/" + name + ".cu")
		fmt.Fprintf(&text, "#line 1 \"%s.cu\"\n%s", name, file)
	}
	return text.String()
}

// compileFor compiles source for a GPU's compute capability, such as 90 for 9.0. It returns machine code, which
// a driver that is older than NVRTC can load too, or PTX if NVRTC does not know the GPU.
func (c *nvrtc) compileFor(source string, capability int32) ([]byte, error) {
	var n int32
	c.ArchCount(&n)
	known := make([]int32, max(n, 1)) // in ascending order
	if code := c.Archs(&known[0]); code != 0 {
		return nil, fmt.Errorf("NVRTC names no GPU that it compiles for: %s", c.ErrorString(code))
	}
	switch i, found := slices.BinarySearch(known, capability); {
	case found:
		return c.compile(source, fmt.Sprint("sm_", capability), c.BinarySize, c.Binary)
	case i > 0:
		return c.compile(source, fmt.Sprint("compute_", known[i-1]), c.PTXSize, c.PTX)
	default:
		return nil, fmt.Errorf("the GPU has compute capability %.1f, and this NVRTC needs %.1f or more", float64(capability)/10, float64(known[0])/10)
	}
}

func (c *nvrtc) compile(source, target string, size func(handle, *uint64) status, get func(handle, *byte) status) ([]byte, error) {
	var program handle
	if code := c.Create(&program, source, "kernels.cu", 0, nil, nil); code != 0 {
		return nil, fmt.Errorf("NVRTC does not start: %s", c.ErrorString(code))
	}
	defer c.Destroy(&program)
	options := []*byte{cString("--gpu-architecture=" + target), cString("--std=c++17")}
	var image []byte
	code := c.Compile(program, int32(len(options)), &options[0])
	if code == 0 {
		image, code = output(program, size, get)
	}
	if code != 0 {
		log, _ := output(program, c.LogSize, c.Log)
		return nil, fmt.Errorf("NVRTC cannot compile the kernels for %s: %s: %s", target, c.ErrorString(code), strings.TrimSpace(goString(&log[0])))
	}
	return image, nil
}

// output returns something that NVRTC has made, with a zero after it.
func output(program handle, size func(handle, *uint64) status, get func(handle, *byte) status) ([]byte, status) {
	var n uint64
	code := size(program, &n)
	data := make([]byte, n+1)
	if code == 0 {
		code = get(program, &data[0])
	}
	return data, code
}
