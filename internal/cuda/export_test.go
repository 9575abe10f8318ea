package cuda

import (
	"maps"
	"slices"
)

type (
	Driver = driver
	NVRTC  = nvrtc
	CuBLAS = cublas
)

var (
	Load        = load
	LoadToolkit = loadToolkit
	CompileFor  = (*nvrtc).compileFor
)

// Constants has those of api.go, by NVIDIA's names.
var Constants = map[string]int{
	"CUDA_SUCCESS": 0, "NVRTC_SUCCESS": 0, "CUBLAS_STATUS_SUCCESS": 0, "CUDA_ERROR_OUT_OF_MEMORY": errorOutOfMemory,
	"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": capabilityMajor, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": capabilityMinor,
	"CU_STREAM_NON_BLOCKING": streamNonBlocking, "CU_MEMPOOL_ATTR_RELEASE_THRESHOLD": poolReleaseThreshold,
	"CUBLAS_OP_N": asItIs, "CUBLAS_OP_T": transposed,
}

// Launched returns the names of the kernels that have run.
func (d *Device) Launched() []string { return slices.Sorted(maps.Keys(d.kernels)) }

func (d *Device) FreeBytes() (free uint64) {
	d.driver.MemoryInfo(&free, new(uint64))
	return free
}
