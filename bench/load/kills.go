package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/prometheus/procfs"
)

// killChild kills the server's processes that hold clang, all at once.
func killChild(b *bench) (row, error) {
	i, err := b.classroom()
	if err != nil {
		return row{}, err
	}
	return i.endure(fault{victim: "the server's clang processes", revive: func() error { return nil }, kill: func() error {
		killed := 0
		for _, s := range descendants(i.server.pid()) {
			// The handle is taken before the check, so that it cannot be of a later process with the same number.
			if child, err := os.FindProcess(s.PID); err == nil && holdsClang(s.PID) && running(s) && child.Kill() == nil {
				killed++
			}
		}
		if killed == 0 {
			return errors.New("the server has no process that holds clang")
		}
		return nil
	}})
}

// killWorker kills two workers in turn, so the other takes over.
func killWorker(b *bench) (row, error) {
	nats, err := b.nats()
	if err != nil {
		return row{}, err
	}
	var workers [2]*process
	for n := range workers {
		if workers[n], err = b.worker(anyCore, nats); err != nil {
			return row{}, err
		}
	}
	i, err := b.classroom("--nats", nats.URL)
	if err != nil {
		return row{}, err
	}
	return i.endure(fault{victim: "a `cmend worker`", kill: func() error { return i.orphan(workers[0]) }, revive: func() error {
		_, err := workers[0].start(workerReady)
		slices.Reverse(workers[:])
		return err
	}})
}

func killNATS(b *bench) (row, error) {
	nats, err := b.nats()
	if err == nil {
		_, err = b.worker(anyCore, nats)
	}
	if err != nil {
		return row{}, err
	}
	i, err := b.classroom("--nats", nats.URL)
	if err != nil {
		return row{}, err
	}
	return i.endure(fault{victim: "NATS", revive: nats.Restart, kill: func() error {
		nats.Kill()
		sleep(b.ctx, time.Second)
		return nil
	}})
}

func killServer(b *bench) (row, error) {
	i, err := b.classroom()
	if err != nil {
		return row{}, err
	}
	return i.endure(fault{victim: "the server", kill: func() error { return i.orphan(i.server.process) }, revive: i.server.start, dropsConnections: true})
}

// orphan kills a process, and checks that its children follow it.
func (b *bench) orphan(p *process) error {
	children := descendants(p.pid())
	p.kill()
	return b.until("a killed process's children had gone", time.Minute, func() bool { return !slices.ContainsFunc(children, running) })
}

func holdsClang(pid int) bool {
	p, err := procfs.NewProc(pid)
	if err != nil {
		return false
	}
	args, _ := p.CmdLine()
	return slices.Contains(args, "clang-child")
}
