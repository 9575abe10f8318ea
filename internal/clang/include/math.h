#ifndef _MATH_H
#include_next <math.h>

/* musl's versions read the bits of a number, in functions of their own. */
#undef fpclassify
#undef isinf
#undef isnan
#undef isnormal
#undef isfinite
#undef signbit
#undef isunordered
#undef isless
#undef islessequal
#undef islessgreater
#undef isgreater
#undef isgreaterequal
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define isfinite(x) __builtin_isfinite(x)
#define signbit(x) __builtin_signbit(x)
#define isunordered(x, y) __builtin_isunordered(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)

#undef math_errhandling
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)
#undef HUGE
#ifndef _GNU_SOURCE
#undef MAXFLOAT
#endif
#ifdef __LINUX_MISC
double gamma(double);
#endif
#endif
