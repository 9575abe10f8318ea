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

LIB(int, nanosleep)(ptr time) { return slept += load(time, 8) * 1000000, c_usleep(load(time + 8, 8) / 1000); }

/* The time zone is UTC. A struct tm starts with nine ints everywhere; on x86-64 a long and a pointer follow. */
static struct tm read_date(ptr from) {
	struct tm date = {0};
	for (int i = 0; i < 9; i++) ((int *)&date)[i] = load(from + 4 * i, 4);
	return spend(100), date;
}

static ptr write_date(ptr to, const struct tm *date) {
	VISIBLE(char[4], zone);
	memcpy(zone.value, "UTC", 4);
	for (int i = 0; i < 9; i++) store(to + 4 * i, ((int *)date)[i], 4);
	return store(to + 40, 0, 8), store(to + 48, pointer_to(zone.value), 8), spend(100), to;
}

LIB(ptr, gmtime_r)(ptr seconds, ptr to) {
	struct tm date;
	return gmtime_r(&(time_t){load(seconds, 8)}, &date) ? write_date(to, &date) : 0;
}

LIB(ptr, gmtime)(ptr seconds) {
	VISIBLE(u64[7], date);
	return c_gmtime_r(seconds, pointer_to(date.value));
}

LIB(ptr, localtime_r)(ptr seconds, ptr to) { return note(ZONE, shared.place, 0), c_gmtime_r(seconds, to); }
LIB(ptr, localtime)(ptr seconds) { return note(ZONE, shared.place, 0), c_gmtime(seconds); }

LIB(i64, mktime)(ptr at) {
	struct tm date = read_date(at);
	time_t seconds = timegm(&date);
	return note(ZONE, shared.place, 0), write_date(at, &date), seconds;
}

LIB(u64, strftime)(ptr to, u64 size, ptr format, ptr at) {
	char pattern[512] = "", text[2048];
	struct tm date = read_date(at);
	for (int i = 0; i < sizeof pattern - 1 && (pattern[i] = get(format + i));) i++;
	u32 n = strftime(text, size < sizeof text ? size : sizeof text, pattern, &date);
	for (u32 i = 0; size && i <= n; i++) put(to + i, i < n ? text[i] : 0);
	return spend(8 * n), n;
}

LIB(ptr, asctime)(ptr at) {
	VISIBLE(char[64], text);
	return c_strftime(pointer_to(text.value), sizeof text.value, lend("%c\n"), at), pointer_to(text.value);
}

LIB(ptr, ctime)(ptr seconds) { return c_asctime(c_localtime(seconds)); }
