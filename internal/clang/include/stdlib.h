#ifndef _STDLIB_H
#include <features.h>
#if __STDC_VERSION__ < 201112L && !defined _GNU_SOURCE
/* musl declares C11's names under every standard. */
#define aligned_alloc __musl_aligned_alloc
#define at_quick_exit __musl_at_quick_exit
#define quick_exit __musl_quick_exit
#endif
#include_next <stdlib.h>
#undef aligned_alloc
#undef at_quick_exit
#undef quick_exit
#ifdef __LINUX_MISC
#include <sys/types.h>
unsigned arc4random(void);
unsigned arc4random_uniform(unsigned);
char *ecvt(double, int, int *, int *);
char *fcvt(double, int, int *, int *);
char *gcvt(double, int, char *);
int on_exit(void (*)(int, void *), void *);
#endif
#endif
