#ifndef _TIME_H
#include <features.h>
#if __STDC_VERSION__ < 201112L && !defined _GNU_SOURCE
/* musl declares C11's names under every standard. */
#define timespec_get __musl_timespec_get
#include_next <time.h>
#undef timespec_get
#undef TIME_UTC
#else
#include_next <time.h>
#endif
#endif
