// Package backend is the server: the page's files, the HTTP routes, the websocket and the metrics.
package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"cmend/backend/api"
	"cmend/backend/internal/origins"
	"cmend/internal/engine"
	"cmend/internal/run"
	"cmend/internal/source"
)

// Config is what a server is made of.
type Config struct {
	// Page holds the files of dist/.
	Page fs.FS
	// Proposer, Second and Alone are those of engine.Engine.
	Proposer engine.Proposer
	Second   engine.Proposer
	Alone    engine.Repairer
	Dialect  source.Dialect
	// Tests and Compare are for the page, and for a locate that brings none of its own.
	Tests   []run.Test
	Compare run.Compare
	// ForbidCode makes the page send no code, and the API refuse any.
	ForbidCode bool
	// StartCompiler may take minutes, during which the quick tier answers. Nil means the quick tier alone.
	StartCompiler func(context.Context) (engine.Compiler, error)
	// StartSandbox is called once, for the first program that is to run. Nil means that none can.
	StartSandbox func() (*run.Builder, error)
	// AllowOrigins are the other sites whose pages may use the API, such as "https://cs.example.edu".
	AllowOrigins []string
	Log          *slog.Logger
}

// maxServedTests is in bytes of JSON. The page sends the tests back, in one message with its program.
const maxServedTests = 4 << 20

type limits struct {
	fix, run, locate poolLimits
	starting         time.Duration // for the sandbox to start, before a job is refused
	perSocket        int           // unanswered requests on one websocket
	transfer         time.Duration // to read one request or write one reply
	idle             time.Duration // before a silent connection is closed
	drain            time.Duration // for the work in hand at shutdown
}

func defaultLimits() limits {
	cpus := runtime.GOMAXPROCS(0)
	return limits{
		fix:       poolLimits{running: cpus, waiting: 256, timeout: time.Minute},
		run:       poolLimits{running: max(cpus/2, 1), waiting: 128, timeout: time.Minute},
		locate:    poolLimits{running: max(cpus/2, 1), waiting: 128, timeout: time.Minute},
		starting:  10 * time.Second,
		perSocket: 32,
		transfer:  30 * time.Second,
		idle:      90 * time.Second,
		drain:     10 * time.Second,
	}
}

// Server serves once.
type Server struct {
	config  Config
	limits  limits
	routes  map[string]http.Handler
	jobs    *jobs
	sockets *sockets
}

// New checks config and makes a server of it.
func New(config Config) (*Server, error) {
	return newServer(config, defaultLimits())
}

func newServer(config Config, limits limits) (*Server, error) {
	sites, err := origins.New(config.AllowOrigins)
	if err != nil {
		return nil, err
	}
	if served, _ := json.Marshal(config.Tests); len(served) > maxServedTests {
		return nil, fmt.Errorf("the course's tests come to more than %d MB, the most that a page is given; serve a course file with fewer or smaller ones", maxServedTests>>20)
	}
	files, err := newFiles(config)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	metrics := newMetrics()
	jobs := newJobs(config, limits, metrics)
	sockets := &sockets{jobs: jobs.byName(), limits: limits, open: metrics.sockets, draining: make(chan struct{})}
	takesCode := func(next http.Handler) http.Handler {
		if config.ForbidCode {
			next = api.ErrForbidden
		}
		return sites.Guard(next)
	}

	routes := map[string]http.Handler{
		"/":          metrics.route("page", files),
		"/api/v1/ws": takesCode(sockets),
		"/healthz":   metrics.route("healthz", sites.Explain(api.Health(jobs.state))),
		"/metrics":   metrics.handler(),
	}
	for name, job := range jobs.byName() {
		routes["/api/v1/"+name] = metrics.route(name, takesCode(job))
	}
	return &Server{config, limits, routes, jobs, sockets}, nil
}

// Serve answers on listener until ctx ends, then finishes the work in hand and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// Work outlives ctx, so that it can drain, and no longer than this function.
	work, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	mux := http.NewServeMux()
	for path, handler := range s.routes {
		mux.Handle(path, handler)
	}
	server := &http.Server{
		Handler:           mux,
		BaseContext:       func(net.Listener) context.Context { return work },
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.limits.transfer,
		WriteTimeout:      5 * time.Minute, // the engine is megabytes, and a classroom's network is slow
		IdleTimeout:       s.limits.idle,
	}
	if s.config.StartCompiler != nil {
		go s.jobs.startCompiler(work)
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	close(s.sockets.draining)
	s.config.Log.Info("stopping")
	deadline, cancel := context.WithTimeout(work, s.limits.drain)
	defer cancel()
	if server.Shutdown(deadline) != nil || s.sockets.wait(deadline) != nil {
		s.config.Log.Warn("stopped with requests unanswered")
	}
	return server.Close()
}
