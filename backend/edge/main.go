//go:build js && wasm

// Command edge is the API on Cloudflare Workers. worker.ts starts it afresh for each request, and serves the page.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/syumai/workers"
	"github.com/syumai/workers/cloudflare"

	"cmend/backend/api"
	"cmend/backend/internal/origins"
	"cmend/internal/engine"
	"cmend/internal/model/weights"
	"cmend/internal/source"
)

// maxBytes keeps a request well within a worker's 128 MB. Go needs about 260 bytes for each byte of a program.
const maxBytes = 64 << 10

var errTooLarge = &api.Error{Status: http.StatusRequestEntityTooLarge, Message: "This is larger than 64 KB, the most that the edge checks without a backend."}

// edge is settings.json, as far as the API needs it, and the way to the backend.
type edge struct {
	Dialect  source.Dialect `json:"dialect"`
	SendCode bool           `json:"send_code"`
	Tests    []api.Test     `json:"tests"`
	Compare  string         `json:"compare"`
	backend  backend
}

func main() {
	handler, err := routes()
	if err != nil {
		handler = &api.Error{Status: http.StatusInternalServerError, Message: fmt.Sprintf("This worker is set up wrongly: %v.", err)}
	}
	workers.Serve(handler)
}

func routes() (http.Handler, error) {
	e := edge{SendCode: true, backend: backend(cloudflare.Getenv("BACKEND"))}
	if err := json.Unmarshal([]byte(cloudflare.Getenv("SETTINGS")), &e); err != nil {
		return nil, fmt.Errorf("settings.json: %w", err)
	}
	sites, err := origins.New(strings.Fields(strings.ReplaceAll(cloudflare.Getenv("ALLOW_ORIGINS"), ",", " ")))
	if err != nil {
		return nil, fmt.Errorf("ALLOW_ORIGINS: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", &api.Error{Status: http.StatusNotFound, Message: "There is nothing at this address; the edge has no websocket, so use POST /api/v1/fix."})
	mux.Handle("/healthz", sites.Explain(api.Health(e.state)))
	for name, job := range map[string]api.Job{"fix": e.fix, "run": e.passOn("run"), "locate": e.passOn("locate")} {
		var handler http.Handler = job
		if !e.SendCode {
			handler = api.ErrForbidden
		}
		mux.Handle("/api/v1/"+name, sites.Guard(handler))
	}
	return mux, nil
}

func (e edge) state() api.State {
	switch {
	case !e.SendCode:
		return api.State{Checker: "quick", Compiler: "forbidden"}
	case e.backend == "":
		return api.State{Checker: "quick", Compiler: "off"}
	}
	return e.backend.state()
}

// fix gives the quick tier's answer if it is sure, and the backend's otherwise. If the backend fails, for
// whatever reason, the quick answer stands.
func (e edge) fix(ctx context.Context, request api.Request) (any, error) {
	program, err := request.Program(engine.Request{Dialect: e.Dialect})
	if err != nil {
		return nil, err
	}
	tooLarge := len(program.Code)+len(request.Course) > maxBytes
	if request.Confirm || tooLarge {
		if answer, err := e.backend.ask("fix", request, program.Dialect); err == nil {
			return answer, nil
		}
	}
	if tooLarge {
		return nil, errTooLarge
	}
	proposer, err := engine.LoadProposer(weights.Edit)
	if err != nil {
		return nil, err
	}
	quick, err := engine.Engine{Proposer: proposer}.Fix(ctx, program)
	if err == nil && !quick.Sure && !request.Confirm {
		if answer, err := e.backend.ask("fix", request, program.Dialect); err == nil {
			return answer, nil
		}
	}
	return quick, err
}

// passOn is for the jobs that need clang.
func (e edge) passOn(job string) api.Job {
	return func(_ context.Context, request api.Request) (any, error) {
		program, err := request.Program(engine.Request{Dialect: e.Dialect})
		if err != nil {
			return nil, err
		}
		if job == "locate" && request.Tests == nil {
			request.Tests = e.Tests
		}
		request.Compare = cmp.Or(request.Compare, e.Compare)
		return e.backend.ask(job, request, program.Dialect)
	}
}
