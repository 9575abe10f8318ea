//go:build unix

package procs

import (
	"os"
	"runtime"
	"syscall"
)

// Executable is, on Linux, the file that this process runs even after an upgrade has replaced it.
func Executable() (string, error) {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil && runtime.GOOS == "linux" {
		return self, nil
	}
	return os.Executable()
}

// takeName keeps ps and top from calling a child "exe".
func takeName() {
	if runtime.GOOS == "linux" {
		_ = os.WriteFile("/proc/self/comm", []byte("cmend"), 0)
	}
}

// ownGroup keeps a terminal's Ctrl-C from a child, even before that can ignore it.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// lowerPriority leaves a child a quarter of a core that it has to share: any less, and an honest program could pass
// the sandbox's time limit. It names the group because on Linux a priority belongs to one thread.
func lowerPriority(pid int) {
	_ = syscall.Setpriority(syscall.PRIO_PGRP, pid, 5) // refused if it is lower already
}
