package procs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// TestMain is also the child, which cannot start while the file that it is given exists.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "child" {
		os.Exit(m.Run())
	}
	_ = Serve(32<<20, func() (Handler, error) {
		if _, err := os.Stat(os.Args[2]); err == nil {
			return nil, errors.New("the disk is full")
		}
		return behave, nil
	})
}

// behave does what a job says, and answers with its process id. A job that names a file first makes that.
func behave(ctx context.Context, job []byte) []byte {
	verb, file, _ := strings.Cut(string(job), " ")
	if file != "" {
		_ = os.WriteFile(file, nil, 0o600)
	}
	switch verb {
	case "crash":
		panic("crash")
	case "hang":
		time.Sleep(time.Hour)
	case "grow":
		hoard := make([]byte, 64<<20)
		time.Sleep(time.Hour)
		runtime.KeepAlive(hoard)
	case "wait":
		<-ctx.Done()
	}
	return fmt.Append(nil, os.Getpid())
}

type rig struct {
	*Pool
	t    *testing.T
	lost chan Reason
	stop func()
}

func start(t *testing.T, o Options) rig {
	lost := make(chan Reason, 100)
	if o.Args == nil {
		o.Args = []string{"child", ""}
	}
	o.Lost, o.Log = func(why Reason) { lost <- why }, slog.New(slog.DiscardHandler)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	r := rig{New(o), t, lost, func() { cancel(); <-done }}
	go func() {
		defer close(done)
		r.Run(ctx)
	}()
	t.Cleanup(r.stop)
	return r
}

func (r rig) pid() int {
	r.t.Helper()
	answer, err := r.Do(r.t.Context(), nil)
	if err != nil {
		r.t.Fatal(err)
	}
	pid, _ := strconv.Atoi(string(answer))
	return pid
}

// occupy returns once a child is at work on verb. The function that it returns cancels that, and gives Do's error.
func (r rig) occupy(verb string) func() error {
	file := filepath.Join(r.t.TempDir(), "begun")
	ctx, cancel := context.WithCancel(r.t.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := r.Do(ctx, []byte(verb+" "+file))
		ended <- err
	}()
	until(r.t, func() bool { _, err := os.Stat(file); return err == nil })
	return func() error { cancel(); return <-ended }
}

func until(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func TestOnlyItsOwnJobFailsWithAChild(t *testing.T) {
	r := start(t, Options{Min: 1, Max: 2, Idle: time.Hour, Grace: time.Hour})
	bystander := r.occupy("wait")
	for job, want := range map[string]Reason{"crash": Crashed, "grow": Memory} {
		if _, err := r.Do(t.Context(), []byte(job)); !errors.Is(err, ErrLost) || <-r.lost != want {
			t.Errorf("%s: got %v, want %s", job, err, want)
		}
		r.pid()
	}
	if err := bystander(); !errors.Is(err, context.Canceled) || len(r.lost) > 0 {
		t.Errorf("the bystander got %v", err)
	}
}

func TestCancellingKeepsTheChild(t *testing.T) {
	r := start(t, Options{Max: 1, Idle: time.Hour, Grace: time.Hour})
	before := r.pid()
	if err := r.occupy("wait")(); !errors.Is(err, context.Canceled) || r.pid() != before {
		t.Errorf("got %v, or another child", err)
	}
}

func TestAChildThatDoesNotStopIsKilled(t *testing.T) {
	r := start(t, Options{Min: 1, Max: 1, Idle: time.Hour, Grace: time.Millisecond})
	before := r.pid()
	if err := r.occupy("hang")(); !errors.Is(err, context.Canceled) || <-r.lost != Hung || r.pid() == before {
		t.Errorf("got %v, or the same child", err)
	}
}

func TestAChildThatDiesIdleFailsNoJob(t *testing.T) {
	r := start(t, Options{Min: 1, Max: 1, Idle: time.Hour, Grace: time.Hour})
	for range 5 {
		process, _ := os.FindProcess(r.pid())
		if err := process.Kill(); err != nil {
			t.Fatal(err)
		}
		if r.pid() == process.Pid {
			t.Error("the dead child answered")
		}
	}
}

func TestSpareChildrenComeAndGo(t *testing.T) {
	r := start(t, Options{Min: 1, Max: 2, Idle: 50 * time.Millisecond, Grace: time.Hour})
	first, second := r.occupy("wait"), r.occupy("wait")
	short, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := r.Do(short, nil); !errors.Is(err, context.DeadlineExceeded) || r.Size() != 2 {
		t.Errorf("a third job got %v, with %d children", err, r.Size())
	}
	_, _ = first(), second()
	until(t, func() bool { return r.Size() == 1 })
	if r.stop(); r.Size() != 0 || len(r.lost) > 0 {
		t.Errorf("%d children are left, and %d count as lost", r.Size(), len(r.lost))
	}
}

func TestAFailedStartIsTriedAgain(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "obstacle")
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r := start(t, Options{Args: []string{"child", obstacle}, Max: 1, Idle: time.Hour})
	if _, err := r.Do(t.Context(), nil); !errors.Is(err, ErrStart) {
		t.Errorf("got %v", err)
	}
	_ = os.Remove(obstacle)
	until(t, func() bool { return r.State() == nil })
	r.pid()
}
