package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cmend/backend/api"
	"cmend/backend/class"
	"cmend/backend/store"
)

const prefix = "/api/v1/admin/"

var (
	errRoute    = refusal(http.StatusNotFound, "There is no such admin route.")
	errSettings = refusal(http.StatusBadRequest, `The settings must be {"keep_code": true} or {"keep_code": false}.`)
)

// route answers a request itself, unless it returns an error.
type route func(http.ResponseWriter, *http.Request) error

func (a *Admin) routes() http.Handler {
	mux := http.NewServeMux()
	add := func(method, path string, serve route) { mux.Handle(prefix+path, a.needToken(a.only(method, serve))) }
	add("GET", "state", a.getState)
	add("POST", "jobs", a.postJob)
	add("POST", "jobs/{id}/cancel", a.change(func(r *http.Request) error { return a.jobs.cancel(r.PathValue("id")) }))
	add("GET", "models/{id}", a.getModel)
	add("POST", "models/{id}/promote", a.change(a.promote))
	add("POST", "models/rollback", a.change(func(*http.Request) error { return a.serve(a.store.RollBack) }))
	add("PUT", "settings", a.change(a.putSettings))
	add("DELETE", "pairs", a.change(func(*http.Request) error { return a.tally.deletePairs() }))
	add("DELETE", "counts", a.change(func(*http.Request) error { return a.tally.deleteCounts() }))
	mux.HandleFunc(prefix+"ws", a.socket) // a browser cannot give a websocket a header, so the token is its first message
	mux.Handle("/", a.needToken(errRoute))
	return needOwnOrigin(mux)
}

// only checks the method here, as the mux's own refusal is not JSON.
func (a *Admin) only(method string, serve route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != method {
			w.Header().Set("Allow", method)
			refusal(http.StatusMethodNotAllowed, "This route takes only %s.", method).ServeHTTP(w, r)
		} else if err := serve(w, r); err != nil {
			a.explain(err).ServeHTTP(w, r)
		}
	})
}

// change is a route that answers with the new state.
func (a *Admin) change(do func(*http.Request) error) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := do(r); err != nil {
			return err
		}
		a.changes.announce()
		return a.getState(w, r)
	}
}

func (a *Admin) getState(w http.ResponseWriter, _ *http.Request) error {
	_ = a.tally.flush() // on a full disk the state is still worth having, and Run logs the failure
	state, err := a.state()
	if err == nil {
		writeJSON(w, http.StatusOK, state)
	}
	return err
}

func (a *Admin) getModel(w http.ResponseWriter, r *http.Request) error {
	model, err := a.store.Weights(r.PathValue("id"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(model.Weights)))
	w.Header().Set("Content-Disposition", `attachment; filename="`+model.ID+`.safetensors"`)
	_, _ = w.Write(model.Weights) // the client may have gone
	return nil
}

func (a *Admin) promote(r *http.Request) error {
	if a.jobs.base == nil {
		return errNoBase
	}
	return a.serve(func() (*class.Model, error) { return a.store.Promote(r.PathValue("id")) })
}

func (a *Admin) putSettings(r *http.Request) error {
	var settings struct {
		KeepCode *bool `json:"keep_code"`
	}
	if json.NewDecoder(io.LimitReader(r.Body, 1<<10)).Decode(&settings) != nil || settings.KeepCode == nil {
		return errSettings
	}
	return a.tally.setKeep(*settings.KeepCode)
}

// explain chooses the status and the sentence. The reader has the token, so the server's own failures are no secret.
func (a *Admin) explain(err error) *api.Error {
	if known, ok := errors.AsType[*api.Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return refusal(http.StatusNotFound, "No job or model has that id.")
	case errors.Is(err, store.ErrEnded):
		return refusal(http.StatusConflict, "That job has already ended.")
	case errors.Is(err, store.ErrNonePromoted):
		return refusal(http.StatusConflict, "The server's own model is serving, so there is nothing to roll back.")
	}
	a.log.Error("an admin request failed", "error", err)
	if store.DiskFull(err) {
		return refusal(http.StatusInsufficientStorage, "The server's disk is full, so nothing was changed; free some space and try again.")
	}
	return refusal(http.StatusInternalServerError, "The server failed: %v.", err)
}

func refusal(status int, format string, args ...any) *api.Error {
	return &api.Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// maxLabel is in bytes.
const maxLabel = 100

// label makes someone's name for a job or an assignment fit to store and show: one short line of UTF-8.
func label(name string) string {
	var kept strings.Builder
	for _, r := range strings.TrimSpace(name) {
		if kept.Len()+utf8.RuneLen(r) > maxLabel {
			break
		}
		if !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r) {
			kept.WriteRune(r)
		}
	}
	return strings.TrimSpace(kept.String())
}
