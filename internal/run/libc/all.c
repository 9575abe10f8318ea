/* The runtime is compiled as one file, so that its checks are inlined. Each part uses only those before it. */
#include "runtime.h"

#include "guard.c"
#include "memory.c"
#include "strings.c"
#include "files.c"
#include "print.c"
#include "scan.c"
#include "stdlib.c"
#include "time.c"
#include "math.c"

/* musl's own standard error would import WASI. Its snprintf needs it only to complain of a long double. */
char __stderr_FILE[1];
