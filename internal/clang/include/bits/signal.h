#include_next <bits/signal.h>
#undef SIGUNUSED
#define SIGCLD SIGCHLD
#ifdef __LINUX_POSIX
#define SA_NOCLDSTOP 1
#define SA_NOCLDWAIT 2
#define SA_SIGINFO 4
#define SA_ONSTACK 0x08000000
#define SA_RESTART 0x10000000
#define SA_NODEFER 0x40000000
#define SA_RESETHAND 0x80000000
struct sigaltstack {
	void *ss_sp;
	int ss_flags;
	size_t ss_size;
};
#else
int __libc_current_sigrtmin(void), __libc_current_sigrtmax(void);
#define SIGRTMIN (__libc_current_sigrtmin())
#define SIGRTMAX (__libc_current_sigrtmax())
#endif
