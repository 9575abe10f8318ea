/* The headers in this folder come before the sysroot's, which are musl's, and make them look like glibc's on
   x86-64. They are for checking only: nothing that is compiled with them is run. */
#ifndef _LINUX_FEATURES_H
#define _LINUX_FEATURES_H
#include_next <features.h>
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#if defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || defined _GNU_SOURCE || defined _BSD_SOURCE
#define __LINUX_POSIX 1
#endif
#if defined _GNU_SOURCE || defined _BSD_SOURCE
#define __LINUX_MISC 1
#endif
#endif
