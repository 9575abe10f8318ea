#ifndef _STDIO_H
/* musl's streams are const. */
#define stdin __musl_stdin
#define stdout __musl_stdout
#define stderr __musl_stderr
#define fgetln __musl_fgetln
#include_next <stdio.h>
#undef stdin
#undef stdout
#undef stderr
#undef fgetln
extern FILE *stdin, *stdout, *stderr;

#undef BUFSIZ
#undef FOPEN_MAX
#undef TMP_MAX
#define BUFSIZ 8192
#define FOPEN_MAX 16
#define TMP_MAX 238328
#endif
