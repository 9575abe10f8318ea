// What the kernels need of CUDA C++, on the CPU. The lanes of a warp are coroutines, and each runs alone up to its
// next shuffle or __syncwarp. So a lane that relies on another without one of those reads a stale value.

#include <cmath>
#include <csetjmp>
#include <functional>
#include <ucontext.h>

#undef __global__
#undef __device__
#define __global__
#define __device__

static struct { unsigned x; } blockIdx, blockDim, threadIdx;

namespace warp {

constexpr int size = 32;

static struct Lane {
	jmp_buf place;
	bool started, waiting;
	float offered[2];
	alignas(16) char stack[1 << 16];
} lanes[size];

static jmp_buf scheduler;
static unsigned turn;
static std::function<void()> body;

static Lane &own() { return lanes[threadIdx.x % size]; }

static void pause(bool waiting) {
	own().waiting = waiting;
	if (!_setjmp(own().place)) _longjmp(scheduler, 1);
}

static void live() {
	for (;;) {
		body();
		pause(false);
	}
}

static void resume() {
	if (_setjmp(scheduler)) return;
	if (own().started) _longjmp(own().place, 1);
	own().started = true;
	static ucontext_t context;
	getcontext(&context);
	context.uc_stack = {own().stack, 0, sizeof own().stack};
	makecontext(&context, live, 0);
	setcontext(&context);
}

// run says whether the lanes from that thread on stayed together. They take their turns forwards or backwards.
static bool run(unsigned first, bool backwards) {
	for (;; turn++) {
		int waiting = 0;
		for (int i = 0; i < size; i++) {
			threadIdx.x = first + (backwards ? size - 1 - i : i);
			resume();
			waiting += own().waiting;
		}
		if (waiting < size) return waiting == 0;
	}
}

} // namespace warp

static void __syncwarp() { warp::pause(true); }

static float __shfl_xor_sync(unsigned, float x, int bit) {
	const unsigned side = warp::turn % 2;
	warp::own().offered[side] = x;
	warp::pause(true);
	return warp::lanes[threadIdx.x % warp::size ^ bit].offered[side];
}

static void atomicAdd(float *sum, float x) { *sum += x; }
static int min(int a, int b) { return a < b ? a : b; }
