// A kernel takes n items, and gives each a thread or a warp. Warps share nothing but atomic sums.
// internal/kernel defines the arithmetic, and the Go files of the same names say what the items are.

#define KERNEL extern "C" __global__ void
#define EACH_THREAD(i, n) if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n))
#define EACH_WARP(i, n) if (const int i = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP; i < (n))
#define EACH_LANE(j, n) for (int j = threadIdx.x % WARP; j < (n); j += WARP)

struct Matrix {
	float *data;
	int rows, cols, stride;

	__device__ float &operator[](int i) const { return data[i]; } // of a dense matrix
	__device__ float *row(int i) const { return data + i * stride; }
};

struct Span {
	int start, end;
};

__device__ inline bool first_lane() { return threadIdx.x % WARP == 0; }

// All lanes of a warp must call the functions below together, and all get the result.

__device__ inline float warp_sum(float x) {
	for (int bit = WARP / 2; bit > 0; bit /= 2) x += __shfl_xor_sync(~0u, x, bit);
	return x;
}

__device__ inline float warp_max(float x) {
	for (int bit = WARP / 2; bit > 0; bit /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, bit));
	return x;
}

__device__ inline float warp_dot(const float *x, const float *y, int n) {
	float sum = 0;
	EACH_LANE(j, n) sum += x[j] * y[j];
	return warp_sum(sum);
}

// Softmax is the softmax of the scores at(0) to at(n-1).
struct Softmax {
	float top = ABSENT, sum = 0;

	template <class Scores> __device__ Softmax(int n, Scores at) {
		EACH_LANE(j, n) top = fmaxf(top, at(j));
		top = warp_max(top);
		EACH_LANE(j, n) sum += expf(at(j) - top);
		sum = warp_sum(sum);
	}
	__device__ float of(float score) const { return expf(score - top) / sum; }
	__device__ float log_sum() const { return top + logf(sum); }
};
