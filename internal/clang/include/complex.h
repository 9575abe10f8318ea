#ifndef _COMPLEX_H
#include_next <complex.h>
/* musl's is an imaginary literal, which is not C99. */
#undef _Complex_I
#define _Complex_I __builtin_complex(0.0f, 1.0f)
#endif
