package cuda

import (
	"fmt"
	"unsafe"

	"cmend/internal/device"
)

// blockSize is the threads in a block, a multiple of warp.
const blockSize = 128

// matrixArgument is Matrix in kernels/common.cu.
type matrixArgument struct {
	data               address
	rows, cols, stride int32
}

// arguments is what one launch hands to the driver, which copies it.
type arguments struct {
	values   [15]matrixArgument // the largest kind, so each has room for any other
	pointers [16]unsafe.Pointer // to the values, and then nil
	lent     []address          // the copies of slices
}

func values(m matrix) int { return m.Rows * m.Cols }

// chunks is the number of threads that share a sum of n terms.
func chunks(n int) int { return (n + chunk - 1) / chunk }

// threads queues a kernel that gives a thread to each of n items.
func (d *Device) threads(name string, n int, args ...any) { d.launch(name, n, blockSize, args) }

// warps queues a kernel that gives a warp to each of n items.
func (d *Device) warps(name string, n int, args ...any) { d.launch(name, n, blockSize/warp, args) }

func (d *Device) launch(name string, n, perBlock int, args []any) {
	if n == 0 {
		return
	}
	d.do(func() {
		a, function := &d.arguments, d.kernel(name)
		a.lent = a.lent[:0]
		d.setArgument(0, n)
		for i, arg := range args {
			d.setArgument(i+1, arg)
		}
		if blocks := uint32((n + perBlock - 1) / perBlock); d.err == nil {
			if code := d.driver.Launch(function, blocks, 1, 1, blockSize, 1, 1, 0, d.stream, &a.pointers[0], nil); code != 0 {
				d.ok("start the kernel "+name, code)
			}
		}
		for _, copied := range a.lent {
			d.release(copied)
		}
	})
}

func (d *Device) kernel(name string) handle {
	if d.kernels[name] == 0 {
		var function handle
		d.ok("find the kernel "+name, d.driver.ModuleFunction(&function, d.module, name))
		d.kernels[name] = function
	}
	return d.kernels[name]
}

func (d *Device) setArgument(i int, arg any) {
	slot := unsafe.Pointer(&d.arguments.values[i])
	d.arguments.pointers[i], d.arguments.pointers[i+1] = slot, nil
	switch arg := arg.(type) {
	case matrix:
		stride, _ := arg.Strides()
		*(*matrixArgument)(slot) = matrixArgument{addressOf(arg), int32(arg.Rows), int32(arg.Cols), int32(stride)}
	case int:
		*(*int32)(slot) = int32(arg)
	case float32:
		*(*float32)(slot) = arg
	case []int32:
		*(*address)(slot) = lend(d, arg)
	case []device.Span:
		*(*address)(slot) = lend(d, arg)
	default:
		panic(fmt.Sprintf("cuda: a kernel cannot take a %T", arg))
	}
}

// lend copies a slice to the GPU for one launch.
func lend[T any](d *Device, values []T) address {
	a := d.reserve(sizeOf(values))
	upload(d, a, values)
	d.arguments.lent = append(d.arguments.lent, a)
	return a
}
