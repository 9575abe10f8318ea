package admin

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cmend/backend/store"
	"cmend/backend/trainer"
)

const program = "int main(void) { int secret = 0; return secret; }\n"

var base = []byte("the server's own weights")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// puppet is a trainer that a test controls, so that a job takes no time and ends as the test needs.
type puppet struct {
	lessons   chan lesson
	forgotten sync.Map
}

// lesson is one call of Train.
type lesson struct {
	ctx      context.Context
	id       string
	job      trainer.Job
	progress func(trainer.Point)
	result   chan trainer.Result
	fail     chan error
}

func (p *puppet) Train(ctx context.Context, id string, job trainer.Job, progress func(trainer.Point)) (trainer.Result, error) {
	l := lesson{ctx, id, job, progress, make(chan trainer.Result), make(chan error)}
	p.lessons <- l
	select {
	case result := <-l.result:
		return result, nil
	case err := <-l.fail:
		return trainer.Result{}, err
	case <-ctx.Done():
		return trainer.Result{}, ctx.Err()
	}
}

func (p *puppet) Forget(_ context.Context, id string) error {
	p.forgotten.Store(id, true)
	return nil
}

func (l lesson) finish(weights string) {
	l.result <- trainer.Result{Weights: []byte(weights), Browser: []byte("int8"), Tuned: trainer.Score{Same: 75}, Held: "One student."}
}

// site is an Admin on a real port, with a real database.
type site struct {
	*Admin
	*puppet
	t        *testing.T
	dir, url string
	stop     func()
}

func start(t *testing.T, dir string, adjust ...func(*http.Server)) site {
	t.Helper()
	p := &puppet{lessons: make(chan lesson, 100)}
	a := must(Open(dir, base, p, slog.New(slog.DiscardHandler)))
	server := httptest.NewUnstartedServer(a)
	for _, change := range adjust {
		change(server.Config)
	}
	server.Start()
	ctx, cancel := context.WithCancel(context.Background())
	ran := make(chan error)
	go func() { ran <- a.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		server.Close()
		cancel()
		expect(t, <-ran, nil)
	})
	t.Cleanup(stop)
	return site{a, p, t, dir, server.URL + prefix, stop}
}

func (s site) restart() site {
	s.stop()
	return start(s.t, s.dir)
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// call takes a route such as "GET state", and pairs of a header and its value.
func (s site) call(route string, body io.Reader, headers ...string) response {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequest(method, s.url+path, body))
	request.Header.Set("Authorization", "Bearer "+s.token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	reply := must(http.DefaultClient.Do(request))
	defer reply.Body.Close()
	return response{s.t, reply.StatusCode, reply.Header, string(must(io.ReadAll(reply.Body)))}
}

func (r response) is(status int, words string) response {
	r.t.Helper()
	if r.status != status || !strings.Contains(r.body, words) {
		r.t.Fatalf("got %d %s, want %d with %q", r.status, r.body, status, words)
	}
	return r
}

func decode[T any](r response) (value T) {
	expect(r.t, json.Unmarshal([]byte(r.body), &value), nil)
	return value
}

func (s site) get() State { return decode[State](s.call("GET state", nil).is(200, "")) }

// await returns the job once it is in a state.
func (s site) await(id string, state store.State) (job store.Job) {
	s.t.Helper()
	eventually(s.t, "the job is "+string(state), func() bool {
		jobs := s.get().Jobs
		job = jobs[slices.IndexFunc(jobs, func(j store.Job) bool { return j.ID == id })]
		return job.State == state
	})
	return job
}

func (s site) awaitForgotten(id string) {
	s.t.Helper()
	eventually(s.t, "the trainer forgets the job", func() bool { _, ok := s.forgotten.Load(id); return ok })
}

func (s site) onDisk(text string) bool {
	return slices.ContainsFunc(must(os.ReadDir(s.dir)), func(entry os.DirEntry) bool {
		content, _ := os.ReadFile(filepath.Join(s.dir, entry.Name())) // the journal comes and goes
		return bytes.Contains(content, []byte(text))
	})
}

const formType = "multipart/form-data; boundary=edge"

// form and zipOf take pairs of a path and its content.
func form(files ...string) *bytes.Buffer {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	_ = writer.SetBoundary("edge")
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(writer.CreateFormFile(url.PathEscape(file[0]), "file")), file[1]))
	}
	must(0, writer.Close())
	return &body
}

func zipOf(files ...string) string {
	var packed strings.Builder
	writer := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(writer.Create(file[0])), file[1]))
	}
	must(0, writer.Close())
	return packed.String()
}

func (s site) upload(files ...string) response {
	return s.call("POST jobs", form(files...), "Content-Type", formType)
}

// submit returns the id of a job of one program.
func (s site) submit() string { return decode[store.Job](s.upload("a.c", program).is(202, "")).ID }

// train returns the id of a new model.
func (s site) train(weights string) string {
	id := s.submit()
	(<-s.lessons).finish(weights)
	return s.await(id, store.Done).Model
}
