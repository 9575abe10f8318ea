#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <inttypes.h>
#include <stdbool.h>

long factorial(int n) { return n ? n * factorial(n - 1) : 1L; }

int main(void) {
	long big = 1L << 40, *p = &big;
	printf("%ld %ld %lu %ld\n", factorial(20), LONG_MAX, ULONG_MAX, *p + labs(-big) + atol("9000000000"));
	printf("%lu %d %zu %zu %zu\n", sizeof(long), sizeof p, strlen("four"), sizeof(long double), sizeof(struct { char c; long l; }));
	printf("%" PRId64 " %" PRIu8 " %lld\n", INT64_MIN, (uint8_t)300, llabs(LLONG_MIN + 1));
	int most = INT_MAX, minus = -7, two = 2, shift = 33;
	most += two;
	printf("%d %d %d %d %u %d\n", most, minus / two, minus % two, minus >> 1, minus / 2u, two << shift);
	char c = 200; unsigned char u = 200; short s = -300; bool b = 256;
	c += 100, u += 100, s *= 200;
	printf("%d %d %d %d %d %d\n", c, u, s, b, (char)minus < c, -u);
	double huge = 1e20, zero = 0, half = -2.5;
	float third = 1.0f / 3;
	printf("%d %ld %u %d %lu\n", (int)huge, (long)huge, (unsigned)half, (int)half, (unsigned long)(huge / 10));
	printf("%.10f %.10f %f %f %d %d\n", third, third * 3.0, 1 / zero, (double)ULONG_MAX, isnan(zero / zero) != 0, isinf(-1 / zero));
	printf("%g %g %g %g %g %g %ld\n", floor(half), ceil(half), round(half), fabs(half), fmod(7, half), fmax(half, 1), lround(half));
	printf("%.12f %.12f %.12f %.12f %.6f %d\n", pow(two, 0.5), sin(half), exp(half), log10(huge), sqrtf(third), (int)pow(10, two));
	double whole; int exponent; double part = modf(half, &whole), fraction = frexp(huge, &exponent);
	printf("%g %g %g %d\n", part, whole, fraction, exponent);
	long double precise = 1.25L;
	printf("%Lf %.2Lf\n", precise * 2, sqrtl(precise));
	div_t d = div(minus, two); ldiv_t l = ldiv(big, 1000);
	printf("%d %d %ld %ld %d\n", d.quot, d.rem, l.quot, l.rem, abs(minus));
	printf("%d %d %d\n", __builtin_popcount(minus), __builtin_clz(two), __builtin_ctzl(big));
	for (int i = 0; i < 3; i++) printf("%d ", rand());
	srand(42);
	for (int i = 0; i < 40; i++) printf("%d ", rand() % 100);
	srand(4000000000u);
	printf("%d %d\n", rand(), RAND_MAX);
}
