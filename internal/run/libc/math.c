/* The functions of math.h that take and return only numbers are exported straight from musl: see runtime.go. */
static void store_double(ptr to, double x) { store(to, *(u64 *)&x, 8); }

LIB(double, modf)(double x, ptr whole) { return store_double(whole, trunc(x)), modf(x, &x); }

LIB(float, modff)(float x, ptr whole) { return store(whole, *(u32 *)&(float){truncf(x)}, 4), modff(x, &x); }

/* These take a turn for each bit between their arguments. */
static double long_division(double x, double y) { return spend(fmin(fmax(logb(x) - logb(y), 0), 2100)), x; }

LIB(double, fmod)(double x, double y) { return fmod(long_division(x, y), y); }
LIB(double, remainder)(double x, double y) { return remainder(long_division(x, y), y); }
LIB(double, nan)(void) { return NAN; }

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
