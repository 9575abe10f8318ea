package main

import (
	"errors"
	"fmt"

	"github.com/prometheus/procfs"
)

// twoCores names the first two cores that this process may use, as taskset does.
func twoCores() (cores [2]string, err error) {
	self, err := procfs.Self()
	if err != nil {
		return cores, err
	}
	status, err := self.NewStatus()
	if len(status.CpusAllowedList) < 2 {
		return cores, errors.Join(errors.New("this needs two cores"), err)
	}
	return [2]string{fmt.Sprint(status.CpusAllowedList[0]), fmt.Sprint(status.CpusAllowedList[1])}, nil
}

// stat is the zero value if there is no such process.
func stat(pid int) (s procfs.ProcStat) {
	if p, err := procfs.NewProc(pid); err == nil {
		s, _ = p.Stat()
	}
	return s
}

func running(s procfs.ProcStat) bool {
	now := stat(s.PID)
	return now.PID != 0 && now.Starttime == s.Starttime && now.State != "Z"
}

// descendants gives a process's children, and theirs.
func descendants(pid int) (found []procfs.ProcStat) {
	all, _ := procfs.AllProcs()
	children := map[int][]procfs.ProcStat{}
	for _, p := range all {
		if s, err := p.Stat(); err == nil {
			children[s.PPID] = append(children[s.PPID], s)
		}
	}
	found = children[pid]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found
}

// residentBytes adds up a process and its descendants, so pages that they share count once for each.
func residentBytes(pid int) (total int) {
	for _, s := range append(descendants(pid), stat(pid)) {
		total += s.ResidentMemory()
	}
	return total
}

// treeCPU is the seconds that a process and its living descendants have computed.
func treeCPU(pid int) (total float64) {
	for _, s := range append(descendants(pid), stat(pid)) {
		total += s.CPUTime()
	}
	return total
}
