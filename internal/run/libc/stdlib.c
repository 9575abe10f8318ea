/* stdlib.h and setjmp.h. A pointer to one of the program's functions is its slot in the table. */

static u32 at_exit[32], at_exit_count;

LIB(int, atexit)(u32 function) { return at_exit_count < 32 ? at_exit[at_exit_count++] = function, 0 : -1; }
LIB(void, _Exit)(int code) { stop(EXITED, code & 255, 0); }
LIB(void, _exit)(int code) { c__Exit(code); }

LIB(void, exit)(int code) {
	if (shared.jump) stop(TRAPPED, 0, 0); /* it has left main, as no open call made its jmp_buf */
	while (at_exit_count) ((void (*)(void))at_exit[--at_exit_count])();
	c__Exit(code);
}

LIB(void, abort)(void) { stop(ABORTED, 0, 0); }

/* A jmp_buf holds a frame, and the block that starts with the setjmp: see ../lower/setjmp.go. */
static u64 jump_target;

LIB(void, longjmp)(ptr buffer, int value) { jump_target = load(buffer, 8), spend(16), shared.jump = value ?: 1; }

/* Returns 0 in any frame but the target. */
EXPORT("longjmp.block") u32 jump_block(u32 frame) { return frame == jump_target >> 32 ? jump_target : 0; }

LIB(int, setjmp)(ptr buffer, u32 frame, u32 block) {
	int value = shared.jump;
	return store(buffer, (u64)frame << 32 | block, 8), shared.jump = 0, value;
}

LIB(void, __assert_fail)(ptr condition) {
	append(&message, RAW(condition), c_strnlen(condition, 200));
	c_abort();
}

/* Every command is one that the shell cannot find, as cls and pause are on Linux. */
LIB(int, system)(ptr command) { return note(SYSTEM, shared.place, 0), spend(1 << 14), command ? 127 << 8 : 0; }
LIB(ptr, getenv)(ptr name) { return note(ENVIRONMENT, shared.place, 0), 0; }
LIB(int, getpid)(void) { return 1000; }
LIB(int, isatty)(int descriptor) { return 0; }
LIB(ptr, signal)(int number, ptr handler) { return note(SIGNAL, shared.place, 0), 0; }

LIB(ptr, setlocale)(int category, ptr name) {
	if (name && c_strcmp(name, lend("C"))) note(LOCALE, shared.place, 0);
	return lend("C");
}

LIB(int, abs)(int n) { return n < 0 ? -(u32)n : n; }
LIB(i64, llabs)(i64 n) { return n < 0 ? -(u64)n : n; }
LIB(i64, labs)(i64 n) { return c_llabs(n); }
LIB(i64, imaxabs)(i64 n) { return c_llabs(n); }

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

/* POSIX fixes this generator. */
static u64 state48;

static u64 next48(void) { return state48 = state48 * 0x5deece66d + 11 & (1ull << 48) - 1; }

LIB(void, srand48)(i64 seed) { state48 = (u64)(u32)seed << 16 | 0x330e; }
LIB(i64, lrand48)(void) { return next48() >> 17; }
LIB(double, drand48)(void) { return next48() / 0x1p48; }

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
