#include <time.h>
#include_next <sched.h>
