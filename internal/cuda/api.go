package cuda

import "unsafe"

// The functions that this package calls, by the names that NVIDIA's libraries export.
// A test compares them, and the constants, with NVIDIA's headers.

type (
	handle  uintptr // points to something of the library's
	address uint64  // in the GPU's memory
	status  int32   // 0 is success in all three libraries
)

type driver struct {
	Init           func(flags uint32) status                              `c:"cuInit"`
	Version        func(version *int32) status                            `c:"cuDriverGetVersion"`
	ErrorString    func(code status, text **byte) status                  `c:"cuGetErrorString"`
	DeviceGet      func(gpu *int32, ordinal int32) status                 `c:"cuDeviceGet"`
	DeviceName     func(name *byte, size, gpu int32) status               `c:"cuDeviceGetName"`
	DeviceProperty func(value *int32, attribute, gpu int32) status        `c:"cuDeviceGetAttribute"`
	ContextRetain  func(context *handle, gpu int32) status                `c:"cuDevicePrimaryCtxRetain"`
	ContextSet     func(context handle) status                            `c:"cuCtxSetCurrent"`
	StreamCreate   func(stream *handle, flags uint32) status              `c:"cuStreamCreate"`
	StreamWait     func(stream handle) status                             `c:"cuStreamSynchronize"`
	ModuleLoad     func(module *handle, image unsafe.Pointer) status      `c:"cuModuleLoadData"`
	ModuleFunction func(f *handle, module handle, name string) status     `c:"cuModuleGetFunction"`
	MemoryInfo     func(free, total *uint64) status                       `c:"cuMemGetInfo_v2"`
	PoolGet        func(pool *handle, gpu int32) status                   `c:"cuDeviceGetDefaultMemPool"`
	PoolSet        func(pool handle, key int32, to unsafe.Pointer) status `c:"cuMemPoolSetAttribute"`

	Allocate func(a *address, bytes uint64, stream handle) status                      `c:"cuMemAllocAsync"`
	Free     func(a address, stream handle) status                                     `c:"cuMemFreeAsync"`
	Fill     func(dst address, value uint32, words uint64, stream handle) status       `c:"cuMemsetD32Async"`
	Upload   func(dst address, src unsafe.Pointer, bytes uint64, stream handle) status `c:"cuMemcpyHtoDAsync_v2"`
	Download func(dst unsafe.Pointer, src address, bytes uint64, stream handle) status `c:"cuMemcpyDtoHAsync_v2"`

	Launch func(f handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32,
		stream handle, arguments, extra *unsafe.Pointer) status `c:"cuLaunchKernel"`
}

type nvrtc struct {
	ErrorString func(code status) string                                                      `c:"nvrtcGetErrorString"`
	ArchCount   func(n *int32) status                                                         `c:"nvrtcGetNumSupportedArchs"`
	Archs       func(archs *int32) status                                                     `c:"nvrtcGetSupportedArchs"`
	Create      func(program *handle, text, name string, n int32, heads, names **byte) status `c:"nvrtcCreateProgram"`
	Destroy     func(program *handle) status                                                  `c:"nvrtcDestroyProgram"`
	Compile     func(program handle, n int32, options **byte) status                          `c:"nvrtcCompileProgram"`
	LogSize     func(program handle, size *uint64) status                                     `c:"nvrtcGetProgramLogSize"`
	Log         func(program handle, log *byte) status                                        `c:"nvrtcGetProgramLog"`
	PTXSize     func(program handle, size *uint64) status                                     `c:"nvrtcGetPTXSize"`
	PTX         func(program handle, ptx *byte) status                                        `c:"nvrtcGetPTX"`
	BinarySize  func(program handle, size *uint64) status                                     `c:"nvrtcGetCUBINSize"`
	Binary      func(program handle, binary *byte) status                                     `c:"nvrtcGetCUBIN"`
}

type cublas struct {
	ErrorString func(code status) string         `c:"cublasGetStatusString"`
	Create      func(blas *handle) status        `c:"cublasCreate_v2"`
	SetStream   func(blas, stream handle) status `c:"cublasSetStream_v2"`

	Multiply func(blas handle, opA, opB, m, n, k int32, alpha, a *float32, lda int32, b *float32, ldb int32,
		beta, c *float32, ldc int32) status `c:"cublasSgemm_v2"`
}

const (
	errorOutOfMemory = 2

	capabilityMajor = 75
	capabilityMinor = 76

	streamNonBlocking    = 1
	poolReleaseThreshold = 4

	asItIs     = 0
	transposed = 1
)

// goString copies a string of C's.
func goString(text *byte) string {
	n := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(text, n))
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }
