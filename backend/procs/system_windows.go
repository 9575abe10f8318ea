package procs

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// Executable is the file that this process runs.
func Executable() (string, error) { return os.Executable() }

func takeName() {}

// ownGroup keeps a console's Ctrl-C from a child.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func lowerPriority(pid int) {
	if process, err := windows.OpenProcess(windows.PROCESS_SET_INFORMATION, false, uint32(pid)); err == nil {
		_ = windows.SetPriorityClass(process, windows.BELOW_NORMAL_PRIORITY_CLASS)
		_ = windows.CloseHandle(process)
	}
}
