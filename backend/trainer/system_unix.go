//go:build unix

package trainer

import (
	"os/exec"
	"syscall"
)

var diskFull = []error{syscall.ENOSPC, syscall.EDQUOT}

// startLow starts a process at low priority. Linux keeps one for each thread, so it is set for a whole process group.
func startLow(child *exec.Cmd) error {
	const nice = 10
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, nice) // refused if ours is lower still
	return nil
}
