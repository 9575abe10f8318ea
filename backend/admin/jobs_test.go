package admin

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"cmend/backend/store"
	"cmend/backend/trainer"
)

func TestTrainPromoteAndRollBack(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	first := s.train("first")
	job := s.get().Jobs[0]
	expect(t, job.Outcome, &store.Outcome{Tuned: trainer.Score{Same: 75}, Held: "One student.", Model: first})
	expect(t, s.onDisk("secret"), false)
	s.awaitForgotten(job.ID)
	expect(t, s.Promoted() == nil, true)
	expect(t, s.call("GET models/"+first, nil).body, "first")
	s.call("POST models/"+first+"/promote", nil).is(200, `"serving":true}],"can_roll_back":true`)

	// The next job starts from the server's own model, and is scored beside the promoted one.
	id := s.submit()
	l := <-s.lessons
	expect(t, []string{string(l.job.Base), string(l.job.Current)}, []string{string(base), "first"})
	l.finish("second")
	s.call("POST models/"+s.await(id, store.Done).Model+"/promote", nil).is(200, "")

	s = s.restart()
	expect(t, string(s.Promoted().Weights), "second")
	s.call("POST models/rollback", nil).is(200, `"can_roll_back":true`)
	expect(t, s.Promoted().ID, first)
	s.call("POST models/rollback", nil).is(200, `"can_roll_back":false`)
	expect(t, s.Promoted() == nil, true)
}

func TestJobsTakeTurnsAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	var ids []string
	for range maxQueue {
		ids = append(ids, s.submit())
	}
	s.upload("a.c", program).is(409, "8 jobs in the queue")
	running := <-s.lessons
	expect(t, running.id, ids[0])
	expect(t, len(s.lessons), 0)
	for _, id := range []string{ids[1], ids[0], ids[0]} {
		s.call("POST jobs/"+id+"/cancel", nil).is(200, "")
		s.await(id, store.Cancelled)
	}
	<-running.ctx.Done()
	s.awaitForgotten(ids[0])

	next := <-s.lessons
	expect(t, next.id, ids[2])
	next.fail <- errors.New("too few programs compile")
	expect(t, s.await(ids[2], store.Failed).Error, "Too few programs compile.")
	s.call("POST jobs/"+ids[2]+"/cancel", nil).is(409, "already ended")
	expect(t, (<-s.lessons).id, ids[3])
}

func TestAJobResumesAsItWas(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	s.call("POST models/"+s.train("first")+"/promote", nil).is(200, "")
	id := s.submit()
	before := <-s.lessons
	curve := []trainer.Point{{Step: 1, Steps: 3, Loss: 2}, {Step: 2, Steps: 3, Loss: 1}}
	before.progress(curve[0])
	s.call("POST models/rollback", nil).is(200, "")

	s = s.restart()
	after := <-s.lessons
	expect(t, []any{after.id, after.job}, []any{id, before.job})
	expect(t, s.await(id, store.Running).Curve, curve[:1])
	for _, point := range append(curve, trainer.Point{Step: 3, Steps: 3, Loss: math.NaN()}) {
		after.progress(point)
	}
	after.finish("second")
	expect(t, s.await(id, store.Done).Curve, curve)
}

func TestALongCurveIsThinned(t *testing.T) {
	var p progress
	for step := range trainer.MaxSteps {
		p.add(trainer.Point{Step: step + 1, Steps: trainer.MaxSteps})
	}
	curve := p.job.Curve
	expect(t, []int{len(curve), curve[0].Step, curve[len(curve)-1].Step}, []int{maxPoints + 1, 1, trainer.MaxSteps})
}

func TestAFullDiskFailsTheJobAndTheModelStays(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	model := s.train("first")
	s.call("POST models/"+model+"/promote", nil).is(200, "")
	must(0, s.store.Limit(200<<10))
	s.upload("a.c", strings.Repeat(program, 10000)).is(507, "disk is full")

	id := s.submit()
	(<-s.lessons).finish(strings.Repeat("weights ", 100<<10))
	expect(t, s.await(id, store.Failed).Error, diskFull)
	expect(t, s.Promoted().ID, model)
	s = s.restart()
	expect(t, s.await(id, store.Failed).Error, diskFull)
	expect(t, s.Promoted().ID, model)
	expect(t, len(s.get().Models), 1)
}

const doomedDir = "CMEND_TEST_DOOMED"

// TestMain makes a copy of the test into a server that is killed as soon as it trains.
func TestMain(m *testing.M) {
	dir := os.Getenv(doomedDir)
	if dir == "" {
		os.Exit(m.Run())
	}
	p := &puppet{lessons: make(chan lesson)}
	go func() {
		<-p.lessons
		must(0, must(os.FindProcess(os.Getpid())).Kill())
	}()
	must(0, must(Open(dir, base, p, slog.New(slog.DiscardHandler))).Run(context.Background()))
}

func TestAJobOutlivesKillsButNotForEver(t *testing.T) {
	t.Parallel()
	s := start(t, t.TempDir())
	id := s.submit()
	killAndStart := func(times int) {
		<-s.lessons
		s.stop()
		for range times {
			doomed := exec.CommandContext(t.Context(), must(os.Executable()))
			doomed.Env = append(os.Environ(), doomedDir+"="+s.dir)
			if output, err := doomed.CombinedOutput(); err == nil || len(output) > 0 {
				t.Fatalf("the server was not killed: %v %s", err, output)
			}
		}
		s = start(t, s.dir)
	}
	killAndStart(20)
	killAndStart(maxCrashes) // a clean stop has cleared the first 20
	expect(t, strings.HasPrefix(s.await(id, store.Failed).Error, "The server died 30 times"), true)
	s.awaitForgotten(id)
}
