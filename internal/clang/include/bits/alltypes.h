/* Types that differ from the sysroot's. musl defines a type when a header needs it and it is not yet defined. */
#if defined __NEED_int64_t && !defined __DEFINED_int64_t
#define __DEFINED_int64_t
typedef long int64_t;
#endif
#if defined __NEED_uint64_t && !defined __DEFINED_uint64_t
#define __DEFINED_uint64_t
typedef unsigned long uint64_t;
#endif
#if defined __NEED_u_int64_t && !defined __DEFINED_u_int64_t
#define __DEFINED_u_int64_t
typedef unsigned long u_int64_t;
#endif
#if defined __NEED_intmax_t && !defined __DEFINED_intmax_t
#define __DEFINED_intmax_t
typedef long intmax_t;
#endif
#if defined __NEED_uintmax_t && !defined __DEFINED_uintmax_t
#define __DEFINED_uintmax_t
typedef unsigned long uintmax_t;
#endif
#if defined __NEED_time_t && !defined __DEFINED_time_t
#define __DEFINED_time_t
typedef long time_t;
#endif
#if defined __NEED_clock_t && !defined __DEFINED_clock_t
#define __DEFINED_clock_t
typedef long clock_t;
#endif
#if defined __NEED_suseconds_t && !defined __DEFINED_suseconds_t
#define __DEFINED_suseconds_t
typedef long suseconds_t;
#endif
#if defined __NEED_clockid_t && !defined __DEFINED_clockid_t
#define __DEFINED_clockid_t
typedef int clockid_t;
#endif
#if defined __NEED_off_t && !defined __DEFINED_off_t
#define __DEFINED_off_t
typedef long off_t;
#endif
#if defined __NEED_ino_t && !defined __DEFINED_ino_t
#define __DEFINED_ino_t
typedef unsigned long ino_t;
#endif
#if defined __NEED_dev_t && !defined __DEFINED_dev_t
#define __DEFINED_dev_t
typedef unsigned long dev_t;
#endif
#if defined __NEED_nlink_t && !defined __DEFINED_nlink_t
#define __DEFINED_nlink_t
typedef unsigned long nlink_t;
#endif
#if defined __NEED_blkcnt_t && !defined __DEFINED_blkcnt_t
#define __DEFINED_blkcnt_t
typedef long blkcnt_t;
#endif
#if defined __NEED_pthread_t && !defined __DEFINED_pthread_t
#define __DEFINED_pthread_t
typedef unsigned long pthread_t;
#endif
#if defined __NEED_sigset_t && !defined __DEFINED_sigset_t
#define __DEFINED_sigset_t
typedef struct { unsigned long __val[16]; } sigset_t;
#endif
#if defined __NEED_FILE && !defined __DEFINED_struct__IO_FILE
#define __DEFINED_struct__IO_FILE
struct _IO_FILE { long __opaque[27]; };
#endif
#include_next <bits/alltypes.h>
