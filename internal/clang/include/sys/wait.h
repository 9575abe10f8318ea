#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H
#include <features.h>
#define __NEED_pid_t
#include <bits/alltypes.h>
#ifdef __LINUX_POSIX
#include <signal.h>
#include <stdlib.h> /* musl has the macros for a status there */
#define WCONTINUED 8
#else
#define WNOHANG 1
#define WUNTRACED 2
#define WEXITSTATUS(s) (((s) & 0xff00) >> 8)
#define WTERMSIG(s) ((s) & 0x7f)
#define WSTOPSIG(s) WEXITSTATUS(s)
#define WIFEXITED(s) (!WTERMSIG(s))
#define WIFSTOPPED(s) (((s) & 0xff) == 0x7f)
#define WIFSIGNALED(s) (!WIFEXITED(s) && !WIFSTOPPED(s))
#endif
pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);
#endif
