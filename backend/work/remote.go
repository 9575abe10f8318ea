package work

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/class"
	"cmend/backend/cluster"
	"cmend/internal/engine"
)

// heardFor is how long a worker counts after its last answer.
const heardFor = time.Minute

// receipt is a worker's reply.
type receipt struct {
	Result
	NoModel bool // the job's model is not in NATS
	Worker  seat
}

// seat is a worker's part in one lane.
type seat struct {
	Name  string
	Lane  Lane
	Slots int
}

// Remote hands jobs to the workers of a cluster. While there is none, the quick tier answers fixes here.
type Remote struct {
	cluster *cluster.Cluster
	quick   *Local
	log     *slog.Logger
	putting sync.Mutex

	mutex             sync.Mutex
	checker, compiler string
	heard             map[seat]time.Time
}

// NewRemote starts nothing. Of quick, only the proposer is used.
func NewRemote(c *cluster.Cluster, quick engine.Engine, log *slog.Logger) *Remote {
	quick.Compiler = nil
	return &Remote{
		cluster: c, quick: NewLocal(Options{Engine: quick, Log: log}), log: log,
		checker: pooledClang{}.Name(), compiler: "starting", heard: map[seat]time.Time{},
	}
}

// Run watches for workers until ctx ends.
func (r *Remote) Run(ctx context.Context) {
	for misses := 0; ; {
		there, _ := r.cluster.HasWorker(ctx, string(Fix)) // without NATS there is none
		if misses++; there {
			misses = 0
		}
		r.mutex.Lock()
		was := r.compiler
		if there {
			r.compiler = "ready"
		} else if was == "ready" && misses >= 3 { // jobs wait out a shorter gap
			r.compiler = "failed"
		}
		if r.compiler != was {
			r.log.Info("the cluster has changed", "has_worker", there)
		}
		maps.DeleteFunc(r.heard, func(_ seat, at time.Time) bool { return time.Since(at) > heardFor })
		r.mutex.Unlock()
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return
		}
	}
}

// State is as for Local. The compiler is "starting" until there is a worker, and "failed" when all have gone.
func (r *Remote) State() (checker, compiler string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.compiler != "ready" {
		return "quick", r.compiler
	}
	return r.checker, r.compiler
}

// Slots is how many jobs of a lane to have in the cluster. NATS's queue is first come, first served, so the wait
// should be in the server's fair one. Twice what the known workers can do keeps them busy, and lets a new one be heard.
func (r *Remote) Slots(lane Lane) int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	slots := 0
	for worker := range r.heard {
		if worker.Lane == lane {
			slots += worker.Slots
		}
	}
	return max(2*slots, 4)
}

// Collectors returns none, as the children are the workers'.
func (*Remote) Collectors() []prometheus.Collector { return nil }

// Do has a worker do a job.
func (r *Remote) Do(ctx context.Context, job Job) Result {
	if _, compiler := r.State(); compiler != "ready" && job.Lane == Fix {
		return r.quick.Do(ctx, job)
	} else if compiler != "ready" {
		return Failure(errNoWorker)
	}
	got, err := r.send(ctx, job)
	if got.NoModel {
		if err = r.put(ctx, job.Model); err == nil {
			got, err = r.send(ctx, job)
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return Failure(err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.heard[got.Worker] = time.Now(); got.Checker != "" && got.Checker != "quick" {
		r.checker = got.Checker
	}
	return got.Result
}

func (r *Remote) send(ctx context.Context, job Job) (receipt, error) {
	job.Model = idOnly(job.Model)
	answer, err := r.cluster.Do(ctx, string(job.Lane), encode(job))
	if err != nil {
		return receipt{}, err
	}
	return decode[receipt](answer)
}

// put waits until a worker misses a model, so that a NATS that has lost its disk is no special case.
func (r *Remote) put(ctx context.Context, model *class.Model) error {
	r.putting.Lock()
	defer r.putting.Unlock()
	return r.cluster.PutModel(ctx, model.ID, model.Weights)
}
