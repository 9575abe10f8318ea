//go:build js && wasm

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/syumai/workers/cloudflare"
	"github.com/syumai/workers/cloudflare/fetch"

	"cmend/backend/api"
	"cmend/internal/source"
)

var errBackend = &api.Error{Status: http.StatusServiceUnavailable, Message: "The server behind this one gave no usable answer; try again in a moment."}

// backend is the address of a cmend serve, or empty.
type backend string

// ask passes on a request, with the whole of the course that the edge would have judged it by.
func (b backend) ask(job string, request api.Request, dialect source.Dialect) (answer json.RawMessage, err error) {
	if b == "" {
		return nil, api.ErrNoSandbox
	}
	if request.Course, err = json.Marshal(dialect); err != nil {
		return nil, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	status, answer := b.call(http.MethodPost, "/api/v1/"+job, bytes.NewReader(body))
	var reply struct {
		Error  string
		Status string
		Help   source.Help
	}
	switch err := json.Unmarshal(answer, &reply); {
	case err == nil && status >= http.StatusBadRequest && reply.Error != "":
		return nil, &api.Error{Status: status, Message: reply.Error}
	case err != nil || status != http.StatusOK || reply.Status == "":
		return nil, errBackend
	case dialect.Help != "" && slices.Index(source.HelpSteps, reply.Help) > slices.Index(source.HelpSteps, dialect.Help):
		return nil, errBackend // it is too old to read a request's course
	}
	return answer, nil
}

func (b backend) state() api.State {
	var health api.State
	if _, body := b.call(http.MethodGet, "/healthz", nil); json.Unmarshal(body, &health) != nil || health.Compiler == "" {
		return api.State{Checker: "quick", Compiler: "failed"}
	}
	return health
}

// call returns no body if anything goes wrong. The NETWORK binding holds the time limit.
func (b backend) call(method, path string, body io.Reader) (status int, answer []byte) {
	request, err := http.NewRequest(method, strings.TrimSuffix(string(b), "/")+path, body)
	if err != nil {
		return 0, nil
	}
	// The transport alone, because an http.Client links all of TLS.
	transport := fetch.NewClient(fetch.WithBinding(cloudflare.GetBinding("NETWORK"))).HTTPClient(fetch.RedirectModeManual).Transport
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(response.Body); err != nil {
		return 0, nil
	}
	return response.StatusCode, answer
}
