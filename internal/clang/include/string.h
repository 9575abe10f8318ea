#ifndef _STRING_H
/* glibc lacks these, and programs define their own. */
#define strlcpy __musl_strlcpy
#define strlcat __musl_strlcat
#include_next <string.h>
#undef strlcpy
#undef strlcat
#endif
