#ifndef _ENDIAN_H
#include_next <endian.h>
/* musl has inline functions for these. */
#define __bswap16 __builtin_bswap16
#define __bswap32 __builtin_bswap32
#define __bswap64 __builtin_bswap64
#endif
