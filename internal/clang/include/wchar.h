#ifndef _WCHAR_H
/* glibc declares this only for X/Open. */
#define wcswcs __musl_wcswcs
#include_next <wchar.h>
#undef wcswcs
#endif
