// Package cuda is an NVIDIA GPU as a device.Device. It loads the driver, NVRTC and cuBLAS at run time, without cgo.
//
// Operators are queued on one stream and return at once; only Download waits. A Matrix's Data holds an address
// in the GPU's memory, which the driver keeps apart from all of the host's, so Go can slice it but not read it.
package cuda

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"unsafe"

	"cmend/internal/device"
)

// Device is the first GPU that CUDA_VISIBLE_DEVICES leaves. The interfaces of device.Device describe its methods.
type Device struct {
	driver driver
	cublas cublas
	name   string

	context, stream, module, blas handle

	mutex     sync.Mutex // held while the libraries are called, and for all below
	err       error
	kernels   map[string]handle
	arguments arguments
}

var _ device.Device = (*Device)(nil)

// Open loads the libraries and compiles the kernels. The device lasts as long as the process.
func Open() (*Device, error) {
	d := &Device{kernels: map[string]handle{}}
	if err := load(&d.driver, driverFile); err != nil {
		return nil, fmt.Errorf("cannot load NVIDIA's driver (%w)", err)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.start(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Device) start() error {
	var version, gpu, major, minor int32
	var name [256]byte
	cu := &d.driver
	if !d.ok("start", cu.Init(0)) || !d.ok("tell its driver's version", cu.Version(&version)) ||
		!d.ok("be found", cu.DeviceGet(&gpu, 0)) || !d.ok("tell its name", cu.DeviceName(&name[0], int32(len(name)-1), gpu)) ||
		!d.ok("tell its kind", cu.DeviceProperty(&major, capabilityMajor, gpu)) ||
		!d.ok("tell its kind", cu.DeviceProperty(&minor, capabilityMinor, gpu)) {
		return d.err
	}
	d.name = goString(&name[0])

	var compiler nvrtc
	if err := loadToolkit(&compiler, "NVRTC", nvrtcFile, int(version/1000)); err != nil {
		return err
	}
	if err := loadToolkit(&d.cublas, "cuBLAS", cublasFile, int(version/1000)); err != nil {
		return err
	}
	image, err := compiler.compileFor(Source(), 10*major+minor)
	if err != nil {
		return err
	}

	// Without a threshold, the pool would give its free memory back at every Download.
	var pool handle
	keep := uint64(math.MaxUint64)
	if !d.ok("make a context", cu.ContextRetain(&d.context, gpu)) || !d.ok("take its context", cu.ContextSet(d.context)) ||
		!d.ok("make a stream", cu.StreamCreate(&d.stream, streamNonBlocking)) ||
		!d.ok("pool memory", cu.PoolGet(&pool, gpu)) || !d.ok("pool memory", cu.PoolSet(pool, poolReleaseThreshold, unsafe.Pointer(&keep))) ||
		!d.ok("load the kernels", cu.ModuleLoad(&d.module, unsafe.Pointer(&image[0]))) ||
		!d.blasOK("start", d.cublas.Create(&d.blas)) || !d.blasOK("take the stream", d.cublas.SetStream(d.blas, d.stream)) {
		return d.err
	}
	return nil
}

func (d *Device) Name() string { return "the GPU (" + d.name + ")" }

func (d *Device) Err() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.err
}

// locked runs calls of the libraries. A context is current in one thread, and goroutines move between threads.
func (d *Device) locked(calls func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if d.ok("take its context", d.driver.ContextSet(d.context)) {
		calls()
	}
}

// do is locked, unless the device has failed.
func (d *Device) do(calls func()) {
	d.locked(func() {
		if d.err == nil {
			calls()
		}
	})
}

func (d *Device) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// ErrOutOfMemory is wrapped by the error of a device whose memory has run out.
var ErrOutOfMemory = errors.New("the GPU is out of memory")

// ok says whether a call of the driver succeeded, and otherwise fails the device.
func (d *Device) ok(action string, code status) bool {
	switch code {
	case 0:
		return true
	case errorOutOfMemory:
		d.fail(fmt.Errorf("%w, and cannot %s; stop other programs that use it", ErrOutOfMemory, action))
	default:
		text := cString("no description")
		d.driver.ErrorString(code, &text)
		d.fail(fmt.Errorf("the GPU cannot %s: %s (CUDA error %d)", action, goString(text), code))
	}
	return false
}

// blasOK is ok for cuBLAS.
func (d *Device) blasOK(action string, code status) bool {
	if code != 0 {
		d.fail(fmt.Errorf("cuBLAS cannot %s: %s", action, d.cublas.ErrorString(code)))
	}
	return code == 0
}
