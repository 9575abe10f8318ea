/* stdlib.h, time.h and math.h. A pointer to one of the program's functions is its slot in the table. */

static u32 at_exit[32], at_exit_count;

LIB(int, atexit)(u32 function) { return at_exit_count < 32 ? at_exit[at_exit_count++] = function, 0 : -1; }
LIB(void, _Exit)(int code) { stop(EXITED, code & 255, 0); }
LIB(void, _exit)(int code) { c__Exit(code); }

LIB(void, exit)(int code) {
	while (at_exit_count) ((void (*)(void))at_exit[--at_exit_count])();
	c__Exit(code);
}

LIB(void, abort)(void) { stop(ABORTED, 0, 0); }

LIB(void, __assert_fail)(ptr condition) {
	append(&message, RAW(condition), c_strnlen(condition, 200));
	c_abort();
}

/* Every command is one that the shell cannot find, as cls and pause are on Linux. */
LIB(int, system)(ptr command) { return note(SYSTEM, shared.place, 0), spend(1 << 14), command ? 127 << 8 : 0; }
LIB(ptr, getenv)(ptr name) { return 0; }
LIB(int, getpid)(void) { return 1000; }
LIB(int, isatty)(int descriptor) { return 0; }
LIB(ptr, signal)(int number, ptr handler) { return 0; }
LIB(ptr, setlocale)(int category, ptr name) { return lend("C"); }

LIB(int, abs)(int n) { return n < 0 ? -(u32)n : n; }
LIB(i64, llabs)(i64 n) { return n < 0 ? -(u64)n : n; }
LIB(i64, labs)(i64 n) { return c_llabs(n); }

static void divide_into(ptr result, i64 a, i64 b, int size) {
	if (b == 0 || b == -1) divide(a, b, 8 * size);
	store(result, a / b, size), store(result + size, a % b, size);
}

LIB(void, div)(ptr result, int a, int b) { divide_into(result, a, b, 4); }
LIB(void, ldiv)(ptr result, i64 a, i64 b) { divide_into(result, a, b, 8); }
LIB(void, lldiv)(ptr result, i64 a, i64 b) { divide_into(result, a, b, 8); }

/* glibc's generator adds the numbers 31 and 3 places back, from a start that a Lehmer generator fills. */
static u32 history[31], turn;

static int next_random(void) {
	turn = turn % 31 + 1;
	return (history[(turn + 2) % 31] += history[turn - 1]) >> 1;
}

LIB(void, srand)(u32 seed) {
	history[0] = seed ?: 1, turn = 0;
	for (int i = 1; i < 31; i++) history[i] = (16807ll * (int)history[i - 1] % INT32_MAX + INT32_MAX) % INT32_MAX;
	for (int i = 0; i < 310; i++) next_random();
	spend(340);
}

LIB(int, rand)(void) { return turn || (c_srand(1), 1), spend(2), next_random(); }
LIB(void, srandom)(u32 seed) { c_srand(seed); }
LIB(i64, random)(void) { return c_rand(); }

static int call_comparison(u32 function, ptr a, ptr b) {
	u32 place = shared.place;
	int order = ((int (*)(ptr, ptr))function)(a, b);
	return shared.place = place, spend(4), order;
}

/* glibc merges too, so equal elements keep their order. */
static void merge_sort(ptr base, u64 count, u64 size, u32 compare, ptr spare) {
	if (count < 2) return;
	ptr left = base, middle = base + count / 2 * size, right = middle, end = base + count * size, to = spare;
	merge_sort(left, count / 2, size, compare, spare), merge_sort(right, count - count / 2, size, compare, spare);
	for (; left < middle; to += size) {
		ptr *from = right == end || call_comparison(compare, left, right) <= 0 ? &left : &right;
		c_memmove(to, *from, size), *from += size;
	}
	c_memmove(base, spare, to - spare);
}

LIB(void, qsort)(ptr base, u64 count, u64 size, u32 compare) {
	if (count < 2 || !size) return;
	get(base + count * size - 1);
	ptr spare = c_malloc(count * size);
	merge_sort(base, count, size, compare, spare);
	c_free(spare);
}

LIB(ptr, bsearch)(ptr key, ptr base, u64 count, u64 size, u32 compare) {
	for (u64 low = 0; low < count;) {
		u64 middle = (low + count) / 2;
		int order = call_comparison(compare, key, base + middle * size);
		if (!order) return base + middle * size;
		order < 0 ? (count = middle) : (low = middle + 1);
	}
	return 0;
}

/* Time starts at the same moment in every run. A hundred steps take a microsecond, and sleeping takes few. */
static i64 slept;

static i64 microseconds(void) { return note(CLOCK, shared.place, 0), spend(1000), fuel_used() / 100; }

static i64 now(void) { return 1700000000000000 + slept + microseconds(); }

LIB(i64, clock)(void) { return microseconds(); }
LIB(int, usleep)(u32 time) { return slept += time, spend(1 << 14), 0; }
LIB(int, sleep)(u32 seconds) { return slept += 1000000ll * seconds, c_usleep(0); }
LIB(double, difftime)(i64 a, i64 b) { return a - b; }

LIB(i64, time)(ptr result) {
	i64 seconds = now() / 1000000;
	if (result) store(result, seconds, 8);
	return seconds;
}

static int split_time(ptr result, int per_microsecond) {
	i64 t = now();
	return store(result, t / 1000000, 8), store(result + 8, t % 1000000 * per_microsecond, 8), 0;
}

LIB(int, gettimeofday)(ptr result) { return split_time(result, 1); }
LIB(int, clock_gettime)(int clock, ptr result) { return split_time(result, 1000); }

/* The functions of math.h that take and return only numbers are exported straight from musl: see runtime.go. */
static void store_double(ptr to, double x) { store(to, *(u64 *)&x, 8); }

LIB(double, modf)(double x, ptr whole) { return store_double(whole, trunc(x)), modf(x, &x); }

LIB(float, modff)(float x, ptr whole) { return store(whole, *(u32 *)&(float){truncf(x)}, 4), modff(x, &x); }

LIB(double, frexp)(double x, ptr exponent) {
	int e;
	return x = frexp(x, &e), store(exponent, e, 4), x;
}

static i64 to_long(double x) { return fabs(x) < 0x1p63 ? (i64)x : INT64_MIN; }

LIB(i64, lround)(double x) { return to_long(round(x)); }
LIB(i64, llround)(double x) { return to_long(round(x)); }
LIB(i64, lrint)(double x) { return to_long(rint(x)); }
LIB(i64, llrint)(double x) { return to_long(rint(x)); }

/* LLVM's intrinsics. The classes are bits: two NaNs, and then from -inf up to +inf. */
LIB(int, __fpclass)(double x, int classes) {
	int size = x == 0 ? 0 : isinf(x) ? 3 : isnormal(x) ? 2 : 1;
	return classes >> (isnan(x) ? 1 : signbit(x) ? 5 - size : 6 + size) & 1;
}

LIB(int, __ctpop)(u64 n, int bits) { return __builtin_popcountll(n << (64 - bits)); }
LIB(int, __ctlz)(u64 n, int bits) { return n ? __builtin_clzll(n << (64 - bits)) : bits; }
LIB(int, __cttz)(u64 n, int bits) { return n ? __builtin_ctzll(n) : bits; }

LIB(void, __muldc3)(ptr result, double a, double b, double c, double d) {
	store_double(result, a * c - b * d), store_double(result + 8, a * d + b * c);
}

LIB(void, __divdc3)(ptr result, double a, double b, double c, double d) {
	c___muldc3(result, a, b, c / (c * c + d * d), -d / (c * c + d * d));
}
