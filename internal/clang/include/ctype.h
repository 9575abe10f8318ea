#include_next <ctype.h>
#ifdef __CMEND_RUN
/* musl's macros give 1 for true. glibc's functions give other numbers, and so do the runtime's. */
#undef isalpha
#undef isdigit
#undef islower
#undef isupper
#undef isprint
#undef isgraph
#undef isspace
#endif
