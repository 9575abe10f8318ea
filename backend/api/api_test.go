package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"cmend/internal/engine"
)

func call(handler http.Handler, method, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequest(method, "/", strings.NewReader(body)))
	return recorder
}

func returning(err error) http.Handler {
	return Fix(func(_ context.Context, code string) (engine.Answer, error) {
		return engine.Answer{Status: engine.OK, Code: code}, err
	})
}

func TestFixPassesTheCodeOnUnchanged(t *testing.T) {
	for _, code := range []string{"#include <é.h>\r\n\t😀", strings.Repeat("<", engine.MaxBytes)} {
		body, _ := json.Marshal(map[string]string{"code": code, "unknown": "is ignored"})
		got := call(returning(nil), "POST", string(body))
		var answer engine.Answer
		if err := json.Unmarshal(got.Body.Bytes(), &answer); err != nil || got.Code != 200 || answer.Code != code {
			t.Errorf("%.30q: status %d, error %v, code %.30q", code, got.Code, err, answer.Code)
		}
	}
}

func TestFixExplainsFailures(t *testing.T) {
	const valid = `{"code": "x"}`
	for _, c := range []struct {
		name, method, body string
		err                error
		status             int
		says               string
	}{
		{"wrong method", "GET", "", nil, 405, "POST"},
		{"no body", "POST", "", nil, 400, "must be JSON"},
		{"not JSON", "POST", "int main() {}", nil, 400, "must be JSON"},
		{"no code", "POST", `{}`, nil, 400, "must be JSON"},
		{"code is a number", "POST", `{"code": 1}`, nil, 400, "must be JSON"},
		{"tests are a folder", "POST", `{"code": "x", "tests": "tests"}`, nil, 400, `"tests" has the wrong type`},
		{"trailing text", "POST", valid + "x", nil, 400, "must be JSON"},
		{"Latin-1", "POST", "{\"code\": \"\xe9\"}", nil, 400, "UTF-8"},
		{"huge body", "POST", strings.Repeat(" ", MaxMessageBytes+1), nil, 413, "1 MB"},
		{"huge program", "POST", valid, engine.ErrTooLarge, 413, "1 MB"},
		{"empty", "POST", valid, engine.ErrEmpty, 400, "There is no code"},
		{"binary", "POST", valid, engine.ErrBinary, 400, "binary"},
		{"the server's fault", "POST", valid, errors.New("private"), 500, "The server failed"},
	} {
		got := call(returning(c.err), c.method, c.body)
		var reply Error
		err := json.Unmarshal(got.Body.Bytes(), &reply)
		if err != nil || got.Code != c.status || !strings.Contains(reply.Message, c.says) || !strings.HasSuffix(reply.Message, ".") {
			t.Errorf("%s: got %d %s, want %d and a sentence with %q", c.name, got.Code, got.Body, c.status, c.says)
		}
	}
}

func TestHealth(t *testing.T) {
	health := Health(func() State { return State{Checker: "quick", Compiler: "starting"} })
	const want = `{"checker":"quick","compiler":"starting","status":"ok"}` + "\n"
	if got := call(health, "GET", ""); got.Code != 200 || got.Body.String() != want {
		t.Errorf("GET: %d %s", got.Code, got.Body)
	}
	if got := call(health, "POST", ""); got.Code != 405 || got.Header().Get("Allow") != "GET, HEAD" {
		t.Errorf("POST: %d %v", got.Code, got.Header())
	}
}
