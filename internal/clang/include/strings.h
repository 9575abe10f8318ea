#ifndef _STRINGS_H
#include_next <strings.h>
/* glibc declares these under every standard. */
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
int ffs(int);
#endif
