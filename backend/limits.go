package backend

import (
	"time"

	"cmend/backend/internal/quota"
	"cmend/backend/work"
)

// limits are stated in docs/api.md. Those for one address allow for a whole class behind it.
type limits struct {
	room     map[work.Lane]int // jobs that may wait for their turn
	roomEach int               // the same for each job at work, if that comes to more
	wait     time.Duration     // for a turn. It is well below job, so that no turn starts with too little time to be of use.
	job      time.Duration     // its wait included

	cacheBytes int
	cacheLife  time.Duration

	addressRate, clientRate pace // jobs
	socketRate              pace // messages, of which each messageUnit bytes count as one more
	perSocket               int  // unanswered requests

	connections, sockets quota.Limits
	// The first smallBytes of a request and its answer count as small, so that large ones cannot crowd out a class.
	small, large quota.Limits

	transfer time.Duration // to read one request or write one reply
	idle     time.Duration // before a silent connection is closed
	drain    time.Duration // for the work in hand at shutdown
}

// pace is a token bucket's.
type pace struct{ perSecond, burst int }

const (
	smallBytes  = 64 << 10
	messageUnit = 32 << 10
)

func defaultLimits() limits {
	return limits{
		room:        map[work.Lane]int{work.Fix: 256, work.Run: 128, work.Locate: 64},
		roomEach:    16,
		wait:        work.JobTime / 2,
		job:         work.JobTime,
		cacheBytes:  32 << 20,
		cacheLife:   10 * time.Minute,
		addressRate: pace{1000, 3000},
		clientRate:  pace{50, 300},
		socketRate:  pace{100, 600},
		perSocket:   32,
		connections: quota.Limits{Total: 10000, PerAddress: 6000},
		sockets:     quota.Limits{Total: 8000, PerAddress: 5000},
		small:       quota.Limits{Total: 48 << 20, PerAddress: 32 << 20},
		large:       quota.Limits{Total: 64 << 20, PerAddress: 48 << 20},
		transfer:    30 * time.Second,
		idle:        90 * time.Second,
		drain:       10 * time.Second,
	}
}
