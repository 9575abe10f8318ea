// A stand-in for NVIDIA's driver and cuBLAS that runs the real kernels' source on the CPU. It is stricter than a GPU:
// the host cannot touch its addresses, new memory is NaN, and freed memory and the end of a block fault.

#include <cublas_v2.h>
#include <cuda.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <sys/mman.h>
#include <utility>
#include <vector>

#include "warp.h"

#include "kernels.cu"

namespace {

constexpr size_t page = 1 << 16, arena = size_t(1) << 40, capacity = size_t(1) << 30;

// Callers get addresses in the first arena. The memory is at the same place in the second.
char *const base = (char *)mmap(nullptr, 2 * arena, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
size_t next, used;
std::map<CUdeviceptr, size_t> blocks;
std::vector<std::pair<void *, std::string>> downloads; // which arrive only when the stream is waited for

thread_local CUcontext current;
const auto theContext = (CUcontext)1;
const auto theStream = (CUstream)2;
CUstream blasStream;

template <class T> T *real(T *p) { return (T *)((uintptr_t)p + arena); }
size_t pages(size_t bytes) { return (bytes + page - 1) / page * page; }

bool holds(CUdeviceptr p, size_t bytes) {
	auto block = blocks.upper_bound(p);
	return block != blocks.begin() && (--block, p + bytes <= block->first + block->second);
}

#define REQUIRE(condition) if (!(condition)) return CUDA_ERROR_INVALID_VALUE
#define ON(stream) REQUIRE(current == theContext && (stream) == theStream)

template <class T> T argument(T x) { return x; }
template <class T> T *argument(T *p) { return real(p); }
Matrix argument(Matrix m) { return {real(m.data), m.rows, m.cols, m.stride}; }

// A Kernel takes its arguments, and says whether they were as many as it has.
using Kernel = std::function<bool(void **)>;

template <class... T, size_t... i> Kernel wrap(void (*f)(T...), std::index_sequence<i...>) {
	return [f](void **args) {
		if (!(args[i] && ...) || args[sizeof...(i)]) return false;
		warp::body = [=] { f(argument(*(T *)args[i])...); };
		return true;
	};
}

template <class... T> Kernel wrap(void (*f)(T...)) { return wrap(f, std::index_sequence_for<T...>()); }

#define ENTRY(name) {#name, wrap(name)},
std::map<std::string, Kernel> kernels = {ENTRIES};

} // namespace

CUresult cuInit(unsigned flags) { REQUIRE(flags == 0); return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { *version = CUDA_VERSION; return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char **text) { *text = "the stand-in refuses"; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *gpu, int ordinal) { *gpu = ordinal; return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, CUdevice) { strncpy(name, "stand-in", size); return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) { *context = theContext; return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { current = context; return CUDA_SUCCESS; }
CUresult cuStreamCreate(CUstream *stream, unsigned) { ON(*stream = theStream); return CUDA_SUCCESS; }
CUresult cuMemGetInfo(size_t *free, size_t *total) { *free = capacity - used, *total = capacity; return CUDA_SUCCESS; }
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice) { *pool = (CUmemoryPool)3; return CUDA_SUCCESS; }
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute, void *to) { REQUIRE(pool && to); return CUDA_SUCCESS; }

// NVRTC does not know 7.6, so it stops at PTX, which takes half the time.
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
	*value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 7 : 6;
	return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
	REQUIRE(current == theContext && strstr((const char *)image, ".target sm_75"));
	*module = (CUmodule)&kernels;
	return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
	REQUIRE(module == (CUmodule)&kernels && kernels.count(name));
	*function = (CUfunction)&kernels[name];
	return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *p, size_t bytes, CUstream stream) {
	ON(stream);
	REQUIRE(bytes > 0);
	if (used + bytes > capacity) return CUDA_ERROR_OUT_OF_MEMORY;
	mprotect(real(base + next), pages(bytes), PROT_READ | PROT_WRITE);
	*p = (CUdeviceptr)base + next + pages(bytes) - bytes;
	memset(real((char *)*p), 0xff, std::min(bytes, size_t(1) << 24));
	blocks[*p] = bytes, used += bytes, next += pages(bytes) + page;
	return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr p, CUstream stream) {
	ON(stream);
	REQUIRE(blocks.count(p));
	const size_t bytes = blocks[p];
	mmap(real((char *)p + bytes - pages(bytes)), pages(bytes), PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	blocks.erase(p), used -= bytes;
	return CUDA_SUCCESS;
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t words, CUstream stream) {
	ON(stream);
	REQUIRE(holds(dst, 4 * words));
	std::fill_n(real((unsigned *)dst), words, value);
	return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
	ON(stream);
	REQUIRE(holds(dst, bytes));
	memcpy(real((char *)dst), src, bytes);
	return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t bytes, CUstream stream) {
	ON(stream);
	REQUIRE(holds(src, bytes));
	downloads.emplace_back(dst, std::string(real((char *)src), bytes));
	return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
	ON(stream);
	for (auto &[dst, data] : std::exchange(downloads, {})) memcpy(dst, data.data(), data.size());
	return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream, void **args, void **extra) {
	ON(stream);
	REQUIRE(gridX > 0 && gridY == 1 && gridZ == 1 && blockX % warp::size == 0 && blockX <= 1024 && blockY == 1 && blockZ == 1);
	REQUIRE(sharedBytes == 0 && !extra && (*(Kernel *)function)(args));
	blockDim.x = blockX;
	for (blockIdx.x = gridX; blockIdx.x-- > 0;)
		for (unsigned first = 0; first < blockX; first += warp::size)
			if (!warp::run(first, first / warp::size % 2)) abort();
	return CUDA_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t) { return "the stand-in refuses"; }
cublasStatus_t cublasCreate_v2(cublasHandle_t *blas) { *blas = (cublasHandle_t)4, blasStream = nullptr; return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t stream) { blasStream = stream; return CUBLAS_STATUS_SUCCESS; }

// The products are 1% too large while STANDIN_MISCALCULATES is set.
cublasStatus_t cublasSgemm_v2(cublasHandle_t, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const float *alpha,
                              const float *a, int lda, const float *b, int ldb, const float *beta, float *c, int ldc) {
	const bool plainA = opA == CUBLAS_OP_N, plainB = opB == CUBLAS_OP_N;
	if (current != theContext || blasStream != theStream || lda < (plainA ? m : k) || ldb < (plainB ? k : n) || ldc < m)
		return CUBLAS_STATUS_INVALID_VALUE;
	const float scale = *alpha * (getenv("STANDIN_MISCALCULATES") ? 1.01f : 1);
	a = real(a), b = real(b), c = real(c);
	for (int j = 0; j < n; j++)
		for (int i = 0; i < m; i++) {
			float sum = 0;
			for (int l = 0; l < k; l++) sum += a[plainA ? i + l * lda : l + i * lda] * b[plainB ? l + j * ldb : j + l * ldb];
			c[i + j * ldc] = scale * sum + (*beta == 0 ? 0 : *beta * c[i + j * ldc]);
		}
	return CUBLAS_STATUS_SUCCESS;
}
