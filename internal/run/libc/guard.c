/* The start and the end of a run, and its fuel. */

/* Returns nonzero when the time is nearly up. */
__attribute__((import_module("host"), import_name("clock_time_get"))) int yield(int, i64, int);

/* The report starts with these, as in report.go. */
static struct {
	i64 reason, place, values[5], fuel, depth, call, consumed, reads_at_end;
} ending;

static struct buffer input, out, err, writes, notes, counters, message;
static u32 read_only_end, stack_end, memory_used, reporting;

static _Noreturn void stop(enum reason reason, i64 a, i64 b) {
	/* A flooding program goes on for a moment, to show its loop. */
	if (ending.reason != FLOOD) {
		ending.reason = reason, ending.place = shared.place, ending.values[0] = a, ending.values[1] = b;
	}
	__builtin_trap();
}

static void note(enum remark remark, u32 place, u32 value) {
	u32 entry[3] = {remark, place, value};
	for (u32 *seen = (u32 *)notes.data; seen < (u32 *)(notes.data + notes.size); seen += 3) {
		if (seen[0] == remark && LINE(seen[1]) == LINE(place) && seen[2] == value) return;
	}
	if (notes.size < 16 * sizeof entry) append(&notes, entry, sizeof entry);
}

/* With all that lies idle, a run stays below this many pages, so that the host has some left for the report. */
enum { MAX_PAGES = 6144 };

/* Takes memory that has never been used, at a multiple of 16. */
static void *grow(u64 size) {
	u64 end = memory_used + (size + 15 & ~15ull), pages = (end + 0xffff) >> 16, have = __builtin_wasm_memory_size(0);
	int too_many = pages > (reporting ? 2 * MAX_PAGES : MAX_PAGES);
	if (pages > have && (too_many || __builtin_wasm_memory_grow(0, pages - have) == -1)) stop(NO_MEMORY, size, settings.memory);
	void *start = (void *)memory_used;
	memory_used = end;
	return start;
}

static void reserve(struct buffer *b, u32 n) {
	if (n <= b->capacity - b->size) return;
	u32 capacity = 2 * b->size + n + 512;
	b->data = memcpy(grow(capacity), b->data, b->size);
	b->capacity = capacity;
}

static void append(struct buffer *b, const void *bytes, u32 n) {
	reserve(b, n);
	if (n == 1) b->data[b->size] = *(byte *)bytes;
	else memcpy(b->data + b->size, bytes, n);
	b->size += n;
}

/* Fuel comes in slices. The last part of it is watched: the outermost loop that still turns then is the endless one. */
enum { SLICE = 1 << 15 };
static i64 granted, watch_from;
static struct {
	u32 loop, frame;
	int started, depth;
} watch;

static i64 fuel_used(void) { return granted - shared.fuel; }

static void watch_for(i64 steps) {
	granted = watch_from = fuel_used(), shared.fuel = 0;
	if (watch_from + steps < settings.fuel) settings.fuel = watch_from + steps;
}

EXPORT(".refuel") void refuel(u32 loop, u32 frame) {
	granted = fuel_used(), shared.fuel = 0;
	if (granted < watch_from) {
		if (yield(1, 0, 0)) return ending.values[2] = 1, watch_for(SLICE);
		shared.fuel = watch_from - granted < SLICE ? watch_from - granted : SLICE;
		granted += shared.fuel;
		return;
	}
	if (!watch.started) watch.started = 1, watch.depth = shared.depth;
	if (loop && (frame > watch.frame || frame == watch.frame && loop < watch.loop)) watch.loop = loop, watch.frame = frame;
	/* One costly call can use up all that was to be watched. Then its loop gets one more turn. */
	if (granted > settings.fuel && (watch.loop || watch.started++ > 16)) stop(NO_FUEL, 0, 0);
}

static void spend(u64 steps) {
	if ((shared.fuel -= steps < 1 << 30 ? steps : 1 << 30) < 0) refuel(0, 0);
}

EXPORT(".prepare") void *prepare(u32 constants_end, u32 counters_at, u32 counter_count, u32 input_size) {
	read_only_end = constants_end, counters = (struct buffer){(byte *)counters_at, 4 * counter_count};
	grow(counters_at + counters.size);
	input = (struct buffer){grow(input_size), input_size};
	return input.data;
}

static ptr pointer_to(void *object) { return (u64)((u32)object - sizeof(struct header)) << 32 | (u32)object; }

VISIBLE(char[8], program_name);
VISIBLE(ptr[2], arguments);
VISIBLE(int, error_number);

/* Returns argv. */
EXPORT(".begin") ptr begin(void) {
	memcpy(&settings, input.data, sizeof settings);
	input.data += sizeof settings, input.size -= sizeof settings;
	shared.variant = settings.variant, shared.garbage = settings.garbage;
	shared.stack_limit = (int)grow(settings.stack);
	shared.stack = stack_end = memory_used;
	for (int i = 0; settings.garbage && i < settings.stack / 8; i++) ((u64 *)shared.stack_limit)[i] = settings.garbage;
	watch_from = settings.fuel - (settings.fuel < 32 << 20 ? settings.fuel / 8 : 4 << 20);
	memcpy(program_name.value, "./a.out", 8);
	arguments.value[0] = pointer_to(program_name.value);
	return pointer_to(arguments.value);
}

static u32 input_consumed(void);

/* Returns the report after its size: ending, and then six buffers, each after its size. */
EXPORT(".report") void *report(int host_overflowed) {
	reporting = 1;
	if (ending.reason == TRAPPED) ending.place = shared.place, ending.reason = host_overflowed ? HOST_OVERFLOW : TRAPPED;
	if (ending.reason == NO_FUEL || ending.reason == FLOOD) ending.values[0] = watch.loop, ending.values[1] = watch.depth;
	ending.fuel = fuel_used(), ending.depth = shared.depth, ending.call = shared.call, ending.consumed = input_consumed();
	struct buffer *parts[] = {&out, &err, &writes, &notes, &counters, &message};
	u32 size = sizeof ending;
	for (int i = 0; i < 6; i++) size += 4 + parts[i]->size;
	struct buffer all = {grow(4 + size), 0, 4 + size};
	append(&all, &size, 4);
	append(&all, &ending, sizeof ending);
	for (int i = 0; i < 6; i++) append(&all, &parts[i]->size, 4), append(&all, parts[i]->data, parts[i]->size);
	return all.data;
}

EXPORT(".unset") void unset(u32 variable, u32 place) { note(UNSET, place, variable); }

EXPORT(".lack") void lack(int what) { stop(LACK, what, 0); }

EXPORT(".overflow") void overflow(int largest_variable, u32 function) {
	shared.place = function;
	stop(OVERFLOW, largest_variable, 0);
}

/* With no bits, the dividend is not known. */
EXPORT(".divide") void divide(i64 dividend, i64 divisor, int bits) {
	ending.values[2] = bits;
	if (divisor == 0 || dividend == (i64)(~0ull << (bits - 1))) stop(DIVISION, dividend, divisor);
}

EXPORT(".alloca") ptr stack_array(i64 count, i64 element_size, u32 tag) {
	if (count < 0 || count > shared.stack - shared.stack_limit ||
		count * element_size + 32 > shared.stack - shared.stack_limit) {
		stop(BAD_LENGTH, count, element_size);
	}
	shared.stack -= (count * element_size + 31) & ~15;
	((struct header *)shared.stack)[1] = (struct header){count * element_size, tag};
	return pointer_to((byte *)shared.stack + 16);
}
