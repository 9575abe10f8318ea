//go:build unix

package cc

import (
	"os/exec"
	"syscall"
)

// killChildrenToo makes a cancellation reach cc1, which does the work and would outlive gcc.
func killChildrenToo(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
