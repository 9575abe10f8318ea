package admin

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"cmend/backend/store"
	"cmend/backend/trainer"
)

const (
	// maxCrashes is how often a server may die in a job that gets no further, before the job is taken for the cause.
	maxCrashes = 30
	maxPoints  = 200 // of a curve
	saveEvery  = 500 * time.Millisecond
)

const diskFull = "The disk is full, so the job stopped. The serving model stays. Free some space, and upload the programs again."

// work trains the job that next gave, until it ends or ctx does.
func (j *jobs) work(ctx context.Context, job store.Job) {
	result, err := j.train(ctx, job)
	j.mutex.Lock()
	defer j.mutex.Unlock()
	interrupted := ctx.Err() != nil
	j.stop()
	j.running = ""
	if interrupted {
		return // it was cancelled, or goes on at the next start
	}
	if err == nil {
		err = j.store.FinishJob(job.ID, result)
	}
	switch {
	case err == nil:
		j.log.Info("a job ended", "job", job.ID, "state", store.Done)
		j.changed()
	case store.DiskFull(err):
		j.end(job.ID, ending{store.Failed, diskFull})
	default:
		j.end(job.ID, ending{store.Failed, sentence(err)})
	}
}

func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".") + "."
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func (j *jobs) train(ctx context.Context, job store.Job) (trainer.Result, error) {
	if job.Crashes >= maxCrashes {
		return trainer.Result{}, fmt.Errorf("the server died %d times while this job got no further; check that it has enough memory, and upload the programs again", job.Crashes)
	}
	if job.State == store.Waiting {
		job.State, job.Rival = store.Running, idOf(j.promoted())
	}
	job.Crashes++ // until it proves not to be one
	if err := j.store.SaveJob(job); err != nil {
		return trainer.Result{}, err
	}
	j.changes.announce()
	task, err := j.task(job)
	if err != nil {
		return trainer.Result{}, err
	}
	j.log.Info("training", "job", job.ID)

	p := &progress{job: job}
	saving, stopSaving := context.WithCancel(ctx)
	var saver sync.WaitGroup
	saver.Go(func() {
		for sleep(saving, saveEvery) {
			j.save(p)
		}
	})
	result, err := j.trainer.Train(ctx, job.ID, task, p.add)
	stopSaving()
	saver.Wait()
	p.survived()
	j.save(p)
	return result, err
}

// task is the same at every start of a job, which is what lets the trainer resume it.
func (j *jobs) task(job store.Job) (task trainer.Job, err error) {
	task = trainer.Job{Version: trainer.Version, Base: j.base, Steps: job.Steps, Seed: 1}
	if job.Rival != "" {
		rival, err := j.store.Weights(job.Rival)
		if err != nil {
			return task, err
		}
		task.Current = rival.Weights
	}
	task.Programs, err = j.store.Programs(job.ID)
	return task, err
}

// save leaves a failure to show when the result is stored: a gap in the curve is no reason to stop.
func (j *jobs) save(p *progress) {
	if job, changed := p.take(); changed && j.store.SaveJob(job) == nil {
		j.changes.announce()
	}
}

// progress is a running job, ahead of the store by one batch of points.
type progress struct {
	mutex   sync.Mutex
	job     store.Job
	changed bool
}

// add ignores the points that a resumed job reports again, and a loss that JSON cannot hold.
func (p *progress) add(point trainer.Point) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	curve := p.job.Curve
	if len(curve) > 0 && point.Step <= curve[len(curve)-1].Step || math.IsNaN(point.Loss) || math.IsInf(point.Loss, 0) {
		return
	}
	// The last point gives way to the new one while they are both close to the one before, so the curve stays short.
	if n := len(curve); n >= 2 && (curve[n-1].Step-curve[n-2].Step)*maxPoints < point.Steps {
		curve = curve[:n-1]
	}
	curve = append(curve, point)
	p.job.Curve, p.job.Crashes, p.changed = curve, 0, true
}

// survived records that this start did not end with the server's death.
func (p *progress) survived() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.job.Crashes, p.changed = 0, true
}

func (p *progress) take() (job store.Job, changed bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	job, changed, p.changed = p.job, p.changed, false
	job.Curve = slices.Clone(job.Curve)
	return job, changed
}
