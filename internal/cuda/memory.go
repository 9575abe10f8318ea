package cuda

import (
	"fmt"
	"runtime"
	"unsafe"

	"cmend/internal/device"
	"cmend/internal/kernel"
)

type matrix = device.Matrix

const (
	// mostValues keeps every index in a kernel within an int.
	mostValues = 2e9
	// nowhere is the address of a matrix that is empty, or could not be made. It can be sliced like any other.
	nowhere address = 1 << 60
)

func addressOf(m matrix) address { return address(uintptr(unsafe.Pointer(unsafe.SliceData(m.Data)))) }

func sizeOf[T any](values []T) uint64 { return uint64(len(values)) * uint64(unsafe.Sizeof(values[0])) }

// reserve takes memory from the driver's pool. The device must be locked.
func (d *Device) reserve(bytes uint64) address {
	if bytes == 0 {
		return nowhere
	}
	var a address
	code := d.driver.Allocate(&a, bytes, d.stream)
	if code == errorOutOfMemory {
		var free, total uint64
		d.driver.MemoryInfo(&free, &total)
		d.fail(fmt.Errorf("%w: %d MiB more are needed, and %d of its %d are free; use a smaller batch or network, or stop other programs that use it",
			ErrOutOfMemory, (bytes-1)>>20+1, free>>20, total>>20))
	}
	if !d.ok("reserve memory", code) {
		return nowhere
	}
	return a
}

// release gives memory back once the operators before it are done. The device must be locked.
func (d *Device) release(a address) {
	if a != nowhere {
		d.ok("free memory", d.driver.Free(a, d.stream))
	}
}

// upload needs the device locked. The driver has copied values by the time that it returns, as they are in pageable memory.
func upload[T any](d *Device, dst address, values []T) {
	if len(values) > 0 && d.err == nil {
		d.ok("receive data", d.driver.Upload(dst, unsafe.Pointer(&values[0]), sizeOf(values), d.stream))
	}
}

// uninitialized is New without the zeros.
func (d *Device) uninitialized(rows, cols int) matrix {
	a := nowhere
	d.do(func() {
		if rows*cols > mostValues {
			d.fail(fmt.Errorf("a matrix of %d x %d is too large for the GPU's kernels; use a smaller batch or network", rows, cols))
			return
		}
		a = d.reserve(4 * uint64(rows*cols))
	})
	return kernel.Shape(unsafe.Slice(*(**float32)(unsafe.Pointer(&a)), rows*cols), rows, cols)
}

func (d *Device) New(rows, cols int) device.Matrix {
	m := d.uninitialized(rows, cols)
	d.Clear(m)
	return m
}

func (d *Device) Share(host matrix) device.Matrix {
	m := d.uninitialized(host.Rows, host.Cols)
	d.Upload(m, host)
	return m
}

// Free works after a failure too.
func (d *Device) Free(m matrix) { d.locked(func() { d.release(addressOf(m)) }) }

func (d *Device) Upload(dst, host matrix) {
	d.do(func() { upload(d, addressOf(dst), host.Data[:len(dst.Data)]) })
}

func (d *Device) Download(host, src matrix) {
	values := host.Data[:len(src.Data)]
	d.do(func() {
		if len(values) > 0 {
			d.ok("send data", d.driver.Download(unsafe.Pointer(&values[0]), addressOf(src), sizeOf(values), d.stream))
		}
		d.ok("finish its work", d.driver.StreamWait(d.stream))
	})
	runtime.KeepAlive(values)
}

func (d *Device) Clear(m matrix) {
	if len(m.Data) > 0 {
		d.do(func() { d.ok("clear memory", d.driver.Fill(addressOf(m), 0, uint64(len(m.Data)), d.stream)) })
	}
}

func (d *Device) Copy(dst, src matrix) { d.threads("copy", values(dst), dst, src) }
