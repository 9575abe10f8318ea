/* The sysroot's has the long double of WebAssembly; clang's own has the target's. */
#define _FLOAT_H
#include "/usr/include/float.h"
