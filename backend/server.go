// Package backend is the server: the page's files, the HTTP routes, the websocket and the metrics.
package backend

import (
	"context"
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
	"cmend/internal/source"
)

// Config is what a server is made of.
type Config struct {
	// Page holds the files of dist/.
	Page     fs.FS
	Proposer engine.Proposer
	Dialect  source.Dialect
	// ForbidCode makes the page send no code, and the API refuse any.
	ForbidCode bool
	// StartCompiler may take minutes, during which the quick tier answers. Nil means the quick tier alone.
	StartCompiler func(context.Context) (engine.Compiler, error)
	// AllowOrigins are the other sites whose pages may use the API, such as "https://cs.example.edu".
	AllowOrigins []string
	Log          *slog.Logger
}

type limits struct {
	running   int           // repairs at work at once
	waiting   int           // repairs that wait for their turn
	perSocket int           // unanswered requests on one websocket
	repair    time.Duration // for one repair, its wait included
	transfer  time.Duration // to read one request or write one reply
	idle      time.Duration // before a silent connection is closed
	drain     time.Duration // for the work in hand at shutdown
}

func defaultLimits() limits {
	return limits{
		running:   runtime.GOMAXPROCS(0),
		waiting:   256,
		perSocket: 32,
		repair:    60 * time.Second,
		transfer:  30 * time.Second,
		idle:      90 * time.Second,
		drain:     10 * time.Second,
	}
}

// Server serves once.
type Server struct {
	config  Config
	limits  limits
	handler http.Handler
	repairs *repairs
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
	files, err := newFiles(config)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	metrics := newMetrics()
	repairs := newRepairs(config, limits, metrics)
	jobs := map[string]api.Job{"fix": repairs.fix}
	sockets := &sockets{jobs: jobs, limits: limits, open: metrics.sockets, draining: make(chan struct{})}
	takesCode := func(next http.Handler) http.Handler {
		if config.ForbidCode {
			next = api.ErrForbidden
		}
		return sites.Guard(next)
	}

	mux := http.NewServeMux()
	mux.Handle("/", metrics.route("page", files))
	for name, job := range jobs {
		mux.Handle("/api/v1/"+name, metrics.route(name, takesCode(job)))
	}
	mux.Handle("/api/v1/ws", takesCode(sockets))
	mux.Handle("/healthz", metrics.route("healthz", sites.Explain(api.Health(repairs.state))))
	mux.Handle("/metrics", metrics.handler())
	return &Server{config, limits, mux, repairs, sockets}, nil
}

// Serve answers on listener until ctx ends, then finishes the work in hand and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// Work outlives ctx, so that it can drain, and no longer than this function.
	work, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	server := &http.Server{
		Handler:           s.handler,
		BaseContext:       func(net.Listener) context.Context { return work },
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.limits.transfer,
		WriteTimeout:      5 * time.Minute, // the engine is megabytes, and a classroom's network is slow
		IdleTimeout:       s.limits.idle,
	}
	if s.config.StartCompiler != nil {
		go s.repairs.startCompiler(work, s.config.StartCompiler)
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
