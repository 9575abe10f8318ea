// Package backend is the server: the page's files, the HTTP routes, the websocket and the metrics.
package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"cmend/backend/api"
	"cmend/backend/internal/origins"
	"cmend/backend/internal/quota"
	"cmend/backend/work"
)

// maxServedTests is in bytes of JSON. The page sends the tests back, in one message with its program.
const maxServedTests = 4 << 20

// Server serves once.
type Server struct {
	config      Config
	limits      limits
	routes      map[string]http.Handler
	jobs        *jobs
	sockets     *sockets
	connections *quota.Quota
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
	if config.BehindProxy { // whose address every connection has
		limits.connections.PerAddress = limits.connections.Total + 1
	}
	metrics, connections := newMetrics(), quota.New(limits.connections)
	metrics.gauge("cmend_connections", "Open connections, websockets included.", nil, connections.Held)
	jobs := newJobs(config, limits, metrics)
	sockets := newSockets(jobs)
	takesCode := func(next http.Handler) http.Handler {
		if config.ForbidCode {
			next = api.ErrForbidden
		}
		return sites.Guard(next)
	}

	routes := map[string]http.Handler{
		"/":              metrics.route("page", files),
		"/api/v1/ws":     takesCode(sockets),
		"/api/v1/admin/": errNoAdmin,
		"/healthz":       metrics.route("healthz", sites.Explain(api.Health(jobs.state))),
		"/metrics":       metrics.handler(),
	}
	if config.Class != nil {
		routes["/api/v1/admin/"] = config.Class
	}
	for _, lane := range work.Lanes {
		routes["/api/v1/"+string(lane)] = metrics.route(string(lane), takesCode(jobs.route(lane)))
	}
	return &Server{config, limits, routes, jobs, sockets, connections}, nil
}

// Serve answers on listener until ctx ends, then finishes the work in hand and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// Work outlives ctx, so that it can drain, and no longer than this function.
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	defer background.Wait()
	defer stopWork()
	defer s.jobs.abandon()
	background.Go(func() { s.config.Workers.Run(working) })
	if s.config.Class != nil {
		background.Go(func() {
			if err := s.config.Class.Run(working); err != nil {
				s.config.Log.Error("the instructor's side has stopped", "error", err)
			}
		})
	}

	mux := http.NewServeMux()
	for path, handler := range s.routes {
		mux.Handle(path, handler)
	}
	server := &http.Server{
		Handler:           mux,
		BaseContext:       func(net.Listener) context.Context { return working },
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    32 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.limits.transfer,
		WriteTimeout:      5 * time.Minute, // the engine is megabytes, and a classroom's network is slow
		IdleTimeout:       s.limits.idle,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(boundedListener{listener, s.connections, make(chan struct{}, 256)}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.drain(working, server)
	return server.Close()
}

// drain finishes what it can in time, and tells the rest to try again.
func (s *Server) drain(ctx context.Context, server *http.Server) {
	close(s.sockets.draining)
	s.config.Log.Info("stopping")
	defer time.AfterFunc(s.limits.drain, s.jobs.abandon).Stop()
	ctx, cancel := context.WithTimeout(ctx, s.limits.drain+2*time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil || s.sockets.wait(ctx) != nil {
		s.config.Log.Warn("stopped with connections still in use")
	}
}
