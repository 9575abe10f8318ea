package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cmend/backend/admin"
	"cmend/backend/trainer"
	"cmend/internal/model/weights"
)

// scriptedTrainer does what a test says, as real training is tested elsewhere.
type scriptedTrainer func(ctx context.Context, job trainer.Job, progress func(trainer.Point)) (trainer.Result, error)

func (s scriptedTrainer) Train(ctx context.Context, _ string, job trainer.Job, progress func(trainer.Point)) (trainer.Result, error) {
	return s(ctx, job, progress)
}

func (scriptedTrainer) Forget(context.Context, string) error { return nil }

// trainingServer serves the real admin routes, at one address through its restarts.
type trainingServer struct {
	client adminClient
	dir    string
	admin  atomic.Pointer[admin.Admin]
	stop   func()
}

func newTrainingServer(t *testing.T, train scriptedTrainer) *trainingServer {
	s := &trainingServer{dir: t.TempDir(), stop: func() {}}
	s.restart(t, train)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.admin.Load().ServeHTTP(w, r) }))
	t.Cleanup(func() { s.stop(); web.Close() })
	token, err := (&trainCommand{TokenFile: s.admin.Load().TokenPath()}).token()
	if err == nil {
		s.client, err = newAdminClient(web.URL+"/admin/", token)
	}
	if err != nil {
		t.Fatal(err)
	}
	s.client.pause = 10 * time.Millisecond
	return s
}

func (s *trainingServer) restart(t *testing.T, train scriptedTrainer) {
	s.stop()
	opened, err := admin.Open(s.dir, weights.Edit, train, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = opened.Run(ctx) })
	s.admin.Store(opened)
	s.stop = func() { cancel(); running.Wait() }
}

// train uploads a pair with an awkward name, and calls hear with each piece of the log.
func (s *trainingServer) train(ctx context.Context, t *testing.T, hear func(string)) (string, error) {
	folder := t.TempDir()
	for name, code := range map[string]string{"é 100%;.c": "broken", "é 100%;.fixed.c": "fixed", "notes.txt": "private"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(code), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	form, err := newProgramsForm([]string{folder})
	if err != nil || strings.Contains(form.body.String(), "private") {
		t.Fatal("the form has more than the C files, or failed:", err)
	}
	job, err := s.client.submit(ctx, nil, form)
	var out strings.Builder
	if err == nil {
		err = watchJob(ctx, s.client, job.ID, &out, logListener(hear))
	}
	return out.String(), err
}

type logListener func(string)

func (l logListener) Write(p []byte) (int, error) {
	l(string(p))
	return len(p), nil
}

func stopsHalfWay(ctx context.Context, _ trainer.Job, progress func(trainer.Point)) (trainer.Result, error) {
	progress(trainer.Point{Step: 1, Steps: 2, Loss: 0.5})
	<-ctx.Done()
	return trainer.Result{}, ctx.Err()
}

func TestTrainFollowsAJobThroughARestart(t *testing.T) {
	t.Parallel()
	s, log := newTrainingServer(t, stopsHalfWay), ""
	out, err := s.train(t.Context(), t, func(line string) {
		if log += line; !strings.Contains(line, "step 1/2  loss 0.500") {
			return
		}
		s.restart(t, func(_ context.Context, job trainer.Job, progress func(trainer.Point)) (trainer.Result, error) {
			progress(trainer.Point{Step: 2, Steps: 2, Loss: 0.25})
			held := job.Programs[0].Code + " to " + job.Programs[0].Fixed + "\x1b"
			return trainer.Result{Weights: weights.Edit, Browser: weights.Edit, Current: trainer.Score{Same: 70}, Tuned: trainer.Score{Same: 80}, Held: held}, nil
		})
	})
	for _, want := range []string{"Lost the server", "step 2/2  loss 0.250", "broken to fixed<U+001B>", "70.0%       80.0%", "/promote"} {
		if err != nil || strings.Count(log+out, want) != 1 {
			t.Fatalf("got %v, and want %q once in:\n%s%s", err, want, log, out)
		}
	}
}

func TestTrainSaysWhyItEnded(t *testing.T) {
	t.Parallel()
	expect := func(ctx context.Context, s *trainingServer, hear func(string), words string) {
		t.Helper()
		if _, err := s.train(ctx, t, hear); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
	s := newTrainingServer(t, func(context.Context, trainer.Job, func(trainer.Point)) (trainer.Result, error) {
		return trainer.Result{}, errors.New("too few programs")
	})
	expect(t.Context(), s, func(string) {}, "few programs")

	s.restart(t, stopsHalfWay)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	expect(ctx, s, func(string) { interrupt() }, "goes on, and you can follow or cancel it")

	s.client.patience = 0
	expect(t.Context(), s, func(string) { s.stop() }, "has not come back")

	s.client.token = "wrong"
	expect(t.Context(), s, nil, "needs the admin token")
}
