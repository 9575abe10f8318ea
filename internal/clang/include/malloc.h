#include <stddef.h>
#include <stdio.h>
#include_next <malloc.h>
