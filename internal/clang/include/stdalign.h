/* The sysroot's redefines the keywords before C11. */
#include "/usr/include/stdalign.h"
