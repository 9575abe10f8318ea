// Package api holds the plain HTTP routes. It imports only the engine, so any host can serve them.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"cmend/internal/engine"
)

// MaxMessageBytes fits the largest program even if JSON spends six bytes, \u00XX, on each of its bytes.
const MaxMessageBytes = 6*engine.MaxBytes + 1024

// Request is the body of a POST, and the same fields of a websocket's message.
type Request struct {
	Code *string `json:"code"`
	// Course amends the server's dialect for this request.
	Course json.RawMessage `json:"course,omitempty"`
	// Confirm asks for a compiler's word even on a sure answer. Only the edge would otherwise do without.
	Confirm bool `json:"confirm,omitempty"`
	// Attention asks where the network looked for each fix.
	Attention bool `json:"attention,omitempty"`
	// Stdin is for run.
	Stdin string `json:"stdin,omitempty"`
	// Tests and Compare are for locate. Each that is left out is the server's course's.
	Tests   []Test `json:"tests,omitzero"`
	Compare string `json:"compare,omitempty"`
	// Client is an id that a page makes up for one visit. It tells apart the students behind one address.
	Client string `json:"client,omitempty"`
	// Assignment is what the instructor's counts file a fix under.
	Assignment string `json:"assignment,omitempty"`
	// Told says that the page shows the student that code is kept.
	Told bool `json:"told,omitempty"`
}

// The most bytes of Request's Client and Assignment.
const (
	maxClient     = 64
	maxAssignment = 100
)

// Test is an input, and the output that it should give.
type Test struct {
	Name   string  `json:"name,omitempty"`
	Stdin  string  `json:"stdin,omitempty"`
	Stdout *string `json:"stdout"`
}

// Program returns the engine's request, in the dialect of course as this request amends it.
func (r Request) Program(course engine.Request) (engine.Request, error) {
	if len(r.Client) > maxClient || len(r.Assignment) > maxAssignment {
		return engine.Request{}, BadRequest(fmt.Errorf("a client's id may have %d bytes, and an assignment's name %d", maxClient, maxAssignment))
	}
	dialect, err := course.Dialect.Amend(r.Course)
	if err != nil {
		return engine.Request{}, BadRequest(err)
	}
	return engine.Request{Code: *r.Code, Attention: r.Attention, Dialect: dialect}, nil
}

// Job answers one request, whose Code is not nil, with a value for JSON.
type Job func(ctx context.Context, request Request) (any, error)

// ServeHTTP serves the job's POST route.
func (job Job) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(w, r)
	if err != nil {
		AsError(err).ServeHTTP(w, r)
		return
	}
	answer, err := job(r.Context(), request)
	if err != nil {
		AsError(err).ServeHTTP(w, r)
		return
	}
	writeJSON(w, http.StatusOK, answer)
}

// FixFunc repairs one program as the course's dialect defines it.
type FixFunc func(ctx context.Context, code string) (engine.Answer, error)

// Fix serves POST /api/v1/fix for a host that has one course, and takes none from its requests.
func Fix(fix FixFunc) http.Handler {
	return Job(func(ctx context.Context, request Request) (any, error) { return fix(ctx, *request.Code) })
}

func readRequest(w http.ResponseWriter, r *http.Request) (Request, error) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", "POST")
		return Request{}, &Error{http.StatusMethodNotAllowed, "Send the program with POST."}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxMessageBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return Request{}, errTooLarge
	}
	if refusal, ok := errors.AsType[*Error](err); ok { // the host has no room for it
		return Request{}, refusal
	}
	if err != nil {
		return Request{}, &Error{http.StatusBadRequest, "The request broke off before its end; send it again."}
	}
	// The decoder would swap bad bytes for U+FFFD, and the answer would then be for another program.
	if !utf8.Valid(body) {
		return Request{}, &Error{http.StatusBadRequest, "The body is not UTF-8 text; send JSON in UTF-8."}
	}
	var request Request
	err = json.Unmarshal(body, &request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Request{}, &Error{http.StatusBadRequest, fmt.Sprintf("The body must be JSON as docs/api.md describes it; %.40q has the wrong type.", wrong.Field)}
	}
	if err != nil || request.Code == nil {
		return Request{}, &Error{http.StatusBadRequest, `The body must be JSON like {"code": "int main(void) { return 0; }"}.`}
	}
	return request, nil
}

// State is what /healthz says.
type State struct {
	// Checker judges a request now.
	Checker string `json:"checker"`
	// Compiler is "starting", "ready", "failed", "off", or "forbidden" if the course lets no code be sent.
	Compiler  string `json:"compiler"`
	KeepsCode bool   `json:"keeps_code,omitempty"`
}

// Health serves /healthz.
func Health(state func() State) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			(&Error{http.StatusMethodNotAllowed, "Ask for the server's health with GET."}).ServeHTTP(w, r)
			return
		}
		writeJSON(w, http.StatusOK, struct {
			State
			Status string `json:"status"`
		}{state(), "ok"})
	})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // keeps <stdio.h> readable
	_ = encoder.Encode(value)    // fails only when the client has gone
}
