#include_next <dirent.h>
#ifdef __LINUX_MISC
#include <limits.h>
#endif
