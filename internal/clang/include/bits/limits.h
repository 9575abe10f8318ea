/* glibc's limits.h has no page size. */
