package procs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestAChildOutlastsTheSignalsThatStartADrain(t *testing.T) {
	r := start(t, Options{Max: 1, Idle: time.Hour})
	pid := r.pid()
	if err := errors.Join(syscall.Kill(pid, syscall.SIGTERM), syscall.Kill(pid, syscall.SIGINT)); err != nil || r.pid() != pid {
		t.Errorf("got %v, or another child", err)
	}
}

func TestAFrozenChildIsKilledEvenWithAJobThatFillsItsPipe(t *testing.T) {
	r := start(t, Options{Max: 1, Idle: time.Hour, Grace: time.Millisecond})
	pid := r.pid()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	until(t, func() bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return bytes.Contains(status, []byte("(stopped)"))
	})
	short, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := r.Do(short, make([]byte, 4<<20)); err == nil || <-r.lost != Hung {
		t.Errorf("got %v", err)
	}
	r.pid()
}

func TestAChildEndsWithItsParentsPipe(t *testing.T) {
	if err := exec.Command(os.Args[0], "child", "").Run(); err != nil { // its input is at its end
		t.Error(err)
	}
}

func TestBackgroundChildrenGiveWay(t *testing.T) {
	pid := start(t, Options{Max: 1, Idle: time.Hour, Background: true}).pid()
	if priority, err := syscall.Getpriority(syscall.PRIO_PROCESS, pid); err != nil || 20-priority < 5 {
		t.Errorf("its nice is %d (%v)", 20-priority, err)
	}
}
