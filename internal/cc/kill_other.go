//go:build !unix

package cc

import "os/exec"

// killChildrenToo does nothing where there are no process groups: only the compiler's driver is killed.
func killChildrenToo(*exec.Cmd) {}
