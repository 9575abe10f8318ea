package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"cmend/backend/api"
	"cmend/backend/class"
	"cmend/backend/internal/fair"
	"cmend/backend/internal/once"
	"cmend/backend/work"
	"cmend/internal/engine"
	"cmend/internal/engine/runner"
	"cmend/internal/run"
)

var errShare = &api.Error{Status: http.StatusTooManyRequests, Message: "The server is busy, and has several of your requests already; wait for those."}

// jobs takes a request of any route through the cache and its lane's queue to the workers.
type jobs struct {
	config  Config
	limits  limits
	clients *clients
	queues  map[work.Lane]*fair.Queue
	cache   *once.Cache[work.Result]
	metrics *metrics
	// abandoned ends when the server can wait no longer for the jobs in hand.
	abandoned context.Context
	abandon   func()
}

func newJobs(config Config, limits limits, metrics *metrics) *jobs {
	j := &jobs{
		config: config, limits: limits, metrics: metrics, clients: newClients(limits, config.BehindProxy),
		queues: map[work.Lane]*fair.Queue{}, cache: once.New[work.Result](limits.cacheBytes, limits.cacheLife),
	}
	j.abandoned, j.abandon = context.WithCancel(context.Background())
	for _, lane := range work.Lanes {
		queue, label := &fair.Queue{}, prometheus.Labels{"job": string(lane)}
		j.queues[lane] = queue
		metrics.gauge("cmend_queue_waiting", "Jobs that wait for their turn.", label, queue.Waiting)
		metrics.gauge("cmend_queue_working", "Jobs at work, or handed to the cluster.", label, queue.Working)
	}
	metrics.gauge("cmend_cache_bytes", "Answers in the cache.", nil, j.cache.Bytes)
	metrics.gauge("cmend_held_bytes", "Requests and answers under way.", nil, func() int { return j.clients.small.Held() + j.clients.large.Held() })
	metrics.registry.MustRegister(config.Workers.Collectors()...)
	return j
}

func (j *jobs) state() api.State {
	if j.config.ForbidCode {
		return api.State{Checker: "quick", Compiler: "forbidden"}
	}
	checker, compiler := j.config.Workers.State()
	return api.State{Checker: checker, Compiler: compiler, KeepsCode: j.config.keepsCode()}
}

// route serves a lane's POST route.
func (j *jobs) route(lane work.Lane) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held := j.clients.hold(j.clients.who(r))
		defer held.release()
		counted := r.WithContext(r.Context()) // a copy, as net/http looks at its own body afterwards
		counted.Body = io.NopCloser(heldReader{r.Body, held})
		api.Job(func(ctx context.Context, request api.Request) (any, error) {
			answer, err := j.answer(ctx, lane, request, held)
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(j.limits.transfer)) // the server's own stays otherwise
			return answer, err
		}).ServeHTTP(w, counted)
	})
}

// answer returns JSON, which it adds to held.
func (j *jobs) answer(ctx context.Context, lane work.Lane, request api.Request, held *hold) (json.RawMessage, error) {
	job, err := j.job(lane, request)
	if err != nil {
		return nil, err
	}
	began, who := time.Now(), held.who
	who.Client = cmp.Or(request.Client, who.Client)
	checker, _ := j.config.Workers.State()
	result := j.result(ctx, who, job, checker)
	result.Checker = cmp.Or(result.Checker, checker)
	took := time.Since(began)
	j.metrics.job(lane, result, took)
	result.Log(j.config.Log, lane, "bytes", len(job.Program.Code), "took", took.Round(time.Millisecond))
	if result.Error != nil {
		return nil, result.Error
	}
	if err := held.add(len(result.Answer)); err != nil {
		return nil, err
	}
	if lane == work.Fix && j.config.Class != nil {
		j.config.Class.Observe(class.Seen{
			Client: request.Client, Assignment: request.Assignment, Code: job.Program.Code, Told: request.Told,
			Passes: result.Outcome == string(engine.OK), Kinds: result.Kinds,
		})
	}
	return result.Answer, nil
}

// job fills in a request from the server's course, or refuses it.
func (j *jobs) job(lane work.Lane, request api.Request) (work.Job, error) {
	program, err := request.Program(engine.Request{Dialect: j.config.Dialect})
	if err != nil {
		return work.Job{}, err
	}
	job := work.Job{Lane: lane, Program: program, Model: j.config.promoted()}
	if lane == work.Run {
		job.Stdin = request.Stdin
	}
	if lane != work.Locate {
		return job, nil
	}
	job.Compare = cmp.Or(run.Compare(request.Compare), j.config.Compare)
	for _, test := range request.Tests {
		if test.Stdout == nil {
			return job, &api.Error{Status: http.StatusBadRequest, Message: `Each test must be JSON like {"name": "small", "stdin": "1 2", "stdout": "3"}.`}
		}
		job.Tests = append(job.Tests, run.Test{Name: test.Name, Stdin: test.Stdin, Stdout: *test.Stdout})
	}
	if request.Tests == nil {
		job.Tests = j.config.Tests
	}
	if err := (runner.LocateRequest{Tests: job.Tests, Compare: job.Compare}).Check(); err != nil {
		return job, api.BadRequest(err)
	}
	return job, nil
}

func (j *jobs) result(ctx context.Context, who fair.Who, job work.Job, checker string) work.Result {
	if !j.clients.allow(who) {
		return work.Failure(errRate)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, j.limits.job, work.ErrTimeout)
	defer cancel()
	for key := job.Key(checker); ; {
		result, source, err := j.cache.Do(ctx, key, func(ctx context.Context) (work.Result, int) {
			result := j.inTurn(ctx, who, job)
			if result.Checker != checker { // it changed meanwhile
				return result, 0
			}
			return result, len(result.Answer)
		})
		j.metrics.lookups.WithLabelValues(string(source)).Inc()
		if err != nil {
			return work.Failure(err)
		}
		// That another had too many requests in the queue says nothing of this client.
		if source != once.Shared || result.Error != errShare {
			return result
		}
	}
}

func (j *jobs) inTurn(ctx context.Context, who fair.Who, job work.Job) work.Result {
	// The job has a time of its own, as callers who keep joining it could otherwise keep it at work for ever.
	ctx, cancel := context.WithTimeoutCause(ctx, j.limits.job, work.ErrTimeout)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(j.abandoned, func() { stop(errStopping) })()

	queue := j.resized(job.Lane)
	waiting, cancel := context.WithTimeoutCause(ctx, j.limits.wait, work.ErrBusy)
	defer cancel()
	switch err := queue.Enter(waiting, who); {
	case errors.Is(err, fair.ErrFull):
		return work.Failure(work.ErrBusy)
	case errors.Is(err, fair.ErrShare):
		return work.Failure(errShare)
	case err != nil:
		return work.Failure(err)
	}
	defer func() { j.resized(job.Lane).Leave() }()
	return j.config.Workers.Do(ctx, job)
}

// resized returns a lane's queue, fitted to the workers, of whom a cluster may have gained or lost some.
func (j *jobs) resized(lane work.Lane) *fair.Queue {
	slots := j.config.Workers.Slots(lane)
	j.queues[lane].Resize(slots, max(j.limits.room[lane], slots*j.limits.roomEach))
	return j.queues[lane]
}
