package trainer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cmend/backend/cluster"
	"cmend/backend/cluster/natstest"
)

// TestMain lets the test binary be a child, and a parent that can be killed.
func TestMain(m *testing.M) {
	switch append(os.Args, "")[1] {
	case "child":
		if err := Child(count(os.Args[2])); err != nil {
			os.Exit(1)
		}
	case "parent":
		_, _ = NewLocal(os.Args[2], "child").Train(context.Background(), "job", told("wait"), func(Point) { fmt.Println("running") })
	default:
		m.Run()
	}
}

const steps = 5

func told(what string) Job { return Job{Base: []byte("weights"), Programs: []Program{{Name: what}}} }

// count stands in for training. Its checkpoint is a number, and its first program's name says what befalls it.
func count(dir string) Work {
	return func(ctx context.Context, job Job, progress func(Point)) (Result, error) {
		what, checkpoint := job.Programs[0].Name, filepath.Join(dir, "checkpoint")
		saved, _ := os.ReadFile(checkpoint)
		done, _ := strconv.Atoi(string(saved))
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return Result{}, err
		}
		for step := 1; step <= steps; step++ {
			if step > done {
				if err := os.WriteFile(checkpoint, []byte(strconv.Itoa(step)), 0o644); err != nil {
					return Result{}, err
				}
			}
			progress(Point{Step: step, Steps: steps})
			switch {
			case what == "crash always", what == "crash often" && step > done:
				os.Exit(3)
			case what == "fill":
				return Result{}, fmt.Errorf("cannot write: %w", diskFull[0])
			case what == "wait" && done == 0:
				<-ctx.Done()
				return Result{}, errors.Join(ctx.Err(), os.WriteFile(filepath.Join(dir, "paused"), nil, 0o644))
			}
		}
		return Result{Weights: job.Base, Held: fmt.Sprint("resumed after ", done)}, nil
	}
}

type trainer interface {
	Train(context.Context, string, Job, func(Point)) (Result, error)
}

// expectResult also expects each step to be reported once.
func expectResult(t *testing.T, tr trainer, id, what, held string) {
	t.Helper()
	var seen []int
	result, err := tr.Train(t.Context(), id, told(what), func(p Point) { seen = append(seen, p.Step) })
	if err != nil || string(result.Weights) != "weights" || result.Held != held || !slices.Equal(seen, []int{1, 2, 3, 4, 5}) {
		t.Fatalf("got %+v, %v after the steps %v; want it %s", result, err, seen, held)
	}
}

func expectFailure(t *testing.T, tr trainer, id, what, words string) {
	t.Helper()
	if _, err := tr.Train(t.Context(), id, told(what), func(Point) {}); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%s: got %v, want an error with %q", what, err, words)
	}
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func TestAPausedJobResumes(t *testing.T) {
	local := NewLocal(t.TempDir(), "child")
	ctx, pause := context.WithCancel(t.Context())
	defer pause()
	if _, err := local.Train(ctx, "job", told("wait"), func(Point) { pause() }); !errors.Is(err, context.Canceled) || !exists(local.dir, "job", "paused") {
		t.Fatalf("got %v, want a pause with a last checkpoint", err)
	}
	expectResult(t, local, "job", "wait", "resumed after 1")
}

func TestAChildIsReplacedWhileItGetsFurther(t *testing.T) {
	local := NewLocal(t.TempDir(), "child")
	expectResult(t, local, "a", "crash often", "resumed after 5")
	expectFailure(t, local, "b", "crash always", "failed 3 times in a row (exit status 3)")
}

func TestFailuresAreSaidPlainly(t *testing.T) {
	local := NewLocal(t.TempDir(), "child")
	expectFailure(t, local, "job", "fill", "the disk is full")
	for _, id := range []string{"", "..", "a/b"} {
		expectFailure(t, local, id, "", "cannot name a training job")
		if local.Forget(t.Context(), id) == nil || !exists(local.dir, "job") {
			t.Errorf("Forget took %q for an id", id)
		}
	}
}

func TestForgetStopsAJobAndDeletesIt(t *testing.T) {
	local := NewLocal(t.TempDir(), "child")
	forgotten := make(chan error, 1)
	_, err := local.Train(t.Context(), "job", told("wait"), func(Point) {
		expectFailure(t, local, "job", "wait", "running already")
		go func() { forgotten <- local.Forget(t.Context(), "job") }()
	})
	if failed := <-forgotten; !errors.Is(err, context.Canceled) || failed != nil || exists(local.dir, "job") {
		t.Errorf("Train gave %v and Forget %v; the folder is there: %v", err, failed, exists(local.dir, "job"))
	}
}

func TestAChildStopsWhenItsParentIsKilled(t *testing.T) {
	dir := t.TempDir()
	parent := exec.Command(os.Args[0], "parent", dir)
	out, err := parent.StdoutPipe()
	if err = errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	_, err = out.Read(make([]byte, 1))
	if err = errors.Join(err, parent.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	await(t, "the child has paused", func() bool { return exists(dir, "job", "paused") })
}

func TestRemote(t *testing.T) {
	c, err := cluster.Connect(t.Context(), cluster.Options{URL: natstest.Start(t).URL})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	local, remote := NewLocal(t.TempDir(), "child"), Remote{c}
	ctx, stop := context.WithCancel(t.Context())
	worked := make(chan error)
	go func() { worked <- c.WorkTraining(ctx, false, local.Handle) }()
	defer func() {
		stop()
		if err := <-worked; err != nil {
			t.Error(err)
		}
	}()

	expectResult(t, remote, "done", "", "resumed after 0")
	if exists(local.dir, "done") {
		t.Error("the worker kept the files of a job that is over")
	}
	_, err = remote.Train(t.Context(), "cancelled", told("wait"), func(Point) {
		if err := remote.Forget(t.Context(), "cancelled"); err != nil {
			t.Error(err)
		}
	})
	if !errors.Is(err, cluster.ErrForgotten) {
		t.Errorf("got %v from a job that was forgotten", err)
	}
	await(t, "the worker has deleted the job", func() bool { return !exists(local.dir, "cancelled") })
}
